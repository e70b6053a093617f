hopacsota_component(reports LINKS hopacsota_bench hopacsota_explore hopacsota_graph hopacsota_threads fmt::fmt
                    nlohmann_json::nlohmann_json pugixml::pugixml ${UTF8PROC_LIBRARY})

# Little time is spent here, and this shortens the first build.
target_compile_options(hopacsota_reports PRIVATE $<$<CONFIG:Release>:-O1>)
