hopacsota_component(infer LINKS hopacsota_package hopacsota_syntax)

# g++ 12 wrongly finds reads out of bounds in moving a boost::container::small_vector.
target_compile_options(hopacsota_infer PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overread -Wno-array-bounds>)
