# Cross-compiles for the Cortex-A53 of a Zynq UltraScale+. CMAKE_SYSROOT may name the board's root file system.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
if(NOT CMAKE_CXX_COMPILER)
    set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
endif()
set(CMAKE_CXX_FLAGS_INIT -mtune=cortex-a53)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
if(CMAKE_SYSROOT)
    # The board's XRT may need a newer libstdc++ than the cross compiler has. The board has one.
    set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,--allow-shlib-undefined)
    set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
    set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
endif()
