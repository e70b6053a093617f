hopacsota_component(sched LINKS Boost::context fmt::fmt Threads::Threads)
