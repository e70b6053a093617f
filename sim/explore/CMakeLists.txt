hopacsota_component(explore LINKS hopacsota_os hopacsota_subjects hopacsota_policies fmt::fmt ${MD_LIBRARY})
