hopacsota_component(bench LINKS fmt::fmt Threads::Threads)
