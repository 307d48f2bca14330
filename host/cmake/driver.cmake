# ascon_add_driver(<target>) adds the driver as an object library, for the C++ library and for Python's module.
include_guard(GLOBAL)

function(ascon_add_driver target)
    get_filename_component(host "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" DIRECTORY)
    file(GLOB sources CONFIGURE_DEPENDS
        "${host}/driver/*.cpp" "${host}/protocol/*.cpp" "${host}/protocol/*/*.cpp" "${host}/transport/*.cpp")
    add_library(${target} OBJECT ${sources})
    target_compile_features(${target} PUBLIC cxx_std_17)
    target_include_directories(${target} PUBLIC "${host}" "${host}/include" "${host}/../hls")
    target_compile_options(${target} PRIVATE -Wall -Wextra -fno-semantic-interposition)
    target_link_libraries(${target} PUBLIC ${CMAKE_DL_LIBS})
    # Most of a file's time goes into the standard headers, so the target reads them once.
    set_target_properties(${target} PROPERTIES
        POSITION_INDEPENDENT_CODE ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()
