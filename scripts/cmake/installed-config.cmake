# The CMake package of `make install`. Its paths start from this file, so that the tree can be moved.
if(NOT TARGET throng::throng)
  # /lib is often a link to /usr/lib, and the header is then under /usr.
  get_filename_component(_throng_libraries "${CMAKE_CURRENT_LIST_DIR}/../.." REALPATH)
  get_filename_component(_throng_headers "${_throng_libraries}/@INCLUDEDIR@" ABSOLUTE)
  add_library(throng::throng SHARED IMPORTED)
  set_target_properties(throng::throng PROPERTIES
    IMPORTED_LOCATION "${_throng_libraries}/@SONAME@"
    IMPORTED_SONAME @SONAME@
    INTERFACE_INCLUDE_DIRECTORIES "${_throng_headers}")
  unset(_throng_libraries)
  unset(_throng_headers)
endif()
