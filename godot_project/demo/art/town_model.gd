extends RefCounted
## A generated town on a grid of streets.

const Effects := preload("effects.gd")
const Kit := preload("kit.gd")

## Metres from one street to the next.
const PITCH: float = 24.0
const BLOCKS_EACH_WAY: int = 4
const WALLS: PackedColorArray = [
	Color("f4e3c1"),
	Color("f2b880"),
	Color("e8887a"),
	Color("9fd3c7"),
	Color("f7d060"),
	Color("a9c5e8"),
	Color("fbf6ec")
]
const ROOFS: PackedColorArray = [Color("c8553d"), Color("b5452f"), Color("4f6272"), Color("d9763f")]
const CROWNS: PackedColorArray = [
	Color("5aa13c"), Color("3f8a3a"), Color("86b93f"), Color("f0a6bd"), Color("4c9a45")
]

var solid: Kit = Kit.new()
## The windows that are lit at night.
var windows: Kit = Kit.new()
var lamps: Kit = Kit.new()
## Its fire, glass and water.
var effects: Node3D = Node3D.new()

var _parks: int = 0
var _random: RandomNumberGenerator = RandomNumberGenerator.new()


func _init() -> void:
	_random.seed = 11
	solid.add(Kit.Shape.BOX, Vector3.DOWN * 0.5, Vector3(600, 1, 600), Color("5d6068"))
	for x: int in range(-BLOCKS_EACH_WAY, BLOCKS_EACH_WAY):
		for z: int in range(-BLOCKS_EACH_WAY, BLOCKS_EACH_WAY):
			var center: Vector3 = Vector3(x + 0.5, 0, z + 0.5) * PITCH
			_street_corner(center)
			if posmod(x * 3 + z * 2, 7) == 2:
				_park(center)
			elif Vector2i(x, z) == Vector2i(-1, -1):
				_church(center)
			else:
				for quarter: int in 4:
					_plot(
						(
							Transform3D(Basis(), center)
							. rotated_local(Vector3.UP, quarter * PI / 2)
							. translated_local(Vector3(4, 0, 4))
						)
					)


## Faces -z. Its lights are its second child.
static func car(color: Color) -> Node3D:
	var body: Kit = Kit.new()
	var lights: Kit = Kit.new()
	body.add(Kit.Shape.BOX, Vector3(0, 0.65, 0), Vector3(1.6, 0.65, 3.5), color)
	body.add(Kit.Shape.BOX, Vector3(0, 1.2, 0.25), Vector3(1.45, 0.5, 1.8), Color("27384a"))
	body.add(Kit.Shape.BOX, Vector3(0, 1.48, 0.25), Vector3(1.5, 0.1, 1.7), color)
	for side: float in [-1.0, 1.0]:
		for end: float in [-1.0, 1.0]:
			body.add(
				Kit.Shape.BALL,
				Vector3(side * 0.75, 0.35, end * 1.1),
				Vector3(0.4, 0.75, 0.75),
				Color("1d1d22")
			)
			lights.add(
				Kit.Shape.BALL,
				Vector3(side * 0.55, 0.75, end * 1.75),
				Vector3.ONE * 0.28,
				Color.RED if end > 0 else Color.LIGHT_YELLOW
			)
	var built: Node3D = Node3D.new()
	built.add_child(body.build())
	built.add_child(lights.build(Kit.paint(12.0)))
	return built


func _any(colors: PackedColorArray) -> Color:
	return colors[_random.randi() % colors.size()]


func _street_corner(center: Vector3) -> void:
	solid.add(Kit.Shape.BOX, center, Vector3(18, 0.3, 18), Color("d5cfc4"))
	solid.add(Kit.Shape.BOX, center, Vector3(15.6, 0.4, 15.6), Color("7db84c"))
	for turn: float in [0.0, PI / 2]:
		var street: Transform3D = Transform3D(Basis(Vector3.UP, turn), center)
		for dash: int in range(-2, 3):
			_box(
				solid,
				street,
				Vector3(12, 0, dash * 2.8),
				Vector3(0.2, 0.04, 1.4),
				Color.WHITE_SMOKE
			)
			_box(
				solid,
				street,
				Vector3(12 + dash, 0, 8.2),
				Vector3(0.55, 0.04, 1.6),
				Color.WHITE_SMOKE
			)
		for foot: Vector3 in [street * Vector3(8.5, 0, 3), street * Vector3(-8.5, 0, -3)]:
			solid.add(
				Kit.Shape.CYLINDER, foot + Vector3.UP * 2, Vector3(0.15, 4, 0.15), Color("30363d")
			)
			lamps.add(Kit.Shape.BALL, foot + Vector3.UP * 4.1, Vector3.ONE * 0.45, Color("ffd9a0"))


