cmake_minimum_required(VERSION 3.22)
project(hopacsota VERSION 0.1.0 LANGUAGES CXX)

option(HOPACSOTA_TESTS "Build the tests and benchmarks" ON)
# Off, since a newer compiler's new warning should not stop a user's build. The presets that CI uses turn it on.
option(HOPACSOTA_WERROR "Treat compiler warnings as errors" OFF)
option(HOPACSOTA_UNITY "Compile each library as one unit, with precompiled headers" ON)
set(HOPACSOTA_SANITIZE "" CACHE STRING "The value of -fsanitize, if any")

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/precompiled.cmake)
include(cmake/component.cmake)
include(cmake/threads_test.cmake)

file(GLOB components CONFIGURE_DEPENDS */CMakeLists.txt core/*/CMakeLists.txt sim/*/CMakeLists.txt)
foreach(component IN LISTS components)
  get_filename_component(folder "${component}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()

include(cmake/install.cmake)
