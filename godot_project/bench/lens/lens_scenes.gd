extends RefCounted
## The opaque scenes that error is measured on. Radii run from 0 to about 25 px at 540 px high.

const LensScene := preload("lens_scene.gd")
const Kit := preload("res://demo/art/kit.gd")
const PIXEL: float = 1.0 / 540.0

var _scene: LensScene
var _random: RandomNumberGenerator = RandomNumberGenerator.new()


func build(scene_name: String) -> LensScene:
	_scene = LensScene.new()
	_random.seed = 7
	call("_" + scene_name)
	return _scene


func _shoot(eye: Vector3, subject: Vector3, far_blur_pixels: float) -> void:
	_scene.eye = eye
	_scene.subject = subject
	_scene.far_blur = far_blur_pixels * PIXEL


func _between(low: float, high: float) -> float:
	return _random.randf_range(low, high)


func _paint() -> Color:
	return Color.from_hsv(_random.randf(), _between(0.15, 0.7), _between(0.7, 1.0))


func _ground(color: Color, repeats: float) -> void:
	_scene.kit.add(
		Kit.Shape.BOX, Vector3(0, -0.5, 0), Vector3(900, 1, 900), color, Color(repeats, 0, 0.6, 0)
	)


func _tree(at: Vector3, height: float) -> void:
	var green: Color = Color.from_hsv(_between(0.2, 0.36), 0.7, _between(0.45, 0.8))
	_scene.kit.add(
		Kit.Shape.BOX, at + Vector3.UP * height / 4, Vector3(0.08, 0.5, 0.08) * height, Color.SIENNA
	)
	var crown: Vector3 = Vector3(0.6, 0.65, 0.6) * height
	_scene.kit.add(
		Kit.Shape.BALL, at + Vector3.UP * height * 0.7, crown, green, Color(0.3, 0, 0.7, 0)
	)


func _blocks(dimming: float) -> void:
	_ground(Color(0.5, 0.5, 0.52) * dimming, 0.05)
	for x: int in range(-7, 8):
		for z: int in range(-12, 4):
			var at: Vector3 = Vector3(x * 14 + 7, 0, z * 14 + 7)
			_scene.kit.add(
				Kit.Shape.BOX, at, Vector3(10, 0.3, 10), Color(0.45, 0.65, 0.35) * dimming
			)
			var car: Vector3 = at + Vector3(7, 0.5, _between(-6, 6))
			_scene.kit.add(Kit.Shape.BOX, car, Vector3(1.2, 1, 2.6), _paint() * dimming)
			if dimming == 1.0 and _random.randf() < 0.3:
				for corner: Vector3 in [Vector3(2, 0, 2), Vector3(-2.5, 0, 1), Vector3(0, 0, -3)]:
					_tree(at + corner, _between(4, 7))
				continue
			var size: Vector3 = Vector3(_between(5, 8), _between(4, 13), _between(5, 8))
			var wall: Color = _paint() * dimming
			_scene.kit.add(
				Kit.Shape.BOX, at + Vector3.UP * size.y / 2, size, wall, Color(0.125, 1, 0.15, 0)
			)
			var roof: Vector3 = Vector3(size.x + 0.6, 2, size.z + 0.6)
			var tiles: Color = Color(0.75, 0.35, 0.25) * dimming
			_scene.kit.add(
				Kit.Shape.ROOF, at + Vector3.UP * (size.y + 1), roof, tiles, Color(0.3, 0, 0.4, 0)
			)


func _town() -> void:
	_blocks(1.0)
	_shoot(Vector3(28, 48, 56), Vector3(0, 4, 0), 40)


func _tilted() -> void:
	_blocks(1.0)
	_shoot(Vector3(28, 48, 56), Vector3(0, 4, 0), 24)
	_scene.tilt = deg_to_rad(-40)


