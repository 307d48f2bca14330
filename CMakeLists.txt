# The Python package's compiled parts, built by scikit-build-core. The C++ host is a project of its own in host/.
cmake_minimum_required(VERSION 3.18...3.31)
project(ascon_hls LANGUAGES CXX)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

include(host/cmake/driver.cmake)
ascon_add_driver(ascon_driver)
set_target_properties(ascon_driver PROPERTIES CXX_VISIBILITY_PRESET hidden)
file(GLOB binding CONFIGURE_DEPENDS host/python/*.cpp)
nanobind_add_module(_host NB_STATIC NB_SUPPRESS_WARNINGS ${binding})
set_target_properties(_host PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(_host PRIVATE ascon_driver)
install(TARGETS _host LIBRARY DESTINATION ascon_hls)

# An editable install finds the sources in the checkout, and builds models from them as they are needed.
if(SKBUILD_STATE STREQUAL "editable")
    return()
endif()

include(host/model/model.cmake)
execute_process(
    COMMAND "${Python_EXECUTABLE}" -I "${PROJECT_SOURCE_DIR}/python/ascon_hls/config.py"
    OUTPUT_VARIABLE presets OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT presets)
    message(FATAL_ERROR "python/ascon_hls/config.py listed no presets")
endif()
foreach(preset IN LISTS presets)
    ascon_add_native_model(model-${preset} ${preset})
    install(TARGETS model-${preset} LIBRARY DESTINATION ascon_hls/models)
endforeach()

install(DIRECTORY hls kernels overlay DESTINATION ascon_hls/sources PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs/results DESTINATION ascon_hls/sources/docs FILES_MATCHING PATTERN *.json)
install(DIRECTORY host/model DESTINATION ascon_hls/sources/host)
