extends "suite.gd"
## The driver refuses the pass or the format that DIORAMA_FAULT names.

const EDGE = Vector2i(96, 40)


func test_the_next_method_takes_over_with_one_warning():
	# There alpha is blurred before colour is, and must not be left so when colour is refused.
	var is_transparent = renderer == "mobile"
	Props.make(view, {transparent_bg = is_transparent, use_hdr_2d = is_transparent})
	var automatic = {focus_mode = TiltShiftCamera.FOCUS_MODE_AUTO, effect_enabled = false}
	camera = add_tilt_shift(TiltShiftCamera.BLUR_METHOD_AUTO, automatic)
	var other = add_tilt_shift(camera.get_active_method(), automatic, add_view())
	camera.focal_point = Vector3.FORWARD * 14
	card(Rect2(0, 0, 250, 180), 40, Props.stripes())
	card(Rect2(150, 80, 20, 20), 14, Color.RED)
	add(Sprite3D.new(), {texture = Props.checker_texture(), position = Vector3(0, -3, -14)})
	var plain = await shoot()

	expect("this graphics driver refuses")
	camera.effect_enabled = true
	other.effect_enabled = true
	var refused = await shoot()
	if on_gl:
		near("the refused frame against a plain one", refused.difference(plain), 0, 1)
		# The refusal is heard of at the end of this one.
		await shoot()
	elif not "depth grid" in OS.get_environment("DIORAMA_FAULT"):
		holds(
			"the refused frame is a plain one", refused.image.get_data() == plain.image.get_data()
		)
	near("the next frame's radius", (await shoot()).radius_at(EDGE), 9, 1)
	await let_autofocus_look()
	for each in [camera, other]:
		near("the method", each.get_active_method(), TiltShiftCamera.BLUR_METHOD_QUAD, 0)
		near("the focus", each.get_current_focal_point().z, -14, 0.1)
		near("the radius", (await shoot(each.get_viewport())).radius_at(EDGE), 9, 1)
