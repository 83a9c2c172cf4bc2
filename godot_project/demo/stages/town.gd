extends "stage.gd"
## A miniature town. The focus follows the red car.

const TownModel := preload("../art/town_model.gd")
## Metres a second.
const SPEED: float = 8.0

var _cars: Array[PathFollow3D] = []


func _init(night: bool) -> void:
	super()
	var model: TownModel = TownModel.new()
	add_child(model.solid.build())
	add_child(model.effects)
	add_child(model.lamps.build(Kit.paint(22.0 if night else 0.0)))
	for index: int in 24:
		_add_car(index, night)
	camera.fov = 28.0
	camera.near = 1.0
	camera.focus_targets = [_cars[0]]
	camera.blur_size = 0.022 if night else 0.014
	camera.vertical_bias = 0.3
	camera.near_range = 3.0
	camera.near_transition = 24.0
	camera.far_range = 4.0
	camera.far_transition = 44.0
	if night:
		add_child(model.windows.build(Kit.paint(1.3)))
		environment.background_mode = Environment.BG_COLOR
		environment.ambient_light_color = Color("5a6cb8")
		environment.ambient_light_energy = 0.3
		sun.light_color = Color("8fa6ff")
		sun.light_energy *= 0.12
		camera.bokeh_blades = 6


func pose(_delta: float) -> void:
	for index: int in _cars.size():
		_cars[index].progress = seconds * SPEED + index * 37.0
	var middle: Vector3 = _cars[0].position * 0.75
	camera.look_at_from_position(middle + Vector3(26, 66, 78), middle)


## Each drives round a block or two, on the right.
func _add_car(index: int, night: bool) -> void:
	var route: Path3D = Path3D.new()
	route.curve = Curve3D.new()
	var half: Vector3 = Vector3(TownModel.PITCH - 1.5, 0, TownModel.PITCH / 2 - 1.5)
	for corner: Vector3 in [
		Vector3(1, 0, 1), Vector3(-1, 0, 1), Vector3(-1, 0, -1), Vector3(1, 0, -1)
	]:
		var arriving: Vector3 = (
			Vector3(0, 0, corner.z) if corner.x == corner.z else Vector3(corner.x, 0, 0)
		)
		var leaving: Vector3 = arriving.cross(Vector3.UP)
		route.curve.add_point(corner * half - arriving * 2.5, Vector3.ZERO, arriving * 1.4)
		route.curve.add_point(corner * half + leaving * 2.5, -leaving * 1.4)
	route.curve.closed = true
	route.position = (
		Vector3((posmod(index + 1, 3) - 1) * 2, 0, posmod(floori(index / 3.0) + 4, 8) - 3.5)
		* TownModel.PITCH
	)
	var follower: PathFollow3D = PathFollow3D.new()
	var car: Node3D = TownModel.car(
		Color("e8251f") if index == 0 else Color.from_hsv(0.1 + fmod(index * 0.23, 0.6), 0.6, 0.95)
	)
	var lights: Node3D = car.get_child(1)
	lights.visible = night
	if night and index == 0:
		var beam: SpotLight3D = SpotLight3D.new()
		beam.position = Vector3(0, 1.2, -1.6)
		beam.rotation.x = -0.25
		beam.spot_range = 18.0
		beam.light_energy = 14.0
		beam.light_color = Color("ffe9b8")
		car.add_child(beam)
	follower.add_child(car)
	route.add_child(follower)
	add_child(route)
	_cars.append(follower)
