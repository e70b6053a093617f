hopacsota_component(reports LINKS hopacsota_sched fmt::fmt nlohmann_json::nlohmann_json ${UTF8PROC_LIBRARY})
find_package(pugixml REQUIRED)
target_link_libraries(hopacsota_reports PUBLIC hopacsota_explore pugixml::pugixml)
