hopacsota_component(base LINKS hopacsota_sched fmt::fmt tsl::robin_map ${UTF8PROC_LIBRARY})
