import units
let side = * 3 units.scale
let area = * side side
