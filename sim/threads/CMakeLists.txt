hopacsota_component(threads LINKS hopacsota_explore hopacsota_os fmt::fmt)
