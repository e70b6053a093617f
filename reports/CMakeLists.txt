hopacsota_component(reports LINKS hopacsota_bench hopacsota_graph fmt::fmt nlohmann_json::nlohmann_json ${UTF8PROC_LIBRARY})
