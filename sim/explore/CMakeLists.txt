hopacsota_component(explore COLD LINKS hopacsota_os hopacsota_subjects hopacsota_policies fmt::fmt ${MD_LIBRARY})
target_include_directories(hopacsota_explore SYSTEM PRIVATE ${DTL_INCLUDE})
