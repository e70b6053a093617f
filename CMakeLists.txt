cmake_minimum_required(VERSION 3.22)
project(hopacsota VERSION 0.1.0 LANGUAGES CXX)

option(HOPACSOTA_TESTS "Build the tests and benchmarks" ON)
# A newer compiler's new warning should not stop a user's build.
if(DEFINED ENV{CI} OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  set(is_strict ON)
endif()
option(HOPACSOTA_WERROR "Treat compiler warnings as errors" ${is_strict})
set(HOPACSOTA_SANITIZE "" CACHE STRING "The value of -fsanitize, if any")

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/component.cmake)

file(GLOB components CONFIGURE_DEPENDS */CMakeLists.txt core/*/CMakeLists.txt sim/*/CMakeLists.txt)
foreach(component IN LISTS components)
  get_filename_component(folder "${component}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()

include(cmake/install.cmake)
