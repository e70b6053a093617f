set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_DEBUG "-g1")

# Folded floats must round as written, on every processor.
add_compile_options(-Wall -Wextra -ffp-contract=off)
# The libraries can go into a shared one, and still inline their own functions.
add_compile_options(-fno-semantic-interposition)
# Otherwise a large frame could step over the guard of a body's stack, into another's.
add_compile_options(-fstack-clash-protection)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # g++ 12 wrongly finds reads out of bounds wherever it inlines the move of a boost::container::small_vector.
  add_compile_options(-Wno-stringop-overread -Wno-array-bounds)
endif()
if(HOPACSOTA_WERROR)
  add_compile_options(-Werror)
endif()
if(HOPACSOTA_SANITIZE)
  add_compile_options(-fsanitize=${HOPACSOTA_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -O1)
  add_link_options(-fsanitize=${HOPACSOTA_SANITIZE})
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # Otherwise it caches nothing that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros "${CCACHE}")
endif()
