hopacsota_component(sched LINKS Boost::context fmt::fmt Threads::Threads TEST_LINKS hopacsota_policies)
