hopacsota_component(cli COLD LINKS hopacsota_driver)

add_executable(hopacsota main.cpp)
add_executable(hopacsota::program ALIAS hopacsota)
if(NOT HOPACSOTA_SANITIZE)
  target_compile_definitions(hopacsota PRIVATE HOPACSOTA_MIMALLOC)
  target_link_libraries(hopacsota PRIVATE ${MIMALLOC_LIBRARY})
endif()
# Most symbols that are bound at start-up are the C++ runtime's, and libraries are searched in this order.
target_link_libraries(hopacsota PRIVATE stdc++ c hopacsota_cli)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_dependencies(hopacsota hopacsota_runtime)
endif()

hopacsota_python_tests(cli)
