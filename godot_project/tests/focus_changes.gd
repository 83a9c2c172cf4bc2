extends "suite.gd"
## The focus as its subject changes: pulls, animations, and what autofocus passes over.

const MIDDLE = Vector2i(160, 90)


func _actor(depth, title = "Actor"):
	return add(Node3D.new(), {name = title, position = Vector3.FORWARD * depth})


func _count_settling():
	var signals = []
	camera.focus_settled.connect(func(): signals.append(Engine.get_process_frames()))
	return signals


func _play(property, keys, mode):
	var animation = Props.make(Animation.new(), {length = 1})
	animation.track_set_path(animation.add_track(Animation.TYPE_VALUE), ".:" + property)
	animation.value_track_set_update_mode(0, mode)
	for time in keys:
		animation.track_insert_key(0, time, keys[time])
	var player = add(AnimationPlayer.new(), {}, camera)
	player.add_animation_library("", AnimationLibrary.new())
	player.get_animation_library("").add_animation("keyed", animation)
	player.play("keyed")
	return player


func test_with_nothing_at_its_point_what_is_drawn_is_sharp(method):
	camera = add(TiltShiftCamera.new(), {blur_method = method, blur_size = 0.05})
	var house = card(Rect2(200, 20, 100, 60), 32, Props.stripes())
	card(Rect2(0, 150, 64, 30), 90, Props.stripes())
	for frame in 24:
		near("frame %d" % frame, (await shoot()).radius_at(Vector2i(224, 50), 16), 0, 0.01)
	near("the focus", focus_depth(), -house.position.z, 0.1)
	near("the distance", camera.get_blur_at(Vector3.FORWARD * 90), 0.05, 1e-6)


func test_a_change_of_target_is_even():
	var actors = [_actor(3), _actor(20)]
	for model in [TiltShiftCamera.BLUR_MODEL_BAND, TiltShiftCamera.BLUR_MODEL_LENS]:
		var lens = {blur_model = model, lens_miniature_scale = 8, focus_smoothing = 0.5}
		camera = add(TiltShiftCamera.new(), lens.merged({focus_targets = [actors[0]]}))
		await frames(2)
		var blurs = [camera.get_blur_at(actors[1].position)]
		camera.focus_on(actors[1])
		for frame in 150:
			await frames(1)
			blurs.append(camera.get_blur_at(actors[1].position))
			between("a frame's step", (blurs[-2] - blurs[-1]) / blurs[0], 0, 0.045)
		between("after one time constant", blurs[30] / blurs[0], 0.28, 0.38)
		between("in the end", blurs[-1] / blurs[0], 0, 0.01)
		camera.free()


func test_it_settles_on_an_actor_who_walks_and_keeps_him_sharp():
	camera = add_tilt_shift(0, {focus_smoothing = 0.15, focus_keep_targets_sharp = false})
	var signals = _count_settling()
	var actor = _actor(20)
	await frames(2)
	camera.focus_on(actor)
	for frame in 90:
		actor.position.z -= 0.2
		await frames(1)
	near("signals", signals.size(), 1, 0)
	near("the lag", focus_depth(), -actor.position.z, 0.01)


func test_targets_can_be_keyed():
	_actor(4, "First")
	_actor(30, "Second")
	camera = add_tilt_shift(0)
	var keys = {0.0: [^"../First"], 0.2: [^"../Second"]}
	var player = _play("focus_targets", keys, Animation.UPDATE_DISCRETE)
	await frames(3)
	near("the first key", focus_depth(), 4, 0)
	await frames(15)
	near("the second", focus_depth(), 30, 0)
	player.free()
	expect("finds no node at ../Third")
	for twice in 2:
		camera.set("focus_targets", [^"../Third", ^"../First"])
	near("the one that is there", focus_depth(), 4, 0)


func test_a_keyed_distance_is_followed():
	camera = add(TiltShiftCamera.new(), {focus_mode = TiltShiftCamera.FOCUS_MODE_DISTANCE})
	await frames(2)
	_play("focus_distance", {0.0: 10.0, 1.0: 40.0}, Animation.UPDATE_CONTINUOUS)
	await frames(4)
	for frame in 30:
		await frames(1)
		near("frame %d" % frame, focus_depth(), camera.focus_distance, 0.01)
	between("how far it went", camera.focus_distance, 25, 30)


