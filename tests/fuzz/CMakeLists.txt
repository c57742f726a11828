# Built with Clang and -DGPUREADY_SANITIZE=address,undefined,fuzzer-no-link, as tests/slow/sanitized.py does.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(fuzz ${sources} "${PROJECT_SOURCE_DIR}/src/capi/options.cpp")
set_target_properties(fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(fuzz PRIVATE gpuready_core)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
