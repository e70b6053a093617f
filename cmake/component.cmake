# hopacsota_component(NAME [COLD] [LINKS ...] [TEST_LINKS ...])
#
# Makes the current folder, with those below it, the library `hopacsota_NAME`. Its `*_test.cpp` files become the program `NAME_test`, and its
# `*_benchmark.cpp` files the program `NAME_benchmark`, which only the target `benchmarks` builds.
# Little time is spent in a COLD library, so it is optimized less, which shortens the first build.
add_custom_target(benchmarks)

function(hopacsota_component name)
  cmake_parse_arguments(PARSE_ARGV 1 arg COLD "" "LINKS;TEST_LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cpp)
  file(GLOB_RECURSE benchmarks CONFIGURE_DEPENDS *_benchmark.cpp)
  list(FILTER sources EXCLUDE REGEX "(_test|_benchmark|/main)\\.cpp$")

  if(sources)
    add_library(hopacsota_${name} STATIC ${sources})
    # Most of a file's time goes to the headers and templates that it shares with its neighbours.
    set_target_properties(hopacsota_${name} PROPERTIES UNITY_BUILD ${HOPACSOTA_UNITY} UNITY_BUILD_BATCH_SIZE 0)
    hopacsota_reuse_precompiled(hopacsota_${name} library_headers)
    if(arg_COLD)
      target_compile_options(hopacsota_${name} PRIVATE $<$<CONFIG:Release>:-Og>)
    endif()
    set(scope PUBLIC)
  else()
    add_library(hopacsota_${name} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_include_directories(hopacsota_${name} ${scope} "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
  target_link_libraries(hopacsota_${name} ${scope} ${arg_LINKS})

  if(HOPACSOTA_TESTS AND tests)
    add_executable(${name}_test ${tests})
    target_link_libraries(${name}_test PRIVATE hopacsota_${name} ${arg_TEST_LINKS} GTest::gmock GTest::gtest_main)
    target_compile_options(${name}_test PRIVATE $<$<CONFIG:Release>:-O0>)
    hopacsota_reuse_precompiled(${name}_test test_headers)
    add_test(NAME ${name} COMMAND ${name}_test WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  endif()
  if(HOPACSOTA_TESTS AND benchmarks)
    add_executable(${name}_benchmark EXCLUDE_FROM_ALL ${benchmarks})
    target_link_libraries(${name}_benchmark PRIVATE hopacsota_${name} ${arg_TEST_LINKS} benchmark::benchmark_main)
    add_dependencies(benchmarks ${name}_benchmark)
  endif()
endfunction()

# hopacsota_python_tests(PREFIX)
#
# Makes each `NAME_test.py` of the current folder the test `PREFIX_NAME`. It finds the program in `$HOPACSOTA`.
function(hopacsota_python_tests prefix)
  if(NOT HOPACSOTA_TESTS)
    return()
  endif()
  file(GLOB tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.py)
  foreach(test IN LISTS tests)
    string(REPLACE "_test.py" "" name "${prefix}_${test}")
    add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest -v "${test}"
             WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(${name} PROPERTIES ENVIRONMENT
                         "HOPACSOTA=$<TARGET_FILE:hopacsota>;PYTHONPATH=${PROJECT_SOURCE_DIR}/cli")
  endforeach()
endfunction()
