# This folder builds by itself against an installed hopacsota, and as a part of hopacsota's own tests.
cmake_minimum_required(VERSION 3.22)
project(hopacsota_example LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(hopacsota REQUIRED)
  enable_testing()
elseif(NOT HOPACSOTA_TESTS)
  return()
endif()
find_package(GTest REQUIRED)

add_executable(spreadsheet_test spreadsheet_test.cpp)
target_link_libraries(spreadsheet_test PRIVATE hopacsota::hopacsota GTest::gtest_main)
add_test(NAME example_spreadsheet COMMAND spreadsheet_test)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NOT HOPACSOTA_SANITIZE)
  find_package(Threads REQUIRED)
  add_executable(ticket_test ticket_test.cpp)
  target_link_libraries(ticket_test PRIVATE Threads::Threads)
  hopacsota_add_threads_test(ticket_test NAME example_ticket_fixed SEEDS 100 ARGS fixed)
  hopacsota_add_threads_test(ticket_test NAME example_ticket_flaky)
  set_tests_properties(example_ticket_flaky PROPERTIES PASS_REGULAR_EXPRESSION "FAIL .*: differs under hold:")
endif()
