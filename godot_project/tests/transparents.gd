extends "suite.gd"
## Transparent things blur by their own depth. The camera is sharp at 10 m, and blurs by 9 px at
## 4 m and at 30 m.

const AREA = Rect2(96, 30, 128, 120)
const EDGE = Vector2i(96, 90)
const MIXED = {transparency = BaseMaterial3D.TRANSPARENCY_ALPHA}
const SHADER = """render_mode unshaded, %s;
uniform float level = 0.6;
void fragment() { ALBEDO = vec3(level); ALPHA = 0.9; }"""


func _veil(alpha = 0.9, properties = {}):
	return Props.unlit(Color(1, 1, 1, alpha), MIXED.merged(properties, true))


func _white():
	var image = Image.create_empty(8, 8, false, Image.FORMAT_RGBA8)
	image.fill(Color.WHITE)
	return ImageTexture.create_from_image(image)


## [param make] adds something whose left edge is at EDGE, that many metres ahead.
func _check_own_depth(what, make):
	for depth in [10, 16, 4]:
		var thing = make.call(depth)
		await frames(2)
		var picture = await shoot()
		between("how bright %s is" % what, picture.light(140, 90).g, 0.2, 1)
		check_radius(
			"%s at %d m" % [what, depth], picture, EDGE, camera.project_position(EDGE, depth)
		)
		thing.free()


## Takes the place and the mesh of a card.
func _like_card(node, depth, material = _veil()):
	var model = card(AREA, depth, material)
	add(node, {transform = model.transform})
	var mesh = model.mesh
	model.free()
	return mesh


func test_each_blend(twin_method):
	camera = add_tilt_shift(twin_method)
	var materials = {
		"mixed": _veil(),
		"added": _veil(0.8, {blend_mode = BaseMaterial3D.BLEND_MODE_ADD}),
		"premultiplied": _veil(0.8, {blend_mode = BaseMaterial3D.BLEND_MODE_PREMULT_ALPHA}),
		"pre-pass": _veil(0.9, {transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_DEPTH_PRE_PASS}),
		"depth-writing": _veil(0.9, {depth_draw_mode = BaseMaterial3D.DEPTH_DRAW_ALWAYS}),
		"on top": _veil(0.9, {no_depth_test = true}),
		"last": _veil(0.9, {render_priority = 127}),
		"second pass": Props.unlit(Color(0, 0, 0, 0), MIXED.merged({next_pass = _veil()})),
		"mixed shader": Props.shaded_by(SHADER % "blend_mix"),
		"added shader": Props.shaded_by(SHADER % "blend_add"),
	}
	for kind in materials:
		await _check_own_depth(kind, func(depth): return card(AREA, depth, materials[kind]))


func _multimesh(depth):
	var node = MultiMeshInstance3D.new()
	node.multimesh = Props.forest(_like_card(node, depth))
	return node


func _foliage(depth):
	var node = Props.make(FadingFoliage.new(), {fade_start_distance = 0, fade_length = 0.1})
	node.multimesh = Props.forest(_like_card(node, depth))
	return node


func _particles(depth, on_gpu):
	var node = GPUParticles3D.new() if on_gpu else CPUParticles3D.new()
	Props.make(node, {amount = 1, lifetime = 99, preprocess = 0.1, local_coords = true})
	if on_gpu:
		node.process_material = Props.make(ParticleProcessMaterial.new(), {gravity = Vector3.ZERO})
	else:
		node.gravity = Vector3.ZERO
	node.set("draw_pass_1" if on_gpu else "mesh", _like_card(node, depth))
	return node


func _grid_map(depth):
	var node = ClassDB.instantiate("GridMap")
	Props.make(node, {cell_center_x = false, cell_center_y = false, cell_center_z = false})
	var library = MeshLibrary.new()
	library.create_item(0)
	library.set_item_mesh(0, _like_card(node, depth))
	node.mesh_library = library
	node.set_cell_item(Vector3i.ZERO, 0)
	return node


