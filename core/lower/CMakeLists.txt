hopacsota_component(lower LINKS hopacsota_code hopacsota_infer)

# g++ 12 wrongly finds an overread in moving a boost::container::small_vector.
target_compile_options(hopacsota_lower PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overread>)
