hopacsota_component(bench LINKS hopacsota_os fmt::fmt Threads::Threads)
