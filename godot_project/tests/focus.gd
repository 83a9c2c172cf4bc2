extends "suite.gd"
## Where the focus goes, and when.

const MIDDLE = Vector2i(160, 90)


class Mover:
	extends Node
	var step
	var in_physics

	func _process(_delta):
		if not in_physics:
			step.call()

	func _physics_process(_delta):
		if in_physics:
			step.call()


func test_a_new_camera_focuses_on_what_it_sees(method):
	camera = add(TiltShiftCamera.new(), {blur_method = method, focus_smoothing = 100})
	card(Rect2(120, 50, 80, 80), 37, Props.stripes())
	wall(200, Color.BLACK)
	await let_autofocus_look()
	near("the focus", focus_depth(), 37, 0.1)
	near("the property", camera.focal_point.z, -37, 0.1)
	near("the radius", (await shoot()).radius_at(MIDDLE), 0, 0.01)


func test_autofocus_holds_over_sky_and_wires(method):
	for lens in [{}, {projection = Camera3D.PROJECTION_ORTHOGONAL, size = 9, far = 100}]:
		camera = add_tilt_shift(method, lens.merged({focus_mode = TiltShiftCamera.FOCUS_MODE_AUTO}))
		camera.focus_screen_position = Vector2(0.25, 0.2)
		view.msaa_3d = Viewport.MSAA_4X if lens else Viewport.MSAA_DISABLED
		var subject = card(Rect2(60, 16, 40, 40), 22, Color.WHITE)
		await let_autofocus_look()
		near("the subject", camera.get_current_focal_point().distance_to(subject.position), 0, 0.1)
		subject.free()
		await let_autofocus_look()
		near("over sky", focus_depth(), 22, 0.1)
		var things = [wall(40, Color.WHITE), card(Rect2(80, 0, 1, 180), 3, Color.RED)]
		await let_autofocus_look()
		near("behind a wire", focus_depth(), 40, 0.2)
		for thing in things + [camera]:
			thing.free()


func test_distance_rides_with_the_camera():
	camera = add_tilt_shift(
		0,
		{focus_mode = TiltShiftCamera.FOCUS_MODE_DISTANCE, focus_distance = 7, focus_smoothing = 5}
	)
	await frames(2)
	Props.make(camera, {position = Vector3(3, 4, 5), rotation = Vector3(0, PI / 2, 0)})
	await frames(2)
	near("the focus", camera.get_current_focal_point().distance_to(Vector3(-4, 4, 5)), 0, 1e-3)
	camera.focal_point = Vector3.ONE
	near(
		"assigning the point selects its mode",
		camera.focus_mode,
		TiltShiftCamera.FOCUS_MODE_POINT,
		0
	)


func test_smoothing_snapping_and_settling():
	camera = add_tilt_shift(0, {focus_smoothing = 0.1, focus_offset = Vector3(0, 0, -1)})
	var settled = []
	camera.focus_settled.connect(func(): settled.append(camera.get_current_focal_point()))
	await frames(2)
	near("the first frame snaps", focus_depth(), 10, 0)
	var target = add(Node3D.new(), {position = Vector3(0, 0, -19)})
	camera.focus_on(target)
	await frames(6)
	near("after one time constant", focus_depth(), 20 - 10 / exp(1), 0.01)
	near("the goal", camera.focal_point.z, -20, 0)
	near("signals on the way", settled.size(), 0, 0)
	await frames(50)
	near("signals at rest", settled.size(), 1, 0)
	camera.focus_targets.append(add(Node3D.new(), {position = Vector3(0, 0, -39)}))
	camera.snap_focus()
	near("the mean, at once", focus_depth(), 30, 0)


func test_targets_stay_sharp(method):
	camera = add_tilt_shift(method, {near_range = 0.1, far_range = 0.1})
	var cards = [
		card(Rect2(0, 100, 64, 80), 5, Props.stripes()),
		card(Rect2(256, 100, 64, 80), 20, Props.stripes())
	]
	camera.focus_targets = cards
	for keeps in [false, true]:
		camera.focus_keep_targets_sharp = keeps
		var picture = await shoot()
		for x in [32, 288]:
			between(
				"keeping %s" % keeps,
				picture.radius_at(Vector2i(x, 140), 16),
				-0.01 if keeps else 5.0,
				0.01 if keeps else 10.0
			)


