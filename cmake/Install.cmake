# What is installed: into a wheel when pip or uv builds the project, else into a system's prefix.
if(SKBUILD)
  install(TARGETS gpuready DESTINATION "${SKBUILD_SCRIPTS_DIR}")
  # A wheel cannot hold links, so the library goes in once, without a version in its name.
  set_property(TARGET gpuready_shared PROPERTY VERSION)
  set_property(TARGET gpuready_shared PROPERTY SOVERSION)
  install(FILES $<TARGET_FILE:gpuready_shared> DESTINATION gpuready)
  return()
endif()

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/gpuready")

install(TARGETS gpuready)
install(FILES include/gpuready.h TYPE INCLUDE)
install(FILES LICENSE NOTICE.md TYPE DOC)

install(TARGETS gpuready_shared EXPORT gpuready INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT gpuready NAMESPACE gpuready:: FILE gpureadyConfig.cmake DESTINATION "${package_folder}")
write_basic_package_version_file(generated/gpureadyConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/generated/gpureadyConfigVersion.cmake" DESTINATION "${package_folder}")

# Paths start from the file's own folder, so that the prefix can be moved.
file(RELATIVE_PATH to_headers "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
file(CONFIGURE OUTPUT generated/gpuready.pc @ONLY CONTENT [[
libdir=${pcfiledir}/..
includedir=${libdir}/@to_headers@

Name: gpuready
Description: Makes PyTorch work on the GPU you have
Version: @PROJECT_VERSION@
Cflags: -I${includedir}
Libs: -L${libdir} -lgpuready
]])
install(FILES "${PROJECT_BINARY_DIR}/generated/gpuready.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
