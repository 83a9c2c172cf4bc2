extends "suite.gd"
## TiltShiftLook, its presets, and blending between them.

const PRESETS = ["miniature", "city_builder", "top_down", "hd2d", "cinematic", "chase"]
const EDGE = Vector2i(160, 40)


func _preset(title):
	return load("res://addons/diorama/looks/%s.tres" % title)


func test_a_look_replaces_the_nodes_own(method):
	camera = add_tilt_shift(method)
	wall(16, Props.stripes())
	var own = await shoot()
	var look = Props.make(TiltShiftLook.new(), {blur_size = 0.03, far_transition = 1})
	camera.look = look
	near("the look's", (await shoot()).radius_at(EDGE), 5.4, 0.6)
	look.far_amount = 0.5
	near("edited", (await shoot()).radius_at(EDGE), 2.7, 0.6)
	camera.look = null
	near("the node's own again", (await shoot()).difference(own), 0, 0)
	for property in ClassDB.class_get_property_list("TiltShiftLook", true):
		if property.type != TYPE_NIL:
			look.set(property.name, camera.get(property.name))
	Props.make(camera, {look = look, blur_size = 0})
	near("a look with the same values", (await shoot()).difference(own), 0, 0)


func test_models_blend_with_no_jump(method):
	var looks = []
	for values in [
		{blur_size = 0.05, far_transition = 4},
		{blur_model = 1, blur_size = 0.05, lens_miniature_scale = 45, bokeh_blades = 6},
		{blur_model = 2, blur_size = 0.04},
		{blur_size = 0.05, far_range = 9},
	]:
		looks.append(Props.make(TiltShiftLook.new(), values))
	camera = add_tilt_shift(method, {look = looks[0], look_blend_time = 0.5})
	wall(16, Props.stripes())
	var point = camera.project_position(EDGE, 16)
	var before = check_radius("the first is not blended to", await shoot(), EDGE, point)
	near("its radius", before, 9, 0.01)
	for look in looks.slice(1):
		var start = before
		camera.look = look
		for frame in 31:
			var picture = await shoot()
			var radius = absf(camera.get_blur_at(point)) * SIZE.y
			near("a frame's step", radius, before, 0.7)
			if frame % 10 == 5:
				check_radius("on the way", picture, EDGE, point)
			before = radius
		between("the whole change", absf(before - start), 1, 9)
	near("in the end", before, 0, 0)


func test_presets_survive_a_zoom():
	var sized = {debug_view = TiltShiftCamera.DEBUG_VIEW_BLUR_SIZE, fov = 50}
	view.size = Vector2i(64, 180)
	add(MeshInstance3D.new(), {mesh = Props.make(PlaneMesh.new(), {size = Vector2(2000, 2000)})})
	var shares = {}
	for title in PRESETS + [""]:
		camera = add(
			TiltShiftCamera.new(), sized.merged({look = _preset(title) if title else null})
		)
		shares[title] = []
		for frame in range(-24, 41):
			var away = lerpf(15, 80, maxf(frame, 0) / 40.0)
			camera.look_at_from_position(Vector3(0, 0.64, 0.77) * away, Vector3.ZERO)
			if frame >= 0 and frame % 8 == 0:
				var picture = await shoot()
				var sharp = range(180).filter(func(y): return picture.light(32, y).g < 0.1)
				shares[title].append(sharp.size() / 180.0)
			else:
				await frames(1)
		camera.free()
	for title in PRESETS:
		between(title + " has a sharp part", shares[title].min(), 0.08, 1)
		between(title + " %s" % [shares[title]], shares[title].max() / shares[title].min(), 1, 1.15)
	between("plain metres", shares[""].max() / shares[""].min(), 3, 9)


func test_an_orthographic_look_scales_with_the_size():
	var flat = {projection = Camera3D.PROJECTION_ORTHOGONAL, blur_reference_distance = 10}
	camera = add_tilt_shift(0, flat)
	for size in [5, 10, 40]:
		camera.size = size
		near("at %d" % size, camera.get_blur_at(Vector3.FORWARD * (10 + 0.6 * size)), 0.025, 1e-5)
