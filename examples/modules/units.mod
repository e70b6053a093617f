import shapes
let name = "metre"
let scale = shapes.side
let half = * scale
let inch = main.total
