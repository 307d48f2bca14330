# The C++ host: the library ascon::host, the program ascon-host, and the package that installs them.
cmake_minimum_required(VERSION 3.20)
project(ascon_host VERSION 0.1.0 LANGUAGES CXX)

set(ASCON_XRT AUTO CACHE STRING "Build the XRT transport: ON, OFF, or AUTO for wherever XRT is found")
set(ASCON_CONFIG all CACHE STRING "The kernel configuration of the built-in simulation")
option(ASCON_HOST_APP "Build ascon-host, the program" ON)
option(ASCON_HOST_TESTS "Build the tests, which need GoogleTest and XRT 2.13" OFF)
option(ASCON_HOST_FUZZERS "Build the fuzzers, which need Clang" OFF)

if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-Wall -Wextra)
add_compile_definitions(_FILE_OFFSET_BITS=64)

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
include(model/model.cmake)
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
get_filename_component(root "${PROJECT_SOURCE_DIR}" DIRECTORY)

find_package(Threads REQUIRED)
if(ASCON_XRT STREQUAL AUTO)
    find_package(AsconXRT)
elseif(ASCON_XRT)
    find_package(AsconXRT REQUIRED)
endif()

add_subdirectory(codec)
ascon_add_native_model(ascon_model "${ASCON_CONFIG}")

add_library(ascon_host STATIC
    library/aliasing.cpp
    library/arrays.cpp
    library/device.cpp
    library/job.cpp
    library/packet_queue.cpp
    library/pipeline.cpp
    library/queue.cpp
    library/submission.cpp
    transport/model.cpp
    transport/model_library.cpp
    transport/packet_library.cpp
    $<TARGET_OBJECTS:ascon_model>)
add_library(ascon::host ALIAS ascon_host)
add_dependencies(ascon_host ascon_model)
target_compile_features(ascon_host PUBLIC cxx_std_17)
target_include_directories(ascon_host
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
    PRIVATE "${PROJECT_SOURCE_DIR}" "${root}/kernels")
target_link_libraries(ascon_host PUBLIC ascon_codec PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
get_target_property(builtin_source ascon_model SOURCES)
if(builtin_source MATCHES "/packet_native.cpp$")
    target_compile_definitions(ascon_host PRIVATE ASCON_BUILTIN_PACKET)
elseif(NOT builtin_source MATCHES "/native.cpp$")
    message(FATAL_ERROR "The C++ host drives the front ends frames and packet, and '${ASCON_CONFIG}' has neither")
endif()
if(AsconXRT_FOUND)
    target_sources(ascon_host PRIVATE
        transport/board_lock.cpp
        transport/xrt.cpp
        transport/xrt_board.cpp
        transport/xrt_frames.cpp
        transport/xrt_packet.cpp
        transport/xrt_packet_drain.cpp)
    target_link_libraries(ascon_host PRIVATE AsconXRT::coreutil)
else()
    message(STATUS "Building without XRT: this host can only simulate")
    target_sources(ascon_host PRIVATE transport/no_xrt.cpp)
endif()

# Most of a file's time goes into the standard headers, so each target reads them once.
set_target_properties(ascon_host PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_subdirectory(bench EXCLUDE_FROM_ALL)
if(ASCON_HOST_APP)
    add_subdirectory(app)
endif()
if(ASCON_HOST_TESTS)
    add_subdirectory("${root}/tests/host" tests)
endif()
if(ASCON_HOST_TESTS OR ASCON_HOST_FUZZERS)
    add_subdirectory("${root}/tests/host/fuzz" fuzz)
endif()

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/ascon-hls")
set_target_properties(ascon_host PROPERTIES EXPORT_NAME host)
set_target_properties(ascon_codec PROPERTIES EXPORT_NAME codec)
install(TARGETS ascon_host ascon_codec EXPORT ascon-hls-targets)
install(EXPORT ascon-hls-targets NAMESPACE ascon:: DESTINATION "${package_folder}")
install(DIRECTORY include/ codec/include/ DESTINATION include)
install(FILES "${root}/hls/ascon/front/frames/wire.hpp" DESTINATION include/ascon/front/frames)
install(FILES "${root}/hls/ascon/spec/identity.hpp" DESTINATION include/ascon/spec)
configure_package_config_file(cmake/ascon-hls-config.cmake.in ascon-hls-config.cmake
    INSTALL_DESTINATION "${package_folder}")
write_basic_package_version_file(ascon-hls-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES
    cmake/FindAsconXRT.cmake
    "${PROJECT_BINARY_DIR}/ascon-hls-config.cmake"
    "${PROJECT_BINARY_DIR}/ascon-hls-config-version.cmake"
    DESTINATION "${package_folder}")
