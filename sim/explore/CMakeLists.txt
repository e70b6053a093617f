hopacsota_component(explore LINKS hopacsota_policies fmt::fmt ${MD_LIBRARY})
