extends "suite.gd"
## The blur is as wide as the camera says, wherever the plane is.

const MIDDLE = Vector2i(160, 90)


func _check_wall(what, depth, pixel = MIDDLE):
	var striped = wall(depth, Props.stripes())
	var picture = await shoot()
	striped.free()
	var point = camera.project_position(Vector2(pixel) + Vector2(0, 0.5), depth)
	return check_radius("%s at %s m" % [what, depth], picture, pixel, point)


## Checks the edge of the stripes nearest to where [param point] is seen, and returns the radius.
func _check_point(what, picture, point):
	var seen = camera.unproject_position(point)
	return check_radius(what, picture, Vector2i(snappedi(seen.x - 32, 64) + 32, seen.y), point)


func test_band(method):
	camera = add_tilt_shift(method, {near_amount = 0.5, blur_size = 0.1})
	for step in [[3, 9], [7, 4.5], [9.5, 0], [10.9, 0], [12, 1.8], [13, 3.6], [16, 9], [40, 18]]:
		near("the prediction", await _check_wall("band", step[0]), step[1], 0.01)
	holds("near is negative", camera.get_blur_at(Vector3(0, 0, -3)) < 0)
	camera.far_transition = 0
	near("a hard cut", await _check_wall("hard cut", 11.05), 18, 0.01)


func test_lens(method):
	camera = add_tilt_shift(method, {blur_model = TiltShiftCamera.BLUR_MODEL_LENS, lens_f_stop = 2})
	camera.blur_size = 0.1
	var tangent = tan(deg_to_rad(25))
	var diameter = 0.012 / tangent / 2 * 87
	for depth in [4.0, 10.0, 20.0, 200.0]:
		var radius = diameter / 2 * absf(0.1 - 1 / depth) / (2 * tangent) * SIZE.y
		near("the thin lens", await _check_wall("lens", depth), radius, 0.01)
	Props.make(camera, {plane_tilt = 1.0, plane_swing = -0.5})
	for pixel in [Vector2i(96, 30), Vector2i(224, 150)]:
		await _check_wall("tilted lens", 12, pixel)


func test_screen(method):
	camera = add_tilt_shift(method, {blur_model = TiltShiftCamera.BLUR_MODEL_SCREEN})
	near("the strip", await _check_wall("screen", 50), 0, 0)
	near("the top", await _check_wall("screen", 10, Vector2i(160, 15)), 9, 0.01)
	camera.screen_angle = PI / 4
	near("up the turned strip", await _check_wall("turned", 3, Vector2i(224, 26)), 0, 0)


func test_tower_is_sharp_from_foot_to_roof(method):
	camera = add_tilt_shift(
		method, {focal_point = Vector3(0, 10, 0), position = Vector3(0, 30, 25)}
	)
	camera.look_at(camera.focal_point)
	add(
		MeshInstance3D.new(),
		{mesh = Props.box(Vector3(40, 40, 1), Props.stripes()), position = Vector3(0, 5, -0.5)}
	)
	for bias in [1, 0]:
		camera.vertical_bias = bias
		var picture = await shoot()
		for height in [-2, 19]:
			var radius = _check_point(
				"bias %d, %d m up" % [bias, height], picture, Vector3(0, height, 0)
			)
			between("the prediction", radius, 3 * bias, 9.01 * bias)


func test_top_down_blurs_by_height(method):
	camera = add_tilt_shift(method, {focal_point = Vector3.ZERO, position = Vector3(0, 30, 0)})
	camera.rotation.x = -PI / 2
	for step in [[0, 0], [4, 6.75], [-6, 4.5]]:
		near(
			"the prediction",
			await _check_wall("top-down", 30 - step[0], Vector2i(96, 40)),
			step[1],
			0.01
		)


func test_canyon_walls_blur_at_the_sides(method):
	camera = add_tilt_shift(method, {focal_point = Vector3(0, 0, -20), near_transition = 14})
	for side in [-4.5, 4.5]:
		add(
			MeshInstance3D.new(),
			{mesh = Props.box(Vector3(1, 60, 60), Props.stripes()), position = Vector3.RIGHT * side}
		)
	wall(20, Props.stripes())
	var picture = await shoot()
	near("the middle", check_radius("middle", picture, MIDDLE, camera.focal_point), 0, 0)
	for x in [32, 288]:
		var ray = camera.project_ray_normal(Vector2(x, 90))
		between(
			"a side", check_radius("side", picture, Vector2i(x, 90), ray * 4 / absf(ray.x)), 7, 9
		)


