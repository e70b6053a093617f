hopacsota_component(sched LINKS Boost::context fmt::fmt Threads::Threads TEST_LINKS hopacsota_policies)
# For its users' bodies, as cmake/toolchain.cmake has it for ours.
target_compile_options(hopacsota_sched INTERFACE -fstack-clash-protection)
