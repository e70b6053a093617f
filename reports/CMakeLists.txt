hopacsota_component(reports LINKS hopacsota_sched fmt::fmt nlohmann_json::nlohmann_json ${UTF8PROC_LIBRARY})
