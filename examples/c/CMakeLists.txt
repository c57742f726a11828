cmake_minimum_required(VERSION 3.21)
project(print_variables LANGUAGES C)

find_package(gpuready 0.1 REQUIRED)
add_executable(print_variables print_variables.c)
set_target_properties(print_variables PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(print_variables PRIVATE gpuready::gpuready)
