# The runtime that `hopacsota threads` preloads into other programs. It needs nothing but libc.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  return()
endif()

set(folder "${PROJECT_BINARY_DIR}/runtime")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(hopacsota_runtime MODULE ${sources})
set_target_properties(hopacsota_runtime PROPERTIES PREFIX "" OUTPUT_NAME hopacsota-threads CXX_VISIBILITY_PRESET hidden
                      VISIBILITY_INLINES_HIDDEN ON UNITY_BUILD ${HOPACSOTA_UNITY} UNITY_BUILD_BATCH_SIZE 0
                      LIBRARY_OUTPUT_DIRECTORY "${folder}")
target_include_directories(hopacsota_runtime PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(hopacsota_runtime PRIVATE -O2 -fno-sanitize=all -fno-exceptions -fno-rtti -fno-threadsafe-statics
                       -fasynchronous-unwind-tables -ftls-model=initial-exec -U_FORTIFY_SOURCE)
target_link_options(hopacsota_runtime PRIVATE -fno-sanitize=all -static-libgcc -static-libstdc++ LINKER:--exclude-libs,ALL
                    LINKER:--as-needed LINKER:-z,initfirst)

install(TARGETS hopacsota_runtime LIBRARY DESTINATION lib/hopacsota)

# Under the names of GCC's and Clang's ThreadSanitizer, it takes that library's place in a program that asks for it.
file(MAKE_DIRECTORY "${folder}")
foreach(name libtsan.so.0 libtsan.so.2 libclang_rt.tsan-x86_64.so libclang_rt.tsan.so)
  file(CREATE_LINK hopacsota-threads.so "${folder}/${name}" SYMBOLIC)
  install(FILES "${folder}/${name}" DESTINATION lib/hopacsota)
endforeach()
