extends "stage.gd"
## A walk in a forest. Trees fade near the camera and before the walker, who flattens the grass.

const Plants := preload("../art/plants.gd")
const HALF_WIDTH: float = 45.0
## Metres a second.
const PACE: float = 2.5

var _walker: Node3D
var _is_steered: bool = false
var _random: RandomNumberGenerator = RandomNumberGenerator.new()


func _init() -> void:
	super()
	_random.seed = 8
	var ground: Kit = Kit.new()
	ground.add(Kit.Shape.BOX, Vector3.DOWN * 0.5, Vector3(400, 1, 400), Color("6f9a3c"))
	for flower: int in 1500:
		ground.add(
			Kit.Shape.BALL,
			_anywhere(26) + Vector3.UP * 0.12,
			Vector3.ONE * 0.16,
			[Color.WHITE, Color.GOLD, Color.ORCHID][flower % 3]
		)
	add_child(ground.build())
	_walker = _build_walker()
	add_child(_walker)

	trees = _scatter(Plants.tree(), 330, HALF_WIDTH, Vector2(0.1, 0.3))
	trees.reveal_targets = [_walker]
	trees.reveal_offset = Vector3.UP
	trees.zone_mask = 0
	var grass: FadingFoliage = _scatter(Plants.grass(), 16000, 26, Vector2(0.2, 0.27))
	grass.fade_near_camera = false
	grass.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	var trampled: FoliageFadeZone = FoliageFadeZone.new()
	trampled.radius = 0.7
	trampled.strength = 0.9
	_walker.add_child(trampled)

	environment.ambient_light_energy = 0.75
	environment.fog_enabled = true
	environment.fog_light_color = Color("d5e8d0")
	environment.fog_density = 0.008
	sun.directional_shadow_max_distance = 60.0
	camera.fov = 55.0
	camera.focus_targets = [_walker]
	camera.blur_size = 0.008
	camera.near_range = 3.0
	camera.far_range = 4.0
	camera.far_transition = 25.0


func pose(delta: float) -> void:
	var input: Vector2 = Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	_is_steered = _is_steered or input != Vector2.ZERO
	if _is_steered:
		_walker.position += Vector3(input.x, 0, input.y) * PACE * 1.6 * delta
	else:
		_walker.position = Vector3(14, 0, 0).rotated(Vector3.UP, seconds * PACE / 14)
	camera.look_at_from_position(
		_walker.position + Vector3(0, 3.2, 8), _walker.position + Vector3.UP * 1.4
	)


func _anywhere(half_width: float) -> Vector3:
	return Vector3(_random.randf_range(-1, 1), 0, _random.randf_range(-1, 1)) * half_width


func _scatter(mesh: Mesh, count: int, half_width: float, hues: Vector2) -> FadingFoliage:
	var foliage: FadingFoliage = FadingFoliage.new()
	foliage.multimesh = MultiMesh.new()
	foliage.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	foliage.multimesh.use_colors = true
	foliage.multimesh.mesh = mesh
	foliage.multimesh.instance_count = count
	for index: int in count:
		var turned: Basis = (
			Basis(Vector3.UP, _random.randf() * TAU) * _random.randf_range(0.7, 1.15)
		)
		foliage.multimesh.set_instance_transform(index, Transform3D(turned, _anywhere(half_width)))
		foliage.multimesh.set_instance_color(
			index, Color.from_hsv(_random.randf_range(hues.x, hues.y), 0.7, 0.78)
		)
	add_child(foliage)
	return foliage


func _build_walker() -> Node3D:
	var kit: Kit = Kit.new()
	kit.add(Kit.Shape.CONE, Vector3.UP * 0.75, Vector3(0.85, 1.2, 0.85), Color("d9302a"))
	kit.add(Kit.Shape.BALL, Vector3.UP * 1.35, Vector3.ONE * 0.45, Color("f5cfa8"))
	kit.add(Kit.Shape.CONE, Vector3.UP * 1.72, Vector3(0.75, 0.5, 0.75), Color("2f4fa8"))
	for side: float in [-0.13, 0.13]:
		kit.add(
			Kit.Shape.CYLINDER, Vector3(side, 0.1, 0), Vector3(0.16, 0.25, 0.16), Color("3a2a20")
		)
	return kit.build()