func _sprite(depth, properties = {}):
	var node = Props.make(Sprite3D.new(), {texture = _white()}.merged(properties))
	node.pixel_size = _like_card(node, depth).size.x / 8
	return node


func test_each_kind_of_node(twin_method):
	camera = add_tilt_shift(twin_method)
	await _check_own_depth("a MultiMesh", _multimesh)
	await _check_own_depth("foliage", _foliage)
	await _check_own_depth("CPU particles", _particles.bind(false))
	await _check_own_depth("GPU particles", _particles.bind(true))
	if not skips_unless(ClassDB.class_exists("GridMap"), "this engine has no GridMap"):
		await _check_own_depth("a GridMap", _grid_map)
	for properties in [
		{},
		{billboard = BaseMaterial3D.BILLBOARD_ENABLED, modulate = Color(1, 1, 1, 0.8)},
		{alpha_cut = SpriteBase3D.ALPHA_CUT_DISCARD, transparency = 0.3},
		{alpha_cut = SpriteBase3D.ALPHA_CUT_OPAQUE_PREPASS, modulate = Color(1, 1, 1, 0.8)},
		{render_priority = 127},
	]:
		await _check_own_depth("a sprite with %s" % properties, _sprite.bind(properties))


func test_fading_nodes(twin_method):
	camera = add_tilt_shift(twin_method)
	var faded = func(depth): return Props.make(card(AREA, depth, Color.WHITE), {transparency = 0.3})
	await _check_own_depth("a card with transparency", faded)
	var leaving = func(depth):
		var fade = {
			visibility_range_end = depth + 0.5,
			visibility_range_end_margin = 1,
			visibility_range_fade_mode = GeometryInstance3D.VISIBILITY_RANGE_FADE_SELF,
		}
		return Props.make(card(AREA, depth, Color.WHITE), fade)
	await _check_own_depth("a card at the end of its range", leaving)


func test_first_frame(twin_method):
	camera = add_tilt_shift(twin_method)
	var first = card(AREA, 10, _veil())
	near("with the camera", (await shoot()).radius_at(EDGE), 0, 0.5)
	first.free()
	_sprite(10)
	near("a sprite that comes later", (await shoot()).radius_at(EDGE), 0, 0.5)


func test_sharp_pane_before_a_blurred_street(compositor_method):
	camera = add_tilt_shift(compositor_method)
	var street = wall(30, Props.stripes())
	for blend in [BaseMaterial3D.BLEND_MODE_MIX, BaseMaterial3D.BLEND_MODE_ADD]:
		var pane = card(Rect2(128, 30, 160, 120), 10, _veil(0.25, {blend_mode = blend}))
		pane.mesh.material.albedo_color.g = 0.7
		for settings in [[0, 0], [1, 0], [2, 0], [1, Viewport.MSAA_4X]]:
			camera.blur_quality = settings[0]
			view.msaa_3d = settings[1]
			var picture = await shoot()
			near(
				"the pane's edge, %s" % [settings], picture.radius_at(Vector2i(128, 90), 16), 0, 0.5
			)
			if blend == BaseMaterial3D.BLEND_MODE_MIX:
				check_radius(
					"the street, %s" % [settings], picture, Vector2i(160, 90), street.position
				)
		pane.free()


func test_near_smoke_before_a_sharp_wall(compositor_method):
	camera = add_tilt_shift(compositor_method)
	wall(10, Props.stripes())
	# One thick puff, and as much in ten thin ones.
	for count in [1, 10]:
		var puffs = []
		for puff in count:
			var material = _veil(1 - pow(0.4, 1.0 / count))
			material.albedo_color *= Color(0.7, 0.7, 0.7)
			puffs.append(card(Rect2(128, 30, 160, 120), 4 - puff * 0.1, material))
		for quality in 3:
			camera.blur_quality = quality
			var picture = await shoot()
			var what = " of %d, quality %d" % [count, quality]
			near("the edge" + what, picture.radius_at(Vector2i(128, 90), 16), 9, 1.4)
			near("the wall behind" + what, picture.radius_at(Vector2i(160, 90), 16), 0, 0.7)
		puffs.map(func(puff): puff.free())