func test_autofocus_sees_through_a_dithered_tree(method):
	camera = add(TiltShiftCamera.new(), {blur_method = method})
	wall(30, Color.WHITE)
	var tree = add(
		FadingFoliage.new(),
		{multimesh = Props.forest(Props.tree(), [Vector3(0, -10, -6)]), fade_start_distance = 50}
	)
	for step in [[1.0, 4], [0.6, 30], [0.4, 30], [1.0, 4]]:
		tree.fade_min_opacity = step[0]
		await let_autofocus_look()
		near("at an opacity of %s" % step[0], -camera.focal_point.z, step[1], 0.1)


func test_autofocus_keeps_within_its_distances(method):
	camera = add(TiltShiftCamera.new(), {blur_method = method, focus_smoothing = 0})
	card(Rect2(140, 70, 40, 40), 0.5, Color.RED)
	card(Rect2(0, 120, 320, 60), 12, Color.GREEN)
	wall(300, Color.WHITE)
	for step in [[0, 0, 0.5], [1, 0, 300], [1, 100, 12]]:
		Props.make(camera, {focus_min_distance = step[0], focus_max_distance = step[1]})
		await let_autofocus_look()
		near(str(step), focus_depth(), step[2], step[2] * 0.01)
	expect("autofocus finds nothing")
	camera.focus_min_distance = 200
	await let_autofocus_look()
	near("with nothing in range", camera.get_blur_at(Vector3.FORWARD * 300), 0, 0)


func test_the_built_in_blur_gets_one_warning():
	camera = add_tilt_shift(0, {attributes = CameraAttributesPractical.new()})
	await frames(2)
	if on_gl:
		near("the method", camera.get_active_method(), TiltShiftCamera.BLUR_METHOD_CANVAS, 0)
		return
	expect("own depth of field is on")
	for on in [true, false, true]:
		camera.attributes.dof_blur_far_enabled = on
		await frames(3)
	holds("it is left on", camera.attributes.dof_blur_far_enabled)


func test_pulls_take_their_time_and_their_curve():
	camera = add_tilt_shift(0, {focus_smoothing = 9})
	var signals = _count_settling()
	for step in [
		[[_actor(30), 0.5], 10, 30, (1 - cos(PI / 3)) / 2],
		[[Vector3.FORWARD * 6, 0.5, Tween.TRANS_LINEAR], 30, 6, 1 / 3.0],
		[[15, 0.5, Tween.TRANS_QUAD, Tween.EASE_IN], 6, 15, 1 / 9.0],
	]:
		signals.clear()
		camera.callv("pull_focus", step[0])
		await frames(10)
		near("a third of the time", focus_depth(), lerpf(step[1], step[2], step[3]), 0.01)
		await frames(19)
		near("signals on the way", signals.size(), 0, 0)
		await frames(3)
		near("the end", focus_depth(), step[2], 1e-4)
		near("signals", signals.size(), 1, 0)
	near("the mode", camera.focus_mode, TiltShiftCamera.FOCUS_MODE_DISTANCE, 0)
	for wrong in [["far", 1], [null, 1], [NAN, 1], [3, INF], [3, 1, 99]]:
		expect("pull_focus cannot")
		camera.callv("pull_focus", wrong)
		camera.callv("pull_focus", wrong)
		near("after %s" % [wrong], camera.focus_distance, 15, 0)
		camera.pull_focus(15, 0)


func test_a_cutscene_plays_with_the_blur_off():
	camera = add_tilt_shift(0, {effect_enabled = false, focus_smoothing = 0.1})
	await frames(2)
	var start = Engine.get_process_frames()
	camera.pull_focus(_actor(30), 0.25)
	await camera.focus_settled
	near("the pull's frames", Engine.get_process_frames() - start, 15, 1)
	await frames(2)
	camera.focus_on(_actor(5))
	await camera.focus_settled
	near("the focus", focus_depth(), 5, 0)
