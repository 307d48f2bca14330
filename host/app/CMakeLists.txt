# CLI11 is only headers, so a cross build can use the build machine's copy. The link keeps that
# machine's other headers out of reach.
find_path(CLI11_INCLUDE_DIR CLI/CLI.hpp CMAKE_FIND_ROOT_PATH_BOTH)
if(NOT CLI11_INCLUDE_DIR)
    message(FATAL_ERROR "ascon-host needs CLI11: install libcli11-dev, or pass -DASCON_HOST_APP=OFF")
endif()
file(CREATE_LINK "${CLI11_INCLUDE_DIR}/CLI" "${CMAKE_CURRENT_BINARY_DIR}/CLI" SYMBOLIC)

add_executable(ascon-host bench.cpp checksum_list.cpp crypt.cpp hash.cpp input_file.cpp key_file.cpp main.cpp output_file.cpp
    self_test.cpp text.cpp)
target_include_directories(ascon-host SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(ascon-host PRIVATE ASCON_VERSION="${PROJECT_VERSION}")
target_link_libraries(ascon-host PRIVATE ascon::host)
# Optimizing the option parser would double the time of the whole build, and gain nothing.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_target_properties(ascon-host PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ascon-host)