func test_refracting_glass_shows_a_blurred_street(twin_method):
	camera = add_tilt_shift(twin_method)
	var street = wall(30, Props.stripes())
	var glass = {
		refraction_enabled = true,
		refraction_scale = 0,
		roughness = 0,
		albedo_color = Color(0, 0, 0, 0.02)
	}
	card(AREA, 10, Props.make(StandardMaterial3D.new(), glass))
	check_radius("through the glass", await shoot(), Vector2i(160, 90), street.position)


func test_the_games_own_screen_effect_blurs_nothing_more(twin_method):
	camera = add_tilt_shift(twin_method)
	var code = """render_mode unshaded, fog_disabled, cull_disabled;
		uniform sampler2D screen : hint_screen_texture, filter_nearest;
		void vertex() { POSITION = vec4(sign(VERTEX.xy), 1.0, 1.0); }
		void fragment() { ALBEDO = vec3(0.0, step(0.5, texture(screen, SCREEN_UV).g), 0.0); }"""
	card(AREA, 1, Props.shaded_by(code))
	for depth in [10, 30]:
		var striped = wall(depth, Props.stripes())
		var picture = await shoot()
		check_radius("%d m" % depth, picture, Vector2i(160, 90), striped.position)
		near("the effect", picture.light(190, 90).r, 0, 0.01)
		striped.free()


func test_what_is_not_seen_leaves_no_trace(twin_method):
	camera = add_tilt_shift(twin_method)
	wall(30, Props.stripes())
	card(Rect2(200, 0, 120, 180), 4, Color.RED)
	var without = await shoot()
	_sprite(10, {double_sided = false}).rotate_y(PI)
	_sprite(10, {modulate = Color(1, 1, 1, 0)})
	card(Rect2(230, 40, 60, 60), 10, _veil())
	await frames(2)
	near("the difference", (await shoot()).difference(without), 0, 1)


func test_a_pane_fades_in_without_a_jump(compositor_method):
	camera = add_tilt_shift(compositor_method, {debug_view = TiltShiftCamera.DEBUG_VIEW_BLUR_SIZE})
	card(AREA, 30, _veil(1.0))
	var pane = wall(10, _veil(0, {albedo_color = Color(0, 0, 0, 0)}))
	var radii = []
	for step in 36:
		pane.mesh.material.albedo_color.a = step / 50.0
		await frames(1)
		radii.append(9 * (await shoot()).mean(Rect2i(140, 80, 4, 4)).g)
	near("with no pane", radii[0], 9, 0.3)
	for step in range(1, radii.size()):
		near("step %d" % step, radii[step], radii[step - 1], 1)


func test_edits_are_followed(twin_method):
	camera = add_tilt_shift(twin_method)
	var thing = card(AREA, 10, Color.WHITE)
	var material = thing.mesh.material
	var sprite = _sprite(10, {visible = false})
	var edits = {
		"made transparent": func(): Props.make(material, MIXED),
		"made additive": func(): material.blend_mode = BaseMaterial3D.BLEND_MODE_ADD,
		"given a next pass": func(): material.next_pass = Props.unlit(Color(0, 0, 0, 0), MIXED),
		"given an override": func(): thing.material_override = _veil(),
		"moved away": func(): thing.position.z += 40,
		"moved back": func(): thing.position.z -= 40,
	}
	for edit in edits:
		edits[edit].call()
		await frames(6)
		if edit != "moved away":
			near(edit, (await shoot()).radius_at(EDGE), 0, 0.5)
	thing.free()
	Props.make(sprite, {visible = true, texture = _white()})
	await frames(1)
	near("a sprite with a new texture", (await shoot()).radius_at(EDGE), 0, 0.5)


