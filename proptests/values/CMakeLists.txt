hopacsota_component(value_programs COLD LINKS hopacsota_os rapidcheck)
target_compile_definitions(hopacsota_value_programs PRIVATE "MODULES=\"${CMAKE_CURRENT_SOURCE_DIR}/modules\"")
execute_process(COMMAND "${PROJECT_SOURCE_DIR}/scripts/llvm-suffix" OUTPUT_VARIABLE llvm OUTPUT_STRIP_TRAILING_WHITESPACE)
target_compile_definitions(hopacsota_value_programs PRIVATE "CLANG=\"clang${llvm}\"")
target_compile_definitions(value_programs_test PRIVATE "PROGRAM=\"$<TARGET_FILE:hopacsota>\""
                           "COUNTEREXAMPLES=\"${PROJECT_BINARY_DIR}/counterexamples\"")
add_dependencies(value_programs_test hopacsota)
set_tests_properties(value_programs PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=50")
