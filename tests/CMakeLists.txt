gpuready_require(gtest rapidcheck)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(unit_tests ${test_sources})
set_target_properties(unit_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_include_directories(unit_tests PRIVATE .)
target_link_libraries(unit_tests PRIVATE gpuready_core gpuready_shared dep::gtest dep::rapidcheck dep::zstd dep::zlib)
target_compile_definitions(unit_tests PRIVATE GPUREADY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The tests take longer to optimise than to run.
target_compile_options(unit_tests PRIVATE -O0)
add_test(NAME unit_tests COMMAND unit_tests)
