extends "suite.gd"
## Every render path once. It runs in exported games, under the validation layer and with a render
## thread.

const FAR_AWAY = Vector3(10000, 0, -10000)


func _half_faded(what):
	near(what, (await shoot()).share_lit(Rect2i(150, 70, 20, 40)), 0.5, 0.05)


func _instantiate(path):
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()


func test_blur_far_from_the_origin_while_paused(method):
	camera = add_tilt_shift(
		method, {position = FAR_AWAY, focus_mode = TiltShiftCamera.FOCUS_MODE_AUTO}
	)
	var striped = wall(20, Props.stripes())
	card(Rect2(150, 80, 20, 20), 10, Color.RED)
	add(Label3D.new(), {text = "Hi", position = FAR_AWAY + Vector3(0, -3, -10)})
	get_tree().paused = true
	await let_autofocus_look()
	for step in [[0, 0, true], [1, Viewport.MSAA_4X, true], [2, Viewport.MSAA_4X, false]]:
		Props.make(camera, {blur_quality = step[0], blur_transparents = step[2]})
		view.msaa_3d = step[1]
		await frames(2)
		near(
			"the prediction",
			check_radius(str(step), await shoot(), Vector2i(96, 40), striped.position),
			8.1,
			0.1
		)
	# Compatibility keeps the old format for its multisampled buffer until MSAA is set again.
	view.msaa_3d = Viewport.MSAA_DISABLED
	Props.make(view, {transparent_bg = true, msaa_3d = Viewport.MSAA_4X})
	await frames(2)
	check_radius("transparent", await shoot(), Vector2i(96, 40), striped.position)
	get_tree().paused = false


func test_cameras_take_turns(method):
	var automatic = {focus_mode = TiltShiftCamera.FOCUS_MODE_AUTO}
	var cameras = [add_tilt_shift(method, automatic), add_tilt_shift(method, automatic)]
	camera = cameras[0]
	wall(30, Props.stripes())
	card(Rect2(140, 70, 40, 40), 10, Color.RED)
	for turn in 40:
		cameras[turn % 2].make_current()
		await frames(1 + turn % 3)
	await let_autofocus_look()
	near("the radius", (await shoot()).radius_at(Vector2i(96, 40)), 9, 1)


func test_layers():
	camera = add_tilt_shift(TiltShiftCamera.BLUR_METHOD_LAYERS, {layers_first_distance = 16})
	wall(25, Props.stripes())
	await frames(2)
	between("the radius", (await shoot()).radius_at(Vector2i(160, 90)), 1, 2.5)


func test_monitors_show_the_time():
	camera = add_tilt_shift(TiltShiftCamera.BLUR_METHOD_AUTO)
	add(FadingFoliage.new(), {multimesh = Props.forest(Props.tree()), fade_time = 1})
	var names = ["Cameras", "Foliage", "Foliage polling"] + ([] if on_gl else ["Blur commands"])
	var totals = {}
	# A browser's clock may tick only every 0.1 ms.
	for frame in 240:
		await frames(1)
		for title in names:
			totals[title] = (
				totals.get(title, 0) + Performance.get_custom_monitor("Diorama/%s (ms)" % title)
			)
		if frame > 2 and not totals.values().has(0.0):
			break
	for title in names:
		between(title, totals[title], 1e-6, 1e5)


func test_foliage_loaded_on_a_thread():
	if skips_unless(OS.has_feature("threads"), "this engine has no threads"):
		return
	var slim = {
		bounds_mode = 1,
		bounds_bottom_radius = 1,
		bounds_top_radius = 1,
		fade_start_distance = 1,
		fade_length = 4
	}
	var made = Props.make(
		FadingFoliage.new(), slim.merged({multimesh = Props.forest(Props.tree())})
	)
	var eye = Props.make(TiltShiftCamera.new(), {position = Vector3(0, 4, 4), blur_size = 0})
	made.add_child(eye)
	eye.owner = made
	var packed = PackedScene.new()
	packed.pack(made)
	made.free()
	ResourceSaver.save(packed, "user://threaded.tscn")
	# Not load_threaded_request, after which the engine sometimes leaks an object of its own.
	var thread = Thread.new()
	thread.start(_instantiate.bind("user://threaded.tscn"))
	while thread.is_alive():
		await frames(1)
	var foliage = add(thread.wait_to_finish())
	await frames(2)
	await _half_faded("stock materials")
	foliage.material_override = Props.make(
		ShaderMaterial.new(), {shader = load("res://tests/fixtures/wired_by_hand.gdshader")}
	)
	await frames(2)
	await _half_faded("the shipped include")
	foliage.fade_time = 0.01
	foliage.set_instance_hidden(0, true)
	await frames(2)
	near("hidden", (await shoot()).share_lit(), 0, 0)