func _box(kit: Kit, frame: Transform3D, at: Vector3, size: Vector3, color: Color) -> void:
	kit.place(Kit.Shape.BOX, frame.translated_local(at).scaled_local(size), color)


func _plot(frame: Transform3D) -> void:
	if _random.randf() < 0.22:
		_tree(frame * Vector3(1.5, 0, -1))
		_tree(frame * Vector3(-1.5, 0, 1.5))
		return
	var floors: int = _random.randi_range(1, 3)
	var height: float = floors * 2.4 + 0.8
	_box(solid, frame, Vector3.UP * height / 2, Vector3(6, height, 6), _any(WALLS))
	solid.place(
		Kit.Shape.ROOF,
		frame.translated_local(Vector3.UP * (height + 1.1)).scaled_local(Vector3(6.8, 2.2, 6.6)),
		_any(ROOFS)
	)
	_box(solid, frame, Vector3(1.5, height + 1.5, 1), Vector3(0.7, 1.8, 0.7), Color("8c5a48"))
	for wall: int in 4:
		var facing: Transform3D = frame.rotated_local(Vector3.UP, wall * PI / 2)
		for opening: int in floors * 3:
			var at: Vector3 = Vector3((opening % 3 - 1) * 1.8, 1.8 + floori(opening / 3.0) * 2.4, 3)
			_box(solid, facing, at, Vector3(1.15, 1.45, 0.08), Color.WHITE)
			_box(solid, facing, at, Vector3(0.85, 1.15, 0.12), Color("35506b"))
			if _random.randf() < 0.35:
				_box(
					windows,
					facing,
					at,
					Vector3(0.85, 1.15, 0.16),
					Color.from_hsv(_random.randf_range(0.07, 0.13), 0.55, 1)
				)


func _tree(foot: Vector3) -> void:
	var size: float = _random.randf_range(2.4, 3.6)
	var color: Color = _any(CROWNS)
	solid.add(Kit.Shape.CYLINDER, foot + Vector3.UP, Vector3(0.4, 2.4, 0.4), Color("6b4a32"))
	for lobe: int in 4:
		var offset: Vector3 = Vector3(size * 0.25, size * 0.75 + lobe * 0.35, 0).rotated(
			Vector3.UP, lobe * 2.4
		)
		solid.add(
			Kit.Shape.BALL, foot + offset, Vector3.ONE * size * 0.8, color.lightened(lobe * 0.04)
		)


func _park(center: Vector3) -> void:
	solid.add(Kit.Shape.CYLINDER, center, Vector3(8.6, 0.5, 8.6), Color("e6dcc3"))
	_parks += 1
	var middle: Vector3 = center + Vector3.UP * 0.3
	if _parks % 3 == 0:
		solid.add(
			Kit.Shape.CONE, middle + Vector3.UP * 0.8, Vector3(2.6, 1.6, 2.6), Color("4a3222")
		)
		effects.add_child(Effects.bonfire(middle + Vector3.UP))
	elif _parks % 3 == 1:
		solid.add(Kit.Shape.BALL, middle + Vector3.UP, Vector3(3, 2.4, 3), Color("e8589a"))
		effects.add_child(Effects.glass_dome(middle, 3.6))
	else:
		effects.add_child(Effects.fountain(middle, 3.8))
	for tree: int in 7:
		_tree(center + Vector3(6.3, 0, 0).rotated(Vector3.UP, tree * TAU / 7))
	for bulb: int in 14:
		var at: Vector3 = center + Vector3(3.9, 1.2, 0).rotated(Vector3.UP, bulb * TAU / 14)
		lamps.add(Kit.Shape.BALL, at, Vector3.ONE * 0.28, Color.from_hsv(bulb / 7.0, 0.7, 1))


func _church(center: Vector3) -> void:
	solid.add(Kit.Shape.BOX, center + Vector3(0, 3.5, -2), Vector3(8, 7, 10), WALLS[0])
	solid.add(Kit.Shape.ROOF, center + Vector3(0, 9, -2), Vector3(9, 4, 10.6), ROOFS[2])
	solid.add(Kit.Shape.BOX, center + Vector3(0, 8, 4.5), Vector3(4.4, 16, 4.4), WALLS[0])
	solid.add(Kit.Shape.CONE, center + Vector3(0, 19.5, 4.5), Vector3(6.4, 7, 6.4), Color("4fa391"))
	for size: Vector3 in [Vector3(2.4, 2.4, 4.9), Vector3(4.9, 2.4, 2.4)]:
		lamps.add(Kit.Shape.BALL, center + Vector3(0, 13.5, 4.5), size, Color(0.35, 0.33, 0.28))
