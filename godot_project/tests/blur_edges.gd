extends "suite.gd"
## Where depths meet, and what light does in the blur.

const EMITTER = """render_mode unshaded; uniform float light;
void fragment() { ALBEDO = vec3(light); }"""


func _emitter(light):
	var material = Props.shaded_by(EMITTER)
	material.set_shader_parameter("light", light)
	return material


func _unblurred():
	camera.effect_enabled = false
	var picture = await shoot()
	camera.effect_enabled = true
	return picture


func test_sharp_subject_has_no_halo(method):
	camera = add_tilt_shift(method)
	wall(30, Color(0.1, 0.3, 0.8))
	card(Rect2(101, 41, 70, 90), 10, Props.stripes())
	card(Rect2(231, 0, 1, 180), 10, Color.WHITE)
	card(Rect2(260, 0, 1, 180), 10, Color.WHITE)
	var plain = await _unblurred()
	for quality in 3:
		camera.blur_quality = quality
		var picture = await shoot()
		near(
			"the subject, quality %d" % quality,
			picture.difference(plain, Rect2i(101, 41, 70, 90)),
			0,
			0
		)
		between("anywhere, quality %d" % quality, picture.difference(plain), 0, 3)


func test_near_post_is_see_through_with_round_corners(method):
	camera = add_tilt_shift(method, {blur_size = 0.08})
	wall(10, Color.BLACK)
	card(Rect2(60, 60, 80, 200), 3, Color.WHITE)
	card(Rect2(230, -20, 4, 300), 3, Color.WHITE)
	var picture = await shoot()
	near("the edge", picture.radius_at(Vector2i(60, 130)), 14.4, 2)
	near("on the edge", picture.mean(Rect2i(59, 110, 2, 40)).g, 0.5, 0.07)
	near("on the corner", picture.mean(Rect2i(58, 58, 4, 4)).g, 0.25, 0.06)
	near("where a square blur would reach", picture.light(47, 47).g, 0, 0.005)
	near("the middle", picture.light(100, 130).g, 1, 0.01)
	near("the thin post", picture.mean(Rect2i(230, 60, 4, 60)).g, 4 * 2 / (PI * 14.4), 0.04)
	near("the thin post's light", picture.mean(Rect2i(207, 60, 50, 60)).g * 50, 4, 0.5)


func test_small_light_makes_an_even_disc(method):
	camera = add_tilt_shift(method, {blur_size = 0.08})
	# Compatibility has clipped light to white by the time that it can be read.
	var light = 1.0 if on_gl else 20.0
	var side = 8 if on_gl else 2
	view.use_hdr_2d = not on_gl
	var lamp = card(Rect2(0, 0, side, side), 30, _emitter(light))
	for center in [Vector2i(160, 88), Vector2i(163, 91), Vector2i(166, 93)]:
		lamp.position = camera.project_position(center, 30)
		var picture = await shoot()
		var energy = (
			picture.mean(Rect2i(center.x - 30, center.y - 30, 60, 60)).g
			* 3600
			/ (light * side * side)
		)
		near("the energy kept", energy, 1, 0.12)
		for offset in [Vector2i(0, 0), Vector2i(6, 0), Vector2i(-4, 4), Vector2i(0, -6)]:
			var level = picture.mean(Rect2i(center + offset - Vector2i(3, 3), Vector2i(6, 6))).g
			near("the disc's level", level * PI * 14.4 * 14.4 / (light * side * side), 1, 0.25)


func test_bad_pixel_does_not_spread(method):
	camera = add_tilt_shift(method)
	view.use_hdr_2d = not on_gl
	wall(30, Color(0.5, 0.5, 0.5))
	var grey = (await shoot()).light(9, 9).g
	card(Rect2(100, 90, 1, 1), 29, _emitter(NAN))
	card(Rect2(200, 90, 1, 1), 29, _emitter(INF))
	var picture = await shoot()
	for x in [100, 200]:
		# Forward+ turns such a pixel into a light of 100 times white as it makes the screen
		# texture.
		var is_light = renderer == "forward_plus" and method == TiltShiftCamera.BLUR_METHOD_QUAD
		near(
			"round the pixel",
			picture.mean(Rect2i(x - 20, 105 if is_light else 92, 40, 12)).g,
			grey,
			0.01
		)


func test_borders_neither_wrap_nor_darken(method):
	view.size = Vector2i(317, 177)
	camera = add_tilt_shift(method)
	for depth in [3, 30]:
		var sky = card(Rect2(-50, -50, 500, 110), depth, Color.WHITE)
		var picture = await shoot()
		for x in [0, 150, 316]:
			near("the top", picture.light(x, 0).g, 1, 0.01)
			near("the bottom", picture.light(x, 176).g, 0, 0.001)
		sky.free()


