hopacsota_component(bench COLD LINKS hopacsota_os fmt::fmt Threads::Threads)