func test_same_share_at_any_size_scale_and_quality(method):
	camera = add_tilt_shift(method, {blur_size = 0.03})
	wall(40, Props.stripes())
	for step in [[360, 1.0, 0], [360, 1.0, 1], [360, 1.0, 2], [360, 0.5, 1], [1080, 1.0, 1]]:
		Props.make(view, {size = SIZE * step[0] / 180, scaling_3d_scale = step[1]})
		camera.blur_quality = step[2]
		var radius = (await shoot()).radius_at(view.size / 2, view.size.y / 10)
		near("the share at %s" % [step], radius / view.size.y, 0.03, 0.002)


func test_projections(method):
	for lens in [
		{projection = Camera3D.PROJECTION_ORTHOGONAL, size = 9, far = 100},
		{
			projection = Camera3D.PROJECTION_ORTHOGONAL,
			size = 9,
			far = 100,
			blur_model = 1,
			lens_f_stop = 0.3
		},
		{
			projection = Camera3D.PROJECTION_FRUSTUM,
			size = 0.05,
			frustum_offset = Vector2(0.01, 0.01)
		},
		{keep_aspect = Camera3D.KEEP_WIDTH, fov = 80, h_offset = 2, v_offset = -1},
	]:
		camera = add_tilt_shift(method, lens.merged({plane_tilt = 0.6, plane_swing = 0.4}))
		var striped = add(
			MeshInstance3D.new(), {mesh = Props.box(Vector3(99, 99, 0.01), Props.stripes())}
		)
		var plane = camera.get_focal_plane()
		for behind in [0, 6]:
			striped.transform = Props.parallel_to(plane, behind)
			var radius = check_radius(str(lens), await shoot(), Vector2i(96, 50), striped.position)
			between("the prediction", radius, behind / 3.0, behind * 1.5 + 1e-3)
		striped.free()
		camera.free()


func test_ground_plane_gives_the_sky_the_far_amount(method):
	camera = add_tilt_shift(method, {plane_alignment = TiltShiftCamera.PLANE_ALIGNMENT_GROUND})
	Props.make(camera, {focal_point = Vector3(0, -2, -10), far_amount = 0.25})
	camera.debug_view = TiltShiftCamera.DEBUG_VIEW_BLUR_SIZE
	card(Rect2(0, 0, 100, 80), 30, Color.BLACK)
	var picture = await shoot()
	near("a tower", picture.light(50, 20).g, 1, 0.02)
	near("the sky", picture.light(200, 20).g, 0.25, 0.02)


func test_focus_view_tints_each_side(method):
	camera = add_tilt_shift(method, {debug_view = TiltShiftCamera.DEBUG_VIEW_FOCUS})
	for side in 3:
		card(Rect2(side * 100, 0, 100, 180), [3, 10, 30][side], Color.BLACK)
	var picture = await shoot()
	for side in 3:
		var color = picture.light(side * 100 + 50, 90)
		near("the strongest channel", Vector3(color.r, color.g, color.b).max_axis_index(), side, 0)


func test_off_is_a_plain_camera(method):
	camera = add(Camera3D.new(), {fov = 50})
	wall(40, Props.stripes())
	await frames(4)
	var plain = await shoot()
	var memory = Performance.get_monitor(Performance.RENDER_VIDEO_MEM_USED)
	camera = add_tilt_shift(method, {current = true, effect_enabled = false})
	near("off from the start", (await shoot()).difference(plain), 0, 0)
	near("memory", Performance.get_monitor(Performance.RENDER_VIDEO_MEM_USED), memory, 0)
	camera.effect_enabled = true
	between("on", (await shoot()).difference(plain), 100, 255)
	camera.effect_enabled = false
	near("off again", (await shoot()).difference(plain), 0, 0)


func test_method_falls_back_with_one_warning():
	camera = add_tilt_shift(TiltShiftCamera.BLUR_METHOD_AUTO)
	var best = (
		TiltShiftCamera.BLUR_METHOD_CANVAS if on_gl else TiltShiftCamera.BLUR_METHOD_COMPOSITOR
	)
	near("the best method", camera.get_active_method(), best, 0)
	if on_gl:
		expect("has no compositor")
	camera.blur_method = TiltShiftCamera.BLUR_METHOD_COMPOSITOR
	await _check_wall("asked for the compositor", 30)
	near("the active method", camera.get_active_method(), best, 0)
