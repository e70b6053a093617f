hopacsota_component(os LINKS fmt::fmt Threads::Threads)
