# gpuready_embed(FILE): makes the file a string literal, for `#include "NAME.inc"`, where NAME is the file's own name.
function(gpuready_embed file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(READ "${file}" text)
  cmake_path(GET file FILENAME name)
  file(CONFIGURE OUTPUT "generated/${name}.inc" CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
endfunction()
