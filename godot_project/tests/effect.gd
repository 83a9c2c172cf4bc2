extends "suite.gd"
## TiltShiftEffect, and the switches that act on every camera.

const EDGE = Vector2i(96, 40)
const BLURRED = {blur_size = 0.05, focal_point = Vector3(0, 0, -10), far_transition = 10}


func _ready():
	camera = add(Camera3D.new(), {fov = 50})
	wall(30, Props.stripes())


func _radius():
	return (await shoot()).radius_at(EDGE)


func _members(title):
	var lists = [
		ClassDB.class_get_property_list(title, true),
		ClassDB.class_get_signal_list(title, true),
		ClassDB.class_get_method_list(title, true).map(func(it): return [it.name, it.args]),
		ClassDB.class_get_integer_constant_list(title, true),
	]
	return str(lists).replace(title, "")


func test_it_has_the_cameras_members():
	holds("the same", _members("TiltShiftEffect") == _members("TiltShiftCamera"))
	holds("among them", "pull_focus" in _members("TiltShiftEffect"))


func test_it_draws_what_the_camera_does_and_leaves_no_trace():
	var plain = await shoot()
	for method in [0, TiltShiftCamera.BLUR_METHOD_QUAD, TiltShiftCamera.BLUR_METHOD_LAYERS]:
		var settings = BLURRED.merged({blur_method = method, layers_first_distance = 16})
		var own = add(TiltShiftCamera.new(), settings.merged({fov = 50, current = true}))
		await frames(2)
		var expected = await shoot()
		own.free()
		between("the camera's blur", expected.difference(plain), 30, 255)
		for parent in [camera, view]:
			var effect = add(TiltShiftEffect.new(), settings, add(Node.new(), {}, parent))
			await frames(2)
			near("method %d" % method, (await shoot()).difference(expected), 0, 0)
			effect.free()
			near("once it is gone", (await shoot()).difference(plain), 0, 0)


func test_it_follows_the_current_camera_unless_that_has_a_blur(method):
	var settings = BLURRED.merged({blur_method = method})
	var effect = add(TiltShiftEffect.new(), settings)
	var second = add(Camera3D.new(), {fov = 50})
	var own = add(TiltShiftCamera.new(), settings.merged({fov = 50, blur_size = 0.02}, true))
	var with_child = add(Camera3D.new(), {fov = 50})
	add(TiltShiftEffect.new(), settings.merged({blur_size = 0.03}, true), with_child)
	var without = add(TiltShiftCamera.new(), {fov = 50, effect_enabled = false})
	for step in [
		[camera, 9], [second, 9], [own, 3.6], [camera, 9], [with_child, 5.4], [without, 0]
	]:
		step[0].make_current()
		near("the first frame", await _radius(), step[1], 0.7)
		near(
			"its own answer",
			effect.get_blur_at(Vector3.FORWARD * 30),
			0.05 * int(step[1] == 9),
			1e-6
		)
	for node in [own, with_child, without, second]:
		node.make_current()
		await frames(1)
		node.free()
	near("after the current one was freed", await _radius(), 9, 0.7)
	camera.free()
	await frames(2)
	near("with no camera", effect.get_blur_at(Vector3.ONE), 0, 0)


func test_autofocus_starts_afresh_with_each_camera(method):
	card(Rect2(140, 70, 40, 40), 5, Color.RED)
	var effect = add(TiltShiftEffect.new(), {blur_method = method, blur_size = 0.05})
	await let_autofocus_look()
	near("before the cut", await _radius(), 9, 0.7)
	effect.reparent(add(Node.new()))
	near("reparented", await _radius(), 9, 0.7)
	add(Camera3D.new(), {position = Vector3.FORWARD * 5.5, current = true})
	for frame in 20:
		near("frame %d" % frame, await _radius(), 0, 0.01)
	near("the focus", effect.focal_point.z, -30, 0.1)


func test_a_second_effect_waits_its_turn(method):
	var first = add(TiltShiftEffect.new(), BLURRED.merged({blur_method = method}), camera)
	add(TiltShiftEffect.new(), BLURRED.merged({blur_size = 0.02}, true), camera)
	for step in [[true, 9], [false, 3.6], [true, 9]]:
		first.effect_enabled = step[0]
		near("with the first at %s" % step[0], await _radius(), step[1], 0.7)


func test_the_switches_act_on_every_camera(method):
	var plain = await shoot()
	var effect = add(
		TiltShiftEffect.new(),
		BLURRED.merged({blur_method = method, blur_quality = 0, blur_size = 0.1}, true)
	)
	var low = await shoot()
	effect.blur_quality = TiltShiftEffect.BLUR_QUALITY_HIGH
	var high = await shoot()
	between("the qualities differ", high.difference(low), 1, 255)

	TiltShiftCamera.set_quality_limit(TiltShiftCamera.BLUR_QUALITY_LOW)
	near("limited", (await shoot()).difference(low), 0, 0)
	near("the node's own stays", effect.blur_quality, TiltShiftEffect.BLUR_QUALITY_HIGH, 0)
	expect("quality_limit cannot be 7")
	TiltShiftCamera.set_quality_limit(7)
	near("the limit", TiltShiftEffect.get_quality_limit(), TiltShiftCamera.BLUR_QUALITY_LOW, 0)
	TiltShiftCamera.set_quality_limit(TiltShiftCamera.BLUR_QUALITY_HIGH)

	TiltShiftCamera.set_blur_allowed(false)
	ProjectSettings.set_setting("tests/unrelated", method)
	await frames(2)
	holds("it stays off", not TiltShiftCamera.is_blur_allowed())
	near("off", (await shoot()).difference(plain), 0, 0)
	TiltShiftCamera.set_blur_allowed(true)
	near("on again", (await shoot()).difference(high), 0, 0)

	for step in [["enabled", false, plain], ["quality_limit", 0, low]]:
		for tag in ["." + OS.get_name().to_lower(), ""]:
			var setting = "diorama/blur/" + step[0] + tag
			var before = ProjectSettings.get_setting(setting)
			ProjectSettings.set_setting(setting, step[1])
			await frames(2)
			near(setting, (await shoot()).difference(step[2]), 0, 0)
			ProjectSettings.set_setting(setting, before)
			await frames(2)
			near(setting + " undone", (await shoot()).difference(high), 0, 0)
