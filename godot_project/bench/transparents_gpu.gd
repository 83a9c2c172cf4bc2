extends "blur.gd"
## The GPU time of blurring transparent things by their own depth, over the town. With a
## blur_size of 0, only what comes before the blur itself runs.

const Paints := preload("lens/paints.gd")


func run(_arguments: PackedStringArray) -> void:
	for height: int in [540] if in_software() else [1080, 2160]:
		note("GPU ms added", "%dp" % height)
		var view: SubViewport = add_view(Vector2i(roundi(height * 16.0 / 9.0), height))
		var scene: LensScene = LensScenes.new().build("town")
		view.add_child(scene)
		await _measure_in(view, scene, _band_camera(scene))
		view.free()
	print_notes()


func _measure_in(view: SubViewport, scene: LensScene, camera: TiltShiftCamera) -> void:
	var pane: Node3D = _pane(camera, scene.focus_distance() * 0.55)
	camera.effect_enabled = false
	pane.position.z *= -1
	var empty: float = await _least_ms(view)
	camera.effect_enabled = true
	note("medium, a pane out of sight", await _least_ms(view) - empty)
	pane.position.z *= -1
	camera.effect_enabled = false
	var plain: float = await _least_ms(view)
	note("drawing the pane, over a quarter", plain - empty)
	camera.effect_enabled = true
	note("medium, all that it adds", await _least_ms(view) - plain)
	camera.blur_size = 0.0
	note("of that, twins, keys and depth", await _least_ms(view) - plain)
	camera.effect_enabled = false
	var focus: float = scene.focus_distance()
	camera.attributes = BuiltInBlur.attributes(
		"hexagon_low",
		RADIUS * view.size.y,
		focus * (1 - RANGE),
		focus * (1 + RANGE),
		focus * TRANSITION
	)
	note("built-in hexagon_low", await _least_ms(view) - plain)


func _least_ms(view: SubViewport) -> float:
	await settle_pipelines()
	return minf(await gpu_ms(view), minf(await gpu_ms(view), await gpu_ms(view)))


## It covers the middle quarter of the picture.
func _pane(camera: Camera3D, distance: float) -> Node3D:
	var pane: Sprite3D = Sprite3D.new()
	pane.texture = Paints.pane()
	var height: float = distance * tan(deg_to_rad(camera.fov) / 2)
	pane.pixel_size = height / pane.texture.get_height()
	pane.scale.x = 16.0 / 9.0 * pane.texture.get_height() / pane.texture.get_width()
	pane.position.z = -distance
	camera.add_child(pane)
	return pane
