# add_subdirectory(path/to/firmware ascon) and target_link_libraries(program PRIVATE ascon::firmware)
cmake_minimum_required(VERSION 3.13...3.31)
project(ascon_firmware LANGUAGES C)

set(backends portable avr cortex-m3 rv32 cvxif-bru cvxif mmio)
set(ASCON_BACKEND "" CACHE STRING "One of ${backends}. If it is empty, the fastest software for the processor")
set(ASCON_MMIO_BASE "" CACHE STRING "The peripheral's address, for the back end mmio")
set(ASCON_MMIO_RANDOM "" CACHE STRING "For a masked peripheral, the name of a function that returns 32 random bits")

# Every file compiles to nothing unless its back end is chosen, as the Arduino tools need it.
add_library(ascon_firmware STATIC src/exchange.c src/sponge.c src/wipe.c src/backends/portable.c src/backends/avr.c
    src/backends/cortex_m3.c src/backends/rv32.c
    src/backends/cvxif.c src/backends/cvxif_probe.c src/backends/mmio.c src/backends/mmio_pieces.c)
add_library(ascon::firmware ALIAS ascon_firmware)
target_include_directories(ascon_firmware PUBLIC src)
target_compile_features(ascon_firmware PUBLIC c_std_99)
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    # With --gc-sections, a program then pays only for the variants and calls that it uses.
    target_compile_options(ascon_firmware PRIVATE -ffunction-sections -fdata-sections)
endif()

string(TOLOWER "${ASCON_BACKEND}" backend)
if(backend IN_LIST backends)
    string(MAKE_C_IDENTIFIER "ASCON_BACKEND_${backend}" macro)
    string(TOUPPER "${macro}" macro)
    target_compile_definitions(ascon_firmware PUBLIC "ASCON_BACKEND=${macro}")
elseif(NOT backend STREQUAL "")
    message(FATAL_ERROR "ASCON_BACKEND is ${ASCON_BACKEND}, but must be one of: ${backends}")
endif()
foreach(setting ASCON_MMIO_BASE ASCON_MMIO_RANDOM)
    if(NOT "${${setting}}" STREQUAL "")
        target_compile_definitions(ascon_firmware PUBLIC "${setting}=${${setting}}")
    endif()
endforeach()
