# Lays the Python package out in build/python, with the library inside it as in a wheel.
set(package "${PROJECT_BINARY_DIR}/python/gpuready")
set(GPUREADY_PYTHON_LIBRARY "libgpuready${CMAKE_SHARED_LIBRARY_SUFFIX}")
file(GLOB_RECURSE modules CONFIGURE_DEPENDS python/gpuready/*.py python/gpuready/py.typed)
add_custom_command(OUTPUT "${package}/${GPUREADY_PYTHON_LIBRARY}"
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${package}"
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${PROJECT_SOURCE_DIR}/python/gpuready" "${package}"
  COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:gpuready_shared> "${package}/${GPUREADY_PYTHON_LIBRARY}"
  DEPENDS gpuready_shared ${modules} COMMENT "Laying out the Python package" VERBATIM)
add_custom_target(python_package ALL DEPENDS "${package}/${GPUREADY_PYTHON_LIBRARY}")
