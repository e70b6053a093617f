import shapes
import units
import colours
let total = + shapes.area units.name
let label = if < shapes.area 10 "small" 10
