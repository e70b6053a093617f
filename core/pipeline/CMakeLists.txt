hopacsota_component(pipeline LINKS hopacsota_codegen hopacsota_eval hopacsota_lower TEST_LINKS hopacsota_driver)
if(HOPACSOTA_TESTS)
  target_compile_definitions(pipeline_benchmark PRIVATE "FIXTURES=\"${PROJECT_SOURCE_DIR}/fixtures\"")
endif()
