hopacsota_component(reports LINKS fmt::fmt nlohmann_json::nlohmann_json ${UTF8PROC_LIBRARY})
