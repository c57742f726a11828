# `cpack` makes a tarball and a .deb of what is installed.
set(GPUREADY_OLDEST_GLIBC "" CACHE STRING "The toolchain's glibc, where it is not this machine's")

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_FILE_NAME "gpuready-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_VENDOR gpuready)
set(CPACK_PACKAGE_CONTACT gpuready)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Makes PyTorch work on the GPU you have")
set(CPACK_PACKAGE_DESCRIPTION "Finds the GPUs, picks the build of PyTorch that runs on them, installs it and
says what is wrong when it does not work. Holds the program and its C library.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS "${PROJECT_SOURCE_DIR}/cmake/DebianLayout.cmake")
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
if(GPUREADY_OLDEST_GLIBC)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= ${GPUREADY_OLDEST_GLIBC})")
else()
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
include(CPack)
