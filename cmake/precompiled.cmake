# hopacsota_precompiled(NAME HEADERS ... [LINKS ...] [OPTIONS ...])
#
# Parses the headers once, for the targets that `hopacsota_reuse_precompiled(TARGET NAME)` names. Those must have the
# same options.
function(hopacsota_precompiled name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LINKS;OPTIONS")
  set(source "${PROJECT_BINARY_DIR}/precompiled.cxx")
  file(CONFIGURE OUTPUT "${source}" CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL "${source}")
  target_precompile_headers(${name} PRIVATE ${arg_HEADERS})
  target_link_libraries(${name} PRIVATE ${arg_LINKS})
  target_compile_options(${name} PRIVATE ${arg_OPTIONS})
endfunction()

function(hopacsota_reuse_precompiled target name)
  if(HOPACSOTA_UNITY)
    target_precompile_headers(${target} REUSE_FROM ${name})
    target_link_libraries(${target} PRIVATE fmt::fmt)
  endif()
endfunction()

if(HOPACSOTA_UNITY)
  set(common <algorithm> <array> <atomic> <charconv> <chrono> <cmath> <condition_variable> <deque> <filesystem>
             <functional> <map> <memory> <mutex> <numeric> <optional> <ranges> <set> <span> <sstream> <string> <thread>
             <unordered_map> <variant> <vector> <fmt/format.h> <fmt/ranges.h>)
  hopacsota_precompiled(library_headers LINKS fmt::fmt tsl::robin_map
                        HEADERS ${common} <boost/container/small_vector.hpp> <tsl/robin_map.h> <tsl/robin_set.h>)
  if(HOPACSOTA_TESTS)
    hopacsota_precompiled(test_headers HEADERS ${common} <gmock/gmock.h> <gtest/gtest.h> LINKS fmt::fmt GTest::gmock
                          OPTIONS -fPIE $<$<CONFIG:Release>:-O0>)
    set_target_properties(test_headers PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  endif()
endif()
