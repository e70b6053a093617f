hopacsota_component(policies LINKS hopacsota_sched TBB::tbb)
