hopacsota_component(stdlib)
hopacsota_python_tests(stdlib)

# Each file of the package becomes a raw string literal.
file(GLOB_RECURSE package_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/core" core/*.spi*)
set(entries "")
foreach(path IN LISTS package_files)
  file(READ "core/${path}" text)
  string(APPEND entries "File{\"${path}\"sv, R\"spiral(${text})spiral\"sv},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "core/${path}")
endforeach()
file(CONFIGURE OUTPUT stdlib_files.inc CONTENT "@entries@" @ONLY)
target_include_directories(hopacsota_stdlib PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
