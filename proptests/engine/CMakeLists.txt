hopacsota_component(engine_graphs TEST_LINKS hopacsota_reports rapidcheck)
set_tests_properties(engine_graphs PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=400")
