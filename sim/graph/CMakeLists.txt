hopacsota_component(graph LINKS hopacsota_os hopacsota_policies nlohmann_json::nlohmann_json fmt::fmt tsl::robin_map TEST_LINKS rapidcheck)
