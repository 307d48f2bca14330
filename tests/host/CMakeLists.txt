# Part of host/CMakeLists.txt when ASCON_HOST_TESTS is on. pytest builds and runs these programs.
find_package(AsconXRT REQUIRED)
find_package(GTest REQUIRED)
add_subdirectory(driver)

add_executable(run_jobs run_jobs.cpp)
target_link_libraries(run_jobs PRIVATE ascon::host)

add_executable(library_test library_test.cpp fault_test.cpp ownership_test.cpp packet_test.cpp packet_board_test.cpp)
target_link_libraries(library_test PRIVATE ascon::host test_driver GTest::gtest_main)
# One translation unit reads GoogleTest's headers once.
set_target_properties(library_test PROPERTIES UNITY_BUILD ON)

# The tests are built without optimization, which is quickest, apart from where their time goes.
target_compile_options(ascon_model PRIVATE -O2)
set_source_files_properties("${root}/kernels/movers/s2mm.cpp" DIRECTORY driver PROPERTIES COMPILE_OPTIONS -O1)
