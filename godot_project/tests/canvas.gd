extends "suite.gd"
## The CANVAS method draws the scene in a viewport of its own, and the game must not notice.

const CANVAS = TiltShiftCamera.BLUR_METHOD_CANVAS


func _bar(parent, left):
	return add(ColorRect.new(), {position = Vector2(left, 0), size = Vector2(60, 180)}, parent)


func _check_like_plain(what, from = view):
	await frames(2)
	var picture = await shoot(from)
	camera.effect_enabled = false
	near(what, picture.difference(await shoot(from)), 0, 1)
	camera.effect_enabled = true


func test_2d_stays_sharp():
	camera = add_tilt_shift(CANVAS)
	wall(30, Color.BLACK)
	var layers = [view] + [-128, 1].map(func(at): return add(CanvasLayer.new(), {layer = at}))
	for at in layers.size():
		_bar(layers[at], 30 + 100 * at)
	var picture = await shoot()
	for at in layers.size():
		near("layer %d" % at, picture.radius_at(Vector2i(30 + 100 * at, 90), 16), 0, 0.1)


func test_canvas_background_blurs():
	Props.make(
		environment, {background_mode = Environment.BG_CANVAS, background_canvas_max_layer = -1}
	)
	camera = add_tilt_shift(CANVAS)
	var behind = add(CanvasLayer.new(), {layer = -1, offset = Vector2(20, 0)})
	add(ColorRect.new(), {color = Color.BLACK, position = Vector2(-20, 0), size = SIZE}, behind)
	_bar(behind, 30)
	_bar(view, 200)
	card(Rect2(70, 0, 60, 20), 10, Color.RED)
	var picture = await shoot()
	near("the background", picture.radius_at(Vector2i(50, 90)), 9, 1)
	near("what is before it", picture.light(90, 10).g, 0, 0.01)
	near("the layer above", picture.radius_at(Vector2i(200, 90)), 0, 0.1)
	behind.free()
	near("the layer above, alone", (await shoot()).light(230, 90).g, 1, 0.01)


func test_sharp_pixels_are_a_plain_cameras():
	camera = add_tilt_shift(CANVAS, {near_range = 100, far_range = 100})
	Props.make(environment, {tonemap_mode = Environment.TONE_MAPPER_FILMIC, tonemap_white = 4})
	var lit = Props.make(StandardMaterial3D.new(), {albedo_color = Color(0.5, 0.4, 0.3)})
	wall(14, lit)
	add(
		MeshInstance3D.new(),
		{mesh = Props.box(Vector3.ONE * 2, lit), position = Vector3(0, 0, -10)}
	)
	add(
		DirectionalLight3D.new(),
		{rotation = Vector3(-0.4, 0.5, 0), shadow_enabled = true, light_energy = 0.3}
	)
	add(OmniLight3D.new(), {position = Vector3(-2, 1, -7), omni_range = 12, shadow_enabled = true})
	await _check_like_plain("with shadows")
	for setting in [
		{msaa_3d = Viewport.MSAA_4X},
		{positional_shadow_atlas_size = 256},
		{debug_draw = Viewport.DEBUG_DRAW_UNSHADED},
		{disable_3d = true},
		{disable_3d = false, canvas_transform = Transform2D(1, Vector2(900, 50))},
	]:
		Props.make(view, setting)
		await _check_like_plain(str(setting))


func test_many_added_lights_leave_the_blur():
	camera = add_tilt_shift(CANVAS)
	var striped = wall(30, Props.stripes())
	var faint = Props.unlit(Color.BLACK, {blend_mode = BaseMaterial3D.BLEND_MODE_ADD})
	for layer in 50:
		wall(20, faint)
	check_radius("under 50 layers", await shoot(), Vector2i(160, 90), striped.position)


func test_a_stretched_window():
	var window = get_window()
	var before = {
		size = window.size,
		content_scale_size = window.content_scale_size,
		content_scale_mode = window.content_scale_mode
	}
	window.size = SIZE
	window.content_scale_size = SIZE / 2
	window.content_scale_mode = Window.CONTENT_SCALE_MODE_CANVAS_ITEMS
	await frames(3)
	camera = add_tilt_shift(CANVAS, {environment = environment}, self)
	add(
		MeshInstance3D.new(),
		{mesh = Props.box(Vector3(300, 300, 1), Props.stripes()), position = Vector3(0, 0, -30)},
		self
	)
	var picture = await shoot(window)
	var middle = picture.image.get_size() / 2
	check_radius("the blur", picture, middle, Vector3(0, 0, -30))
	Props.make(window, before)


func test_a_screen_in_the_scene_is_not_late():
	camera = add_tilt_shift(CANVAS)
	await frames(1)
	var screen = add(SubViewport.new(), {size = Vector2i(8, 8), disable_3d = true})
	var shown = _bar(screen, 0)
	wall(10, Props.unlit(Color.WHITE, {albedo_texture = screen.get_texture()}))
	await frames(2)
	for level in [0, 1, 0]:
		shown.color = Color(level, level, level)
		near("its picture", (await shoot()).light(160, 90).g, level, 0.02)


func test_picking_and_audio_keep_their_camera():
	view.audio_listener_enable_3d = true
	camera = add_tilt_shift(CANVAS)
	var notifier = add(VisibleOnScreenNotifier3D.new(), {position = Vector3(0, 0, -10)})
	await frames(3)
	holds("the camera", view.get_camera_3d() == camera and not view.disable_3d)
	holds("what is on screen", notifier.is_on_screen())
	near("a ray", camera.project_ray_normal(SIZE / 2).z, -1, 1e-4)