func test_other_cameras_and_materials_are_left_alone(twin_method):
	var other = add_view()
	camera = add(Camera3D.new(), {fov = 50}, other)
	wall(30, Props.stripes())
	var material = _veil(0.5, {next_pass = _veil(0.3), render_priority = 127})
	var next_pass = material.next_pass
	card(AREA, 10, material)
	_sprite(4, {modulate = Color(1, 0, 0, 0.5)})
	var plain = await shoot(other)
	camera = add_tilt_shift(twin_method)
	await frames(3)
	near("another camera", (await shoot(other)).difference(plain), 0, 0)
	holds("the material", material.next_pass == next_pass and material.render_priority == 127)
	Props.make(camera, {near_range = 100, far_range = 100})
	near("all in focus", (await shoot()).difference(plain), 0, 1)
	camera.effect_enabled = false
	near("switched off", (await shoot()).difference(plain), 0, 0)


func test_orthographic(twin_method):
	camera = add_tilt_shift(twin_method, {projection = Camera3D.PROJECTION_ORTHOGONAL, size = 10})
	var striped = card(Rect2(230, 0, 90, 180), 14, Props.stripes())
	await _check_own_depth("a veil", func(depth): return card(AREA, depth, _veil()))
	card(AREA, 10, _veil())
	check_radius("what is opaque", await shoot(), Vector2i(288, 90), striped.position)


func test_no_blur(twin_method):
	camera = add_tilt_shift(twin_method)
	wall(2, Color.BLACK)
	var holder = add(Node3D.new())
	holder.add_to_group("no_blur")
	var shared = Props.unlit(Color.WHITE)
	var weapon = Props.unlit(Color.WHITE, {use_z_clip_scale = true, z_clip_scale = 0.1})
	var makers = {
		"a mesh": card.bind(AREA, 1, shared),
		"a veil": card.bind(AREA, 1, _veil()),
		"a sprite": _sprite.bind(1),
		"a weapon": card.bind(AREA, 3, weapon),
	}
	for blurs in [true] if on_gl else [true, false]:
		camera.blur_transparents = blurs
		for what in makers:
			var thing = makers[what].call()
			thing.reparent(holder)
			await frames(2)
			near("%s, %s" % [what, blurs], (await shoot()).radius_at(EDGE), 0, 0.5)
			thing.free()
	camera.blur_transparents = true
	card(AREA, 1, shared).reparent(holder)
	card(Rect2(260, 30, 100, 120), 1, shared)
	await frames(2)
	near("another node with its material", (await shoot()).radius_at(Vector2i(260, 90)), 9, 1.4)
	holder.remove_from_group("no_blur")
	near("once it has left the group", (await shoot()).radius_at(EDGE), 9, 1.4)


func test_blurred_things_cover_no_blur(twin_method):
	camera = add_tilt_shift(twin_method)
	for depths in [[30, 4]] if on_gl else [[30, 4], [4, 3], [60, 30]]:
		var marker = wall(depths[0], Color.WHITE)
		marker.add_to_group("no_blur")
		var post = card(AREA, depths[1], Color.BLACK)
		await frames(2)
		var picture = await shoot()
		between("beside the post, at %s" % [depths], picture.light(EDGE.x - 3, 90).g, 0.55, 0.9)
		near("far from it", picture.light(EDGE.x - 14, 90).g, 1, 0.01)
		marker.free()
		post.free()


func test_autofocus_finds_a_sprite(compositor_method):
	camera = add_tilt_shift(compositor_method, {focus_mode = TiltShiftCamera.FOCUS_MODE_AUTO})
	wall(30, Color.BLACK)
	_sprite(12)
	wall(5, _veil(0.2))
	await let_autofocus_look()
	near("the focus", focus_depth(), 12, 0.1)


func test_transparent_viewport(twin_method):
	Props.make(view, {transparent_bg = true, use_hdr_2d = renderer == "mobile"})
	camera = add_tilt_shift(twin_method)
	for depth in [10, 4]:
		var pane = card(AREA, depth, _veil(0.8))
		var picture = await shoot()
		near("inside, at %d m" % depth, picture.light(140, 90).a, 0.8, 0.02)
		near("outside", picture.light(80, 90).a, 0, 0.005)
		near("by the edge", picture.light(93, 90).a, 0.0 if depth == 10 else 0.26, 0.06)
		pane.free()
