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
include(cmake/driver.cmake)
include(model/model.cmake)
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
get_filename_component(root "${PROJECT_SOURCE_DIR}" DIRECTORY)

find_package(Threads REQUIRED)
if(ASCON_XRT STREQUAL AUTO)
    find_package(AsconXRT)
elseif(ASCON_XRT)
    find_package(AsconXRT REQUIRED)
endif()

ascon_add_driver(ascon_driver)
ascon_add_native_model(ascon_model "${ASCON_CONFIG}")

# What the C++ library has beside the driver: its ways to open a device.
add_library(ascon_opening OBJECT library/opening.cpp)
target_link_libraries(ascon_opening PRIVATE ascon_driver)
set_target_properties(ascon_opening PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set(system_libraries Threads::Threads ${CMAKE_DL_LIBS})
if(AsconXRT_FOUND)
    file(GLOB xrt_sources CONFIGURE_DEPENDS transport/xrt/*.cpp)
    target_sources(ascon_opening PRIVATE ${xrt_sources})
    target_include_directories(ascon_opening PRIVATE "${root}/kernels")
    target_compile_definitions(ascon_opening PRIVATE ASCON_HAS_XRT)
    target_link_libraries(ascon_opening PRIVATE AsconXRT::coreutil)
    list(APPEND system_libraries AsconXRT::coreutil)
    set(pc_xrt " -lxrt_coreutil -luuid")
else()
    message(STATUS "Building without XRT: this host can only simulate")
endif()

add_library(ascon_host STATIC)
add_library(ascon_host_shared SHARED)
foreach(name host host_shared)
    add_library(ascon::${name} ALIAS ascon_${name})
    add_dependencies(ascon_${name} ascon_model)
    target_sources(ascon_${name} PRIVATE
        $<TARGET_OBJECTS:ascon_driver> $<TARGET_OBJECTS:ascon_opening> $<TARGET_OBJECTS:ascon_model>)
    target_compile_features(ascon_${name} PUBLIC cxx_std_17)
    target_include_directories(ascon_${name} PUBLIC
        "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${root}/hls>" $<INSTALL_INTERFACE:include>)
    target_link_libraries(ascon_${name} PRIVATE ${system_libraries})
    set_target_properties(ascon_${name} PROPERTIES OUTPUT_NAME ascon_host EXPORT_NAME ${name})
endforeach()
set_target_properties(ascon_host_shared PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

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
install(TARGETS ascon_host ascon_host_shared EXPORT ascon-hls-targets)
install(EXPORT ascon-hls-targets NAMESPACE ascon:: DESTINATION "${package_folder}")
install(DIRECTORY include/ DESTINATION include)
install(FILES "${root}/hls/ascon/spec/identity.hpp" DESTINATION include/ascon/spec)
configure_package_config_file(cmake/ascon-hls-config.cmake.in ascon-hls-config.cmake
    INSTALL_DESTINATION "${package_folder}")
write_basic_package_version_file(ascon-hls-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES
    cmake/FindAsconXRT.cmake
    "${PROJECT_BINARY_DIR}/ascon-hls-config.cmake"
    "${PROJECT_BINARY_DIR}/ascon-hls-config-version.cmake"
    DESTINATION "${package_folder}")

file(RELATIVE_PATH pc_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
configure_file(cmake/ascon-hls.pc.in ascon-hls.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/ascon-hls.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
