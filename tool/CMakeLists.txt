hopacsota_component(tool COLD LINKS hopacsota_reports)
target_link_libraries(hopacsota_tool PRIVATE "$<BUILD_INTERFACE:CLI11::CLI11>")

add_custom_target(version
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" -DVERSION=${PROJECT_VERSION}
          "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/version.inc" -P "${PROJECT_SOURCE_DIR}/cmake/write_version.cmake"
  BYPRODUCTS version.inc VERBATIM)
add_dependencies(hopacsota_tool version)
set_source_files_properties(version.cpp PROPERTIES INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}")
