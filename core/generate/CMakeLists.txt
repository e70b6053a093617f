hopacsota_component(generate LINKS fmt::fmt)
