hopacsota_component(build LINKS hopacsota_codegen hopacsota_front TEST_LINKS hopacsota_generate hopacsota_policies)
if(HOPACSOTA_TESTS)
  target_compile_definitions(build_benchmark PRIVATE "FIXTURES=\"${PROJECT_SOURCE_DIR}/fixtures\"")
endif()
