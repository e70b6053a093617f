hopacsota_component(spiral_programs LINKS hopacsota_driver rapidcheck)
target_compile_definitions(spiral_programs_test PRIVATE "COUNTEREXAMPLES=\"${PROJECT_BINARY_DIR}/counterexamples\"")
set_tests_properties(spiral_programs PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=100")
