hopacsota_component(threads COLD LINKS hopacsota_explore hopacsota_os fmt::fmt)
