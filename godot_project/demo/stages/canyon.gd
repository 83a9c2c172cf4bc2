extends "stage.gd"
## A balloon drifts down a canyon. The walls blur at the sides, because they are nearer.

const STRATA: PackedColorArray = [
	Color("a8482c"),
	Color("c9653a"),
	Color("e08f56"),
	Color("b9552f"),
	Color("eab27a"),
	Color("d1703f")
]

var _balloon: Node3D


func _init() -> void:
	super()
	var random: RandomNumberGenerator = RandomNumberGenerator.new()
	random.seed = 5
	var rock: Kit = Kit.new()
	rock.add(Kit.Shape.BOX, Vector3.DOWN * 0.5, Vector3(400, 1, 900), Color("e2b57c"))
	for z: int in range(-330, 90, 3):
		rock.add(Kit.Shape.CYLINDER, Vector3(_bend(z), 0, z), Vector3(9, 0.1, 9), Color("2fa7bd"))
		for side: float in [-1.0, 1.0]:
			var bush: Vector3 = Vector3(_bend(z) + side * random.randf_range(5, 9), 0.4, z)
			rock.add(
				Kit.Shape.BALL,
				bush,
				Vector3.ONE * random.randf_range(0.8, 2.2),
				Color("5d9440").lightened(random.randf() * 0.2)
			)
			var foot: Vector3 = Vector3(_bend(z) + side * random.randf_range(16, 26), 0, z)
			var width: float = random.randf_range(9, 15)
			for layer: int in random.randi_range(5, 13):
				var size: Vector3 = (
					Vector3(width, 2.4, width) * Vector3(1 - layer * 0.035, 1, 1 - layer * 0.035)
				)
				var frame: Transform3D = Transform3D(
					Basis(Vector3.UP, random.randf()), foot + Vector3.UP * (layer + 0.5) * 2.4
				)
				rock.place(
					Kit.Shape.CYLINDER, frame.scaled_local(size), STRATA[layer % STRATA.size()]
				)
	add_child(rock.build())
	_balloon = _build_balloon()
	add_child(_balloon)
	sun.rotation_degrees = Vector3(-58, -20, 0)
	camera.fov = 55.0
	camera.focus_targets = [_balloon]
	camera.blur_size = 0.016
	camera.near_range = 3.0
	camera.near_transition = 14.0
	camera.far_range = 6.0
	camera.far_transition = 70.0


func pose(_delta: float) -> void:
	var z: float = -pingpong(seconds * 4.0, 160.0)
	_balloon.position = Vector3(_bend(z), 12 + sin(seconds), z)
	camera.look_at_from_position(Vector3(_bend(z + 28), 19, z + 28), _balloon.position)


func _bend(z: float) -> float:
	return sin(z * 0.035) * 8.0


func _build_balloon() -> Node3D:
	var kit: Kit = Kit.new()
	for gore: int in 6:
		var frame: Transform3D = Transform3D(Basis(Vector3.UP, gore * PI / 6), Vector3.UP * 2.5)
		kit.place(
			Kit.Shape.BALL,
			frame.scaled_local(Vector3(5.4, 6, 3.6)),
			[Color("1f6fd0"), Color.WHITE, Color("ffc82e")][gore % 3]
		)
		kit.add(
			Kit.Shape.BOX,
			Vector3(0.45, -1, 0).rotated(Vector3.UP, gore * TAU / 6),
			Vector3(0.05, 1.8, 0.05),
			Color.BLACK
		)
	kit.add(Kit.Shape.CYLINDER, Vector3.DOWN * 2.2, Vector3(1.2, 0.9, 1.2), Color("7a5230"))
	return kit.build()