func _figure(at: Vector3) -> void:
	var cloth: Color = Color(2.5, 0.8, 0.2, 0)
	_scene.kit.add(
		Kit.Shape.BOX, at + Vector3(0, 1.1, 0), Vector3(0.5, 0.7, 0.25), Color.TOMATO, cloth
	)
	_scene.kit.add(Kit.Shape.BALL, at + Vector3(0, 1.62, 0), Vector3.ONE * 0.3, Color.BISQUE)
	for side: float in [-1.0, 1.0]:
		var leg: Vector3 = at + Vector3(side * 0.14, 0.38, 0)
		_scene.kit.add(Kit.Shape.BOX, leg, Vector3(0.16, 0.76, 0.18), Color.STEEL_BLUE)
		_scene.kit.add(
			Kit.Shape.BOX, at + Vector3(side * 0.36, 1.1, 0), Vector3(0.1, 0.6, 0.1), Color.GOLD
		)


func _posts() -> void:
	_ground(Color(0.6, 0.55, 0.45), 0.4)
	_figure(Vector3.ZERO)
	_scene.kit.add(
		Kit.Shape.BOX, Vector3(0, 2, -0.8), Vector3(9, 4, 0.2), Color.WHEAT, Color(0.5, 1, 0.3, 0)
	)
	for index: int in 9:
		var at: Vector3 = Vector3((index - 4) * 0.37 + 0.1, 0.8, _between(2.0, 3.9))
		var width: float = _between(0.012, 0.07)
		_scene.kit.add(
			Kit.Shape.BOX,
			at,
			Vector3(width, _between(1.2, 2.4), width),
			_paint() * _between(0.3, 1)
		)
	_shoot(Vector3(0, 1.2, 6), Vector3(0, 1.1, 0), 13)


func _portrait() -> void:
	_ground(Color(0.45, 0.62, 0.3), 0.3)
	_figure(Vector3.ZERO)
	_figure(Vector3(-1.7, 0, -2.5))
	_scene.kit.add(Kit.Shape.BOX, Vector3(1.1, 1.5, 0), Vector3(0.015, 3, 0.015), Color.WHITE)
	for index: int in 70:
		_tree(Vector3(_between(-40, 40), 0, _between(-70, -9)), _between(3, 8))
	_shoot(Vector3(0.3, 1.3, 4), Vector3(0.3, 1.2, 0), 22)


func _lights() -> void:
	_blocks(0.3)
	_scene.sky = Color(0.04, 0.05, 0.12)
	_figure(Vector3(0, 0, 20))
	for index: int in 90:
		var at: Vector3 = Vector3(_between(-2.4, 2.4), _between(0.3, 7), _between(-30, 17))
		var size: float = (25 - at.z) * _between(0.003, 0.007)
		var color: Color = Color.from_hsv(_between(0, 0.6), _between(0.1, 0.6), 1)
		_scene.kit.add(
			Kit.Shape.BALL, at, Vector3.ONE * size, color, Color(0, 0, 0, _between(10, 20))
		)
	_shoot(Vector3(0.8, 1.4, 25), Vector3(0.3, 1.6, 20), 22)
	_scene.lens_points = 4096


func _grass() -> void:
	_ground(Color(0.3, 0.33, 0.15), 1.0)
	for index: int in 16000:
		var at: Vector3 = Vector3(_between(-1, 1), 0, _between(-9, 1.2))
		at.x *= 3.2 - at.z * 0.7
		var lean: Basis = Basis.from_euler(Vector3(_between(-0.3, 0.3), _between(-1, 1), 0))
		var size: Vector3 = Vector3(_between(0.02, 0.04), _between(0.2, 0.5), 1)
		var green: Color = Color.from_hsv(_between(0.17, 0.33), 0.75, _between(0.45, 1.0))
		_scene.kit.place(Kit.Shape.BLADE, Transform3D(lean * Basis.from_scale(size), at), green)
		if index % 80 == 0:
			_scene.kit.add(Kit.Shape.BALL, at + Vector3.UP * size.y, Vector3.ONE * 0.06, _paint())
	_shoot(Vector3(0, 0.85, 2.5), Vector3(0, 0.35, 0), 18)


func _pan() -> void:
	_grass()
	_figure(Vector3(0.9, -0.6, -0.1))
	_shoot(Vector3(0.2, 0.7, 2.6), Vector3(0, 0.45, 0), 14)
	_scene.frames = 5
	# About 0.4 px a frame.
	_scene.pan = 0.0005
