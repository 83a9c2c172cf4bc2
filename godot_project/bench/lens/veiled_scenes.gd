extends "lens_scenes.gd"
## Scenes with transparent things in them, made of the nodes and materials that games use.

const Paints := preload("paints.gd")

const MIXED: BaseMaterial3D.BlendMode = BaseMaterial3D.BLEND_MODE_MIX
const ADDED: BaseMaterial3D.BlendMode = BaseMaterial3D.BLEND_MODE_ADD


func _material(
	texture: Texture2D, color: Color, blend: BaseMaterial3D.BlendMode
) -> StandardMaterial3D:
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.cull_mode = BaseMaterial3D.CULL_DISABLED
	material.vertex_color_use_as_albedo = true
	material.albedo_texture = texture
	material.albedo_color = color
	material.blend_mode = blend
	return material


func _sheet(at: Transform3D, size: Vector2, material: Material) -> void:
	var sheet: MeshInstance3D = MeshInstance3D.new()
	var quad: QuadMesh = QuadMesh.new()
	quad.size = size
	sheet.mesh = quad
	sheet.material_override = material
	sheet.transform = at
	_scene.add_child(sheet)


## Cards in one draw, in no order, as particles are. [param place] gives each its transform.
func _cloud(count: int, material: Material, place: Callable) -> void:
	var cloud: MultiMeshInstance3D = MultiMeshInstance3D.new()
	cloud.multimesh = MultiMesh.new()
	cloud.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	cloud.multimesh.use_colors = true
	cloud.multimesh.mesh = QuadMesh.new()
	cloud.multimesh.instance_count = count
	cloud.material_override = material
	for index: int in count:
		var at: Transform3D = place.call()
		cloud.multimesh.set_instance_transform(index, at)
		cloud.multimesh.set_instance_color(index, Color(Color.WHITE * _between(0.6, 1), 1))
	_scene.add_child(cloud)


func _puff(middle: Vector3, spread: Vector3, size: float) -> Transform3D:
	var turned: Basis = Basis(Vector3.BACK, _between(0, TAU)) * (size * _between(0.6, 1.2))
	return Transform3D(
		turned, middle + spread * Vector3(_between(-1, 1), _between(-1, 1), _between(-1, 1))
	)


func _sprite(at: Vector3, height: float, texture: Texture2D) -> Sprite3D:
	var sprite: Sprite3D = Sprite3D.new()
	sprite.texture = texture
	sprite.pixel_size = height / texture.get_height()
	sprite.billboard = BaseMaterial3D.BILLBOARD_FIXED_Y
	sprite.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST
	sprite.position = at + Vector3.UP * height / 2
	_scene.add_child(sprite)
	return sprite


func _wood(count: int, nearest: float) -> void:
	for index: int in count:
		_tree(Vector3(_between(-30, 30), 0, _between(-60, -nearest)), _between(3, 8))


func _campfire() -> void:
	_ground(Color(0.3, 0.3, 0.22), 0.5)
	_scene.sky = Color(0.2, 0.22, 0.38)
	_wood(50, 8)
	_figure(Vector3(-1.1, -0.3, -0.1))
	for log_number: int in 6:
		var lying: Basis = (
			Basis(Vector3.UP, log_number * 0.5) * Basis.from_scale(Vector3(0.9, 0.1, 0.1))
		)
		_scene.kit.place(
			Kit.Shape.BOX, Transform3D(lying, Vector3.UP * 0.03 * log_number), Color.SIENNA
		)
	var flame: Material = _material(Paints.puff(3.0), Color(1, 0.5, 0.15, 0.8), ADDED)
	_cloud(14, flame, _puff.bind(Vector3(0, 0.55, 0), Vector3(0.15, 0.4, 0.1), 0.55))
	var spark: Material = _material(Paints.spot(), Color(2, 1.4, 0.7), ADDED)
	_cloud(70, spark, _puff.bind(Vector3(0, 1.2, -0.5), Vector3(1.3, 0.9, 2.2), 0.035))
	var smoke: Material = _material(Paints.puff(1.0), Color(0.7, 0.7, 0.72, 0.45), MIXED)
	_cloud(8, smoke, _puff.bind(Vector3(-0.55, 0.9, 1.9), Vector3(0.2, 0.25, 0.2), 0.5))
	_cloud(12, smoke, _puff.bind(Vector3(1.8, 1.7, -3), Vector3(0.7, 0.8, 0.6), 1.5))
	_shoot(Vector3(0, 1, 4), Vector3(0, 0.8, 0), 16)
	_scene.lens_points = 1024


