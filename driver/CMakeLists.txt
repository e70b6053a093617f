hopacsota_component(driver LINKS hopacsota_pipeline hopacsota_reports tomlplusplus::tomlplusplus)

# Little time is spent here, and this shortens the first build.
target_compile_options(hopacsota_driver PRIVATE $<$<CONFIG:Release>:-O1>)
