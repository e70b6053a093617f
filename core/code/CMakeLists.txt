hopacsota_component(code LINKS hopacsota_base)
