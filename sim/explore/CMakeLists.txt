find_library(MD_LIBRARY md REQUIRED)
hopacsota_component(explore LINKS hopacsota_policies fmt::fmt ${MD_LIBRARY})
