if(HOPACSOTA_TESTS)
  add_subdirectory(engine)
  add_subdirectory(spiral)
endif()
