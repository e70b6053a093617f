hopacsota_component(policies LINKS hopacsota_os hopacsota_sched TBB::tbb)

# oneTBB's headers belong with its library, which is not instrumented: half of each handover would look like a race.
if(HOPACSOTA_SANITIZE STREQUAL "thread")
  set_source_files_properties(tbb.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -fno-sanitize=thread)
endif()
