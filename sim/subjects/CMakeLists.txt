hopacsota_component(subjects COLD LINKS hopacsota_sched)
