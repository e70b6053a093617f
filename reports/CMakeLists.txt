hopacsota_component(reports COLD LINKS hopacsota_bench hopacsota_explore hopacsota_graph hopacsota_threads fmt::fmt
                    nlohmann_json::nlohmann_json pugixml::pugixml ${UTF8PROC_LIBRARY})