func test_bokeh_shapes(method):
	camera = add_tilt_shift(
		method, {blur_size = 0.1, blur_quality = TiltShiftCamera.BLUR_QUALITY_HIGH}
	)
	card(Rect2(157, 87, 6, 6), 30, Color.WHITE)
	var even = 36 / (PI * 18 * 18)
	# The settings, then the level in the middle, 14 px above it and 14 px right of it, in discs'
	# levels.
	for step in [
		[{}, 1, 1, 1],
		[{bokeh_anamorphic = 2}, 2, 1.8, 0],
		[{bokeh_blades = 3}, 2.4, 1.2, 0],
		[{bokeh_blades = 3, bokeh_rotation = -PI / 2}, 2.4, 0, 1.2],
		[{bokeh_softness = 1}, 1.6, 0.68, 0.68],
	]:
		Props.make(
			camera,
			step[0].merged(
				{bokeh_blades = 0, bokeh_rotation = 0, bokeh_anamorphic = 1, bokeh_softness = 0}
			)
		)
		var picture = await shoot()
		for place in 3:
			var level = (
				picture
				. mean(
					Rect2i(
						[Vector2i(158, 88), Vector2i(158, 74), Vector2i(172, 88)][place],
						Vector2i(4, 4)
					)
				)
				. g
			)
			near("%s, place %d" % [step[0], place], level / even, step[place + 1], 0.45)
		near("%s, the energy" % step[0], picture.mean(Rect2i(120, 50, 80, 80)).g * 6400, 36, 5)


func test_highlight_boost_leaves_flat_areas(method):
	camera = add_tilt_shift(method)
	wall(30, Color(0.2, 0.2, 0.2))
	card(Rect2(0, 0, 100, 180), 29, Color(0.95, 0.95, 0.95))
	card(Rect2(200, 88, 4, 4), 29, Color.WHITE)
	var plain = await shoot()
	camera.bokeh_highlight_boost = 1
	var boosted = await shoot()
	between("a bright wall", boosted.difference(plain, Rect2i(0, 0, 70, 180)), 0, 2)
	var lamp = Rect2i(197, 85, 10, 10)
	between("a lamp", boosted.mean(lamp).g / plain.mean(lamp).g, 1.8, 4.5)


func test_transparent_things_never_vanish(method):
	camera = add_tilt_shift(method)
	wall(30, Color.BLACK)
	var glass = Props.unlit(Color(1, 1, 1, 0.5), {transparency = BaseMaterial3D.TRANSPARENCY_ALPHA})
	card(Rect2(32, 20, 64, 140), 25, glass)
	var spark = {
		mesh = Props.box(Vector3.ONE * 4, glass), gravity = Vector3.ZERO, amount = 1, lifetime = 99
	}
	add(
		CPUParticles3D.new(),
		spark.merged({position = camera.project_position(Vector2(230, 90), 25)})
	)
	await frames(3)
	for msaa in [Viewport.MSAA_DISABLED, Viewport.MSAA_4X]:
		view.msaa_3d = msaa
		var plain = await _unblurred()
		for blurs in [true, false]:
			camera.blur_transparents = blurs
			var picture = await shoot()
			for x in [64, 230]:
				between("the plain picture", plain.light(x, 90).g, 0.2, 0.8)
				near("what shows", picture.light(x, 90).g, plain.light(x, 90).g, 0.02)
			var expected = 9 if blurs and method != TiltShiftCamera.BLUR_METHOD_QUAD else 0
			near(
				"the edge, %s, MSAA %d" % [blurs, msaa],
				picture.radius_at(Vector2i(32, 90)),
				expected,
				1
			)


func test_opaque_things_blur_before_sharp_transparents(method):
	camera = add_tilt_shift(method, {blur_transparents = false})
	var striped = wall(30, Props.stripes())
	for msaa in [Viewport.MSAA_DISABLED, Viewport.MSAA_4X]:
		view.msaa_3d = msaa
		check_radius("MSAA %d" % msaa, await shoot(), Vector2i(160, 90), striped.position)


func test_labels_at_the_focus_stay_readable(method):
	camera = add_tilt_shift(method)
	wall(30, Color(0.1, 0.1, 0.3))
	var label = add(
		Label3D.new(),
		{text = "Shop", pixel_size = 0.06, position = Vector3(-3, 0, -10), rotation = Vector3.UP}
	)
	label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	add(
		Sprite3D.new(),
		{texture = Props.checker_texture(), pixel_size = 0.2, position = Vector3(4, 0, -10)}
	)
	var areas = [Rect2i(55, 70, 100, 40), Rect2i(205, 60, 65, 60)]
	if skips_unless(
		ThemeDB.fallback_font.has_char(ord("S")), "this engine has no font for the label"
	):
		areas.pop_front()
	for text in ["Shop", "Inn"]:
		label.text = text
		var picture = await shoot()
		var plain = await _unblurred()
		for area in areas:
			between("how much there is to read", plain.share_lit(area), 0.05, 0.6)
			near(
				"what can be read of " + text,
				picture.share_lit(area) / plain.share_lit(area),
				1,
				0.08
			)
