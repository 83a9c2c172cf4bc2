extends "suite.gd"
## No blocks, ghosts or halos, at any radius.

const DITHERED = """render_mode unshaded;
void fragment() {
	if (((int(FRAGCOORD.x) + int(FRAGCOORD.y)) & 1) == 0) { discard; }
	ALBEDO = vec3(1.0);
}"""


func test_dithered_thing_stays_see_through(twin_method):
	camera = add_tilt_shift(twin_method)
	wall(30, Color.BLACK)
	for quality in 3:
		camera.blur_quality = quality
		for radius in [-3.0, -2.0, -1.0, 1.0, 1.5, 2.0, 3.0]:
			var depth = 11 + radius * 10 / 9 if radius > 0 else 9 + radius * 4 / 9
			var thing = card(Rect2(100, 40, 120, 100), depth, Props.shaded_by(DITHERED))
			var level = (await shoot()).mean(Rect2i(140, 70, 40, 40)).g
			near("at %s px, quality %d" % [radius, quality], level, 0.5, 0.08)
			thing.free()


func _lamp(pixels, depth, light):
	return card(
		pixels,
		depth,
		Props.shaded_by("render_mode unshaded; void fragment() { ALBEDO = vec3(%.1f); }" % light)
	)


## The greatest step between pixels 4 apart, along a row.
func _steepest(picture, y, from, to):
	var steepest = 0.0
	for x in range(from, to):
		steepest = maxf(steepest, absf(picture.light(x + 4, y).g - picture.light(x, y).g))
	return steepest


func test_near_ball_has_no_blocks(twin_method):
	view.size = Vector2i(640, 1080)
	environment.background_color = Color.WHITE
	camera = add_tilt_shift(twin_method)
	var ball = Props.make(SphereMesh.new(), {material = Props.unlit(Color.BLACK)})
	add(MeshInstance3D.new(), {mesh = ball, position = Vector3(0, 0, -3)})
	for step in [[0.04, 1], [0.1, 0], [0.1, 1], [0.07, 2]]:
		Props.make(camera, {blur_size = step[0], blur_quality = step[1]})
		var picture = await shoot()
		# A disc's edge is at its steepest in the middle.
		var predicted = 4 * 2 / (PI * step[0] * 1080)
		for y in [540, 620]:
			between(
				"row %d at %s" % [y, step],
				_steepest(picture, y, 0, 630),
				0.5 * predicted,
				1.6 * predicted
			)


func test_thin_near_pole_leaves_no_ghost(twin_method):
	view.size = Vector2i(320, 720)
	environment.background_color = Color.WHITE
	camera = add_tilt_shift(twin_method, {blur_size = 0.1})
	card(Rect2(-20, 300, 360, 440), 10, Color.BLACK)
	card(Rect2(155, -20, 10, 760), 3, Color.BLACK)
	for quality in 3:
		camera.blur_quality = quality
		# Within a tile of the edge, nothing tells which of the two is hidden. LOW's tiles are larger.
		var inside = Rect2i(156, 300 + (56 if quality == 0 else 28), 8, 8)
		between(
			"the sky in the pole, quality %d" % quality, (await shoot()).mean(inside).g, 0, 0.03
		)


func test_nearly_focused_lamps_have_no_halo(twin_method):
	camera = add_tilt_shift(twin_method, {blur_size = 0.1})
	for at in 8:
		_lamp(Rect2(30 + at * 37, 80 + at, 1, 1), 11.5, 20)
	for quality in 3:
		camera.blur_quality = quality
		between(
			"round them, quality %d" % quality,
			(await shoot()).mean(Rect2i(20, 93, 290, 6)).g,
			0,
			0.001
		)


func _row_of_lamps():
	var lamps = []
	var ball = Props.make(SphereMesh.new(), {radius = 0.06, height = 0.12})
	ball.material = Props.shaded_by(
		"render_mode unshaded; void fragment() { ALBEDO = vec3(40.0); }"
	)
	for at in 7:
		var place = camera.project_position(Vector2(40 + at * 39.3, 88 + at * 0.7), 18)
		lamps.append(add(MeshInstance3D.new(), {mesh = ball, position = place}))
	return lamps


func test_still_lamps_do_not_blink(taa_method):
	camera = add_tilt_shift(taa_method)
	var lamps = _row_of_lamps()
	var row = Rect2i(25, 84, 270, 12)
	for setting in [
		{use_taa = true}, {use_taa = false, scaling_3d_mode = Viewport.SCALING_3D_MODE_FSR2}
	]:
		Props.make(view, setting)
		await frames(40)
		var before = await shoot()
		between("the discs' light, %s" % setting, before.mean(row).g, 0.05, 0.2)
		var squares = 0.0
		for frame in 16:
			var picture = await shoot()
			var metrics = picture.image.get_region(row).compute_image_metrics(
				before.image.get_region(row), true
			)
			# They fill a third of the row.
			squares += metrics.mean_squared * 3 / 16
			before = picture
		report("%s: still lamps blink by %.1f levels" % [setting, sqrt(squares)])
		between("the blinking, %s" % setting, sqrt(squares), 0, 3)

		for step in [-0.7, 0.7]:
			for frame in 6:
				for lamp in lamps:
					lamp.position.y += step
				await frames(1)
			if step < 0:
				between("where they were, %s" % setting, (await shoot()).mean(row).g, 0, 0.002)
