# A project of its own, because it needs Clang and only the parsers. tests/slow/test_fuzz.py builds and runs it.
cmake_minimum_required(VERSION 3.21)
project(gpuready_fuzz CXX)
set(CMAKE_CXX_STANDARD 20)
set(root "${PROJECT_SOURCE_DIR}/../..")
include("${root}/cmake/Dependencies.cmake")
gpuready_require(fmt json expected zstd zlib)

set(sources
  base/byte_source base/format base/text
  formats/binary formats/elf formats/gpu_file formats/inflated_source formats/inflater formats/kpack
  formats/elf_imports formats/imports formats/loader_cache
  formats/offload_bundle formats/pe formats/target_names formats/zip formats/zstd_frame
  base/encoding base/version model/pci model/target formats/tool_output formats/tools/amd_smi formats/tools/collect_env
  formats/tools/hipinfo formats/tools/json_fields formats/tools/listing formats/tools/merge formats/tools/nvidia_smi
  formats/tools/paste formats/tools/rocm_smi formats/tools/rocminfo
  catalog/pattern decide/log_matcher decide/phrase_finder decide/wrapped_lines formats/log_reader)
list(TRANSFORM sources REPLACE "(.+)" "${root}/src/\\1.cpp")

add_executable(fuzz driver.cpp ${sources})
target_include_directories(fuzz PRIVATE "${root}/src")
target_link_libraries(fuzz PRIVATE dep::fmt dep::json dep::expected dep::zstd dep::zlib)
target_compile_definitions(fuzz PRIVATE _GLIBCXX_ASSERTIONS)
target_compile_options(fuzz PRIVATE -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer,address,undefined)
