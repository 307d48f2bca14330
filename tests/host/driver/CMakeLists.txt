# Builds <build>/xrt/lib/libxrt_core.so.2, which XRT loads when XILINX_XRT names <build>/xrt.

# XRT's device and system classes have no installed headers, so their objects come from its emulation library.
find_library(XRT_SWEMU_ARCHIVE libxrt_swemu.a REQUIRED)
set(members device_swemu.cxx.o system_swemu.cxx.o device_pcie.cpp.o system_pcie.cpp.o)
execute_process(COMMAND "${CMAKE_AR}" x "${XRT_SWEMU_ARCHIVE}" ${members}
    WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" COMMAND_ERROR_IS_FATAL ANY)
list(TRANSFORM members PREPEND "${CMAKE_CURRENT_BINARY_DIR}/")

# Whatever they call of the driver interface, and driver.cpp does not define, fails with ENOSYS.
execute_process(COMMAND "${CMAKE_NM}" --undefined-only --format=just-symbols ${members}
    OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "\n(_ZN?[0-9]+)?xcl[A-Za-z0-9_]+" entries "\n${symbols}")
list(REMOVE_DUPLICATES entries)
list(TRANSFORM entries REPLACE "\n(.+)" "PROVIDE(\\1 = test_board_unsupported)")
file(CONFIGURE OUTPUT unsupported.ld CONTENT "@entries@;\n" @ONLY)

add_library(test_driver SHARED core.cpp driver.cpp fabric.cpp mover_runs.cpp ${members}
    "${root}/kernels/movers/mm2s.cpp" "${root}/kernels/movers/record_movers.cpp" "${root}/kernels/movers/s2mm.cpp")
target_include_directories(test_driver PRIVATE "${root}/host" "${root}/kernels" "${root}/kernels/standin")
target_compile_options(test_driver PRIVATE -Wno-unknown-pragmas -Wno-unused-label)
target_link_libraries(test_driver PRIVATE
    ascon::host AsconXRT::coreutil "${CMAKE_CURRENT_BINARY_DIR}/unsupported.ld" -Wl,--no-undefined)
set_target_properties(test_driver PROPERTIES
    OUTPUT_NAME xrt_core SOVERSION 2 LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/xrt/lib")