func _window() -> void:
	_blocks(1.0)
	_figure(Vector3(-1.2, 0, 17))
	var glass: Material = _material(Paints.pane(), Color.WHITE, MIXED)
	_sheet(Transform3D(Basis(), Vector3(0, 1.6, 22)), Vector2(3.2, 1.9), glass)
	for side: float in [-1.0, 1.0]:
		_scene.kit.add(
			Kit.Shape.BOX, Vector3(side * 1.62, 1.6, 22), Vector3(0.1, 2, 0.1), Color.TEAL
		)
		_scene.kit.add(
			Kit.Shape.BOX, Vector3(0, 1.6 + side * 0.97, 22), Vector3(3.3, 0.1, 0.1), Color.TEAL
		)
	_shoot(Vector3(0.5, 1.6, 25.2), Vector3(0, 1.6, 22), 16)


func _water() -> void:
	_scene.kit.add(
		Kit.Shape.BOX, Vector3(0, -2, 0), Vector3(900, 1, 900), Color.TAN, Color(0.5, 0, 0.8, 0)
	)
	for index: int in 60:
		var at: Vector3 = Vector3(_between(-7, 7), _between(-1.4, -0.1), _between(-20, 4))
		_scene.kit.add(
			Kit.Shape.BALL,
			at,
			Vector3.ONE * _between(0.3, 0.9),
			_paint() * 0.8,
			Color(1, 0, 0.6, 0)
		)
	_wood(50, 35)
	_figure(Vector3(0.4, -0.3, 0))
	var water: StandardMaterial3D = _material(Paints.ripples(), Color.WHITE, MIXED)
	water.uv1_scale = Vector3.ONE * 30
	_sheet(Transform3D(Basis(Vector3.RIGHT, PI / 2), Vector3(0, 0, -15)), Vector2(80, 50), water)
	_shoot(Vector3(0, 1.5, 6), Vector3(0.2, 0.4, 0), 15)


func _sprites() -> void:
	_blocks(1.0)
	var people: Array[Texture2D] = []
	for index: int in 6:
		people.append(Paints.person(_paint(), _paint()))
	for index: int in 46:
		_sprite(
			Vector3(_between(-2.3, 2.3), 0, 22.5 - index * _between(0.5, 0.9)),
			1.7,
			people[index % 6]
		)
	_shoot(Vector3(0, 2.4, 26), Vector3(0, 1, 18), 14)


func _leaves() -> void:
	_ground(Color(0.45, 0.6, 0.3), 0.3)
	_wood(30, 20)
	var leaves: StandardMaterial3D = _material(Paints.twig(), Color.WHITE, MIXED)
	leaves.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_DEPTH_PRE_PASS
	for at: Vector3 in [
		Vector3(0, 0, 0), Vector3(-2.6, -0.6, 4), Vector3(5, 0, -7), Vector3(-6, 0, -12)
	]:
		_scene.kit.add(Kit.Shape.BOX, at + Vector3.UP * 1.4, Vector3(0.18, 2.8, 0.18), Color.SIENNA)
		_cloud(45, leaves, _puff.bind(at + Vector3.UP * 3, Vector3(1.2, 0.9, 0.9), 1.1))
	_shoot(Vector3(0.5, 2, 8), Vector3(0.5, 2.6, 0), 16)


## Not for tuning.
func _fountain() -> void:
	_blocks(1.0)
	var spray: Material = _material(Paints.spot(), Color(0.85, 0.93, 1, 0.7), MIXED)
	_cloud(500, spray, _puff.bind(Vector3(0, 1.6, 14), Vector3(0.9, 1.5, 0.9), 0.12))
	var mist: Material = _material(Paints.puff(1.0), Color(1, 1, 1, 0.3), MIXED)
	_cloud(10, mist, _puff.bind(Vector3(0, 0.6, 14), Vector3(1.2, 0.3, 1), 1.6))
	var snow: Material = _material(Paints.spot(), Color.WHITE, MIXED)
	_cloud(260, snow, _puff.bind(Vector3(0, 2, 12), Vector3(4, 2, 6), 0.05))
	_shoot(Vector3(1, 2, 21), Vector3(0, 1.5, 14), 15)


## Not for tuning.
func _spells() -> void:
	_blocks(0.5)
	_scene.sky = Color(0.25, 0.15, 0.3)
	for at: Vector3 in [Vector3(0, 0, 14), Vector3(-1.6, 0, 17.5), Vector3(1.8, 0, 7)]:
		_sprite(at, 1.7, Paints.person(_paint(), _paint())).modulate.a = 0.75
		var shield: Material = _material(Paints.pane(), Color(_paint(), 0.6), ADDED)
		_sheet(
			Transform3D(Basis(Vector3.UP, 0.5), at + Vector3(0.9, 1, 0.4)),
			Vector2(1.2, 1.8),
			shield
		)
		var glow: Material = _material(Paints.puff(3.0), _paint(), ADDED)
		_cloud(5, glow, _puff.bind(at + Vector3(-0.6, 2, 0), Vector3.ONE * 0.2, 0.7))
	_shoot(Vector3(0.4, 1.7, 21), Vector3(0, 1.3, 14), 16)
