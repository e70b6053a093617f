add_subdirectory(spiral)
