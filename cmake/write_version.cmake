# Runs at every build, and touches OUTPUT only if the commit has changed.
cmake_minimum_required(VERSION 3.22)
set(commit "")
if(EXISTS "${SOURCE}/.git")
  execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=* WORKING_DIRECTORY "${SOURCE}"
                  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(commit STREQUAL "")
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT "#define HOPACSOTA_VERSION \"@VERSION@\"\n#define HOPACSOTA_COMMIT \"@commit@\"\n" @ONLY)