func test_planes():
	camera = add_tilt_shift(
		0, {focus_keep_targets_sharp = false, focal_point = Vector3(10, -10, -10)}
	)
	for step in [
		[0, Vector3.FORWARD],
		[1, Vector3(1, -1, -1).normalized()],
		[2, Vector3.DOWN],
		[3, Vector3.FORWARD]
	]:
		camera.plane_alignment = step[0]
		near(
			"alignment %d" % step[0], camera.get_focal_plane().normal.distance_to(step[1]), 0, 1e-4
		)
		near(
			"the focal point is on it",
			camera.get_focal_plane().distance_to(camera.focal_point),
			0,
			1e-4
		)
	camera.blur_model = TiltShiftCamera.BLUR_MODEL_LENS
	for at in [Vector3(-2, -1, -5), Vector3(6, 1, -30), Vector3(2, 0, -17.5), Vector3(-3, 4, -12)]:
		camera.focus_targets.append(add(Node3D.new(), {position = at}))
		for target in camera.focus_targets:
			near(
				"one of %d targets" % camera.focus_targets.size(),
				camera.get_blur_at(target.position),
				0,
				1e-5
			)


func test_degenerate_planes_are_defined():
	camera = add_tilt_shift(0, {focal_point = Vector3(0, 0, 5)})
	near("behind the camera", camera.get_focal_plane().d, camera.near, 1e-5)
	Props.make(
		camera,
		{
			position = Vector3.UP * 9,
			rotation = Vector3(-PI / 2, 0, 0),
			focal_point = Vector3.ZERO,
			vertical_bias = 0
		}
	)
	near(
		"upright, from above", camera.get_focal_plane().normal.distance_to(Vector3.FORWARD), 0, 1e-3
	)


func test_sharp_on_every_frame_of_interpolated_motion(method):
	Engine.physics_ticks_per_second = 10
	get_tree().physics_interpolation = true
	var thin = {near_range = 0.02, far_range = 0.02, near_transition = 0, far_transition = 0}
	camera = add_tilt_shift(method, thin.merged({focus_keep_targets_sharp = false}))
	camera.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	var target = wall(10, Props.stripes())
	camera.focus_on(target)
	add(Mover.new(), {in_physics = true, step = func(): target.position.z -= 1})
	add(Mover.new(), {process_priority = 300, step = func(): camera.position.z += 0.1})
	for frame in 20:
		near("frame %d" % frame, (await shoot()).radius_at(MIDDLE), 0, 0.01)
	between("how far the target went", target.position.z, -14, -12)
	get_tree().physics_interpolation = false
	Engine.physics_ticks_per_second = 60


func test_tweening_compiles_and_allocates_nothing(method):
	camera = add_tilt_shift(method, {focus_mode = TiltShiftCamera.FOCUS_MODE_DISTANCE})
	wall(30, Props.stripes())
	await frames(6)
	var counters = [
		Performance.RENDER_VIDEO_MEM_USED,
		Performance.PIPELINE_COMPILATIONS_DRAW,
		Performance.PIPELINE_COMPILATIONS_SURFACE
	]
	var before = counters.map(Performance.get_monitor)
	var cached = DirAccess.get_files_at("user://shader_cache/diorama") if method == 1 else null
	var tween = create_tween().set_parallel()
	for property in ClassDB.class_get_property_list("TiltShiftCamera", true):
		if property.type == TYPE_FLOAT:
			tween.tween_property(camera, property.name, camera.get(property.name) * 0.5 + 0.04, 0.1)
	await tween.finished
	await frames(2)
	near("a tweened value", camera.bokeh_softness, 0.04, 1e-6)
	holds("the counters %s" % [before], counters.map(Performance.get_monitor) == before)
	holds(
		"no new pass",
		cached == null or DirAccess.get_files_at("user://shader_cache/diorama") == cached
	)


func test_snapping_after_a_cut_goes_to_the_new_depth(method):
	camera = add(TiltShiftCamera.new(), {blur_method = method, focus_smoothing = 100})
	wall(30, Color.WHITE)
	await let_autofocus_look()
	camera.position.z = -22
	camera.snap_focus()
	await let_autofocus_look()
	near("the focus", focus_depth(), 8, 0.1)
