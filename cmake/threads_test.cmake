# hopacsota_add_threads_test(TARGET [NAME name] [SEEDS count] [FLAGS flag...] [ARGS argument...])
#
# Builds the program TARGET so that its memory accesses show, and adds a test that runs it with ARGS under seeded schedules
# of its threads. Any exit code but 0 fails. FLAGS go to `hopacsota threads`.
function(hopacsota_add_threads_test target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;SEEDS" "FLAGS;ARGS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "hopacsota_add_threads_test: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT arg_NAME)
    set(arg_NAME ${target}_threads)
  endif()
  if(arg_SEEDS)
    list(APPEND arg_FLAGS --seeds ${arg_SEEDS})
  endif()
  target_compile_options(${target} PRIVATE -g -fsanitize=thread)
  # Clang would link a runtime of its own into the program, where nothing can take its place.
  set(is_clang "$<OR:$<LINK_LANG_AND_ID:C,Clang>,$<LINK_LANG_AND_ID:CXX,Clang>>")
  target_link_options(${target} PRIVATE -fsanitize=thread "$<${is_clang}:-shared-libsan>")
  add_test(NAME ${arg_NAME} COMMAND hopacsota::program threads --expect-exit 0 --compare-exit-only ${arg_FLAGS} --
                                    $<TARGET_FILE:${target}> ${arg_ARGS})
endfunction()
