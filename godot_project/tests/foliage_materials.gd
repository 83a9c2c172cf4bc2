extends "foliage_suite.gd"
## The user's own materials are kept, followed and never changed.

const WIRED_BY_HAND = "res://tests/fixtures/wired_by_hand.gdshader"
const GLOW = "void fragment() { EMISSION = vec3(0.2, 0.9, 0.3) * (0.5 + UV.x * 0.5); }\n"
const SWAY = "void vertex() { VERTEX.x += sin(VERTEX.y); }\n"


func _init():
	super()
	add(DirectionalLight3D.new(), {rotation = Vector3(-0.4, 0.5, 0)})


func _plant_with(material):
	if foliage:
		foliage.free()
	plant([Vector3.ZERO], {}, Props.tree(material, material))


func _red_at(picture, height):
	return picture.light(160, camera.unproject_position(Vector3.UP * height).y).r


func test_stock_materials_on_two_surfaces():
	var checker = Props.checker_texture()
	var bark = Props.make(
		ORMMaterial3D.new(), {albedo_texture = checker, orm_texture = checker, uv1_triplanar = true}
	)
	Props.make(bark, {normal_enabled = true, normal_texture = checker})
	var leaves = Props.make(
		StandardMaterial3D.new(),
		{albedo_texture = checker, transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR}
	)
	leaves.next_pass = Props.unlit(
		Color.RED, {grow = true, grow_amount = 0.2, cull_mode = BaseMaterial3D.CULL_FRONT}
	)
	plant([Vector3.ZERO], {}, Props.tree(bark, leaves))
	await check_like_plain("bark and leaves", [0, 1])
	Props.make(
		leaves,
		{
			transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_DEPTH_PRE_PASS,
			billboard_mode = BaseMaterial3D.BILLBOARD_FIXED_Y
		}
	)
	foliage.material_overlay = Props.unlit(
		Color(0, 0, 1, 0.3), {transparency = BaseMaterial3D.TRANSPARENCY_ALPHA}
	)
	foliage.refresh()
	await check_like_plain("pre-pass, billboard and overlay")
	_plant_with(null)
	await check_like_plain("no material")


func test_shaders_as_people_write_them():
	var shaders = {
		"no vertex()": GLOW,
		"no fragment()": SWAY,
		"fragment() first": GLOW + SWAY,
		"world coordinates": "render_mode world_vertex_coords;\n" + SWAY + GLOW,
		"its own transform":
		(
			"render_mode skip_vertex_transform;\n"
			+ "void vertex() { VERTEX = (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz; }\n"
			+ GLOW
		),
		"POSITION":
		(
			"void vertex() { POSITION = PROJECTION_MATRIX * MODELVIEW_MATRIX * vec4(VERTEX, 1.0); }\n"
			+ GLOW
		),
		"an include": '#include "res://tests/fixtures/wind.gdshaderinc"\n' + GLOW,
		"clashing names":
		(
			"uniform float diorama_shape = 1.0; uniform float height; const float up = 1.0;"
			+ "varying float diorama_fade;\n"
			+ GLOW
		),
		"an instance uniform":
		"instance uniform float shift;\nvoid vertex() { VERTEX.x += shift; }\n" + GLOW,
	}
	for what in shaders:
		_plant_with(Props.shaded_by(shaders[what]))
		foliage.set_instance_shader_parameter("shift", 0.5)
		await check_like_plain(what, [0, 1])


func test_a_shader_saved_on_windows():
	var text = "// } void vertex() {\nshader_type\tspatial ;\n" + SWAY.replace("(", " ( ") + GLOW
	var file = FileAccess.open("user://windows.gdshader", FileAccess.WRITE)
	file.store_buffer(
		PackedByteArray([0xEF, 0xBB, 0xBF]) + text.replace("\n", "\r\n").to_utf8_buffer()
	)
	file.close()
	_plant_with(Props.make(ShaderMaterial.new(), {shader = load("user://windows.gdshader")}))
	await check_like_plain("CRLF and a BOM")


func test_a_visual_shader():
	var shader = VisualShader.new()
	var texture = Props.make(VisualShaderNodeTexture.new(), {texture = Props.checker_texture()})
	shader.add_node(VisualShader.TYPE_FRAGMENT, texture, Vector2.ZERO, 2)
	shader.connect_nodes(VisualShader.TYPE_FRAGMENT, 2, 0, 0, 0)
	await frames(1)
	_plant_with(Props.make(ShaderMaterial.new(), {shader = shader}))
	await check_like_plain("a VisualShader")


func test_a_shader_wired_by_hand():
	_plant_with(Props.make(ShaderMaterial.new(), {shader = load(WIRED_BY_HAND)}))
	check_tree("by the include", await shoot(), 0.5)
	await check_like_plain("the include", [0, 1])


func test_edits_are_followed():
	var stock = Props.unlit(Color.GREEN)
	var custom = Props.shaded_by(
		"render_mode unshaded; uniform float red; void fragment() { ALBEDO = vec3(red, 1.0, 0.0); }"
	)
	plant([Vector3.ZERO], {fade_near_camera = false}, Props.tree(stock, custom))
	await shoot()
	stock.albedo_color = Color.YELLOW
	custom.set_shader_parameter("red", 1.0)
	await quarter_second()
	var picture = await shoot()
	near("a colour", _red_at(picture, 4), 1, 0.01)
	near("a uniform", _red_at(picture, 10), 1, 0.01)
	custom.set_shader_parameter("red", 0.0)
	near("an animated uniform, at once", _red_at(await shoot(), 10), 0, 0.01)
	Props.make(
		stock,
		{
			vertex_color_use_as_albedo = true,
			grow = true,
			grow_amount = 0.1,
			albedo_texture = Props.checker_texture()
		}
	)
	custom.shader.code = custom.shader.code.replace("red, 1.0, 0.0", "red, 1.0, 1.0")
	await quarter_second()
	between("a feature and a shader", (await shoot()).difference(await shoot_plain()), 0, 1)
	stock.cull_mode = BaseMaterial3D.CULL_FRONT
	custom.shader = Props.stripes().shader
	foliage.refresh()
	between("at once after refresh()", (await shoot()).difference(await shoot_plain()), 0, 1)


func test_swaps_show_in_the_next_frame():
	plant()
	await shoot()
	var red = Props.unlit(Color.YELLOW)
	for swap in [
		func(): foliage.multimesh.mesh.surface_set_material(0, red),
		func(): foliage.multimesh.mesh = Props.tree(Props.unlit(Color.CYAN), red),
		func(): foliage.multimesh = Props.forest(Props.tree(red, red)),
		func(): foliage.material_override = Props.unlit(Color.GREEN),
		func(): foliage.material_override = foliage.material_override,
		func(): foliage.material_override = null,
	]:
		swap.call()
		await quarter_second()
		check_tree("faded", await shoot(), 0.5)
		camera.position.z = 9
		between("whole", (await shoot()).difference(await shoot_plain()), 0, 1)
		camera.position.z = 4


func test_a_shared_multimesh_leaves_the_other_node_alone():
	plant()
	await shoot()
	var other = add(
		MultiMeshInstance3D.new(), {multimesh = foliage.multimesh, position = Vector3(0, 0, 1)}
	)
	other.layers = 2
	for step in [[1, 0.5], [2, 1]]:
		camera.cull_mask = step[0]
		check_tree("layer %d" % step[0], await shoot(), step[1])
	camera.cull_mask = 1
	foliage.multimesh = foliage.multimesh
	check_tree("assigned again", await shoot(), 0.5)
	foliage.multimesh.set_instance_transform(0, Transform3D(Basis(), Vector3(9, 0, 0)))
	await quarter_second()
	check_tree("a moved instance", await shoot(), 1, Vector3(9, 0, 0))


func test_disabling_or_removing_restores_everything():
	plant()
	var multimesh = foliage.multimesh
	var saved = var_to_bytes_with_objects(multimesh)
	await shoot()
	holds("the resources while fading", var_to_bytes_with_objects(multimesh) == saved)
	foliage.fade_enabled = false
	check_tree("disabled", await shoot(), 1)
	foliage.fade_enabled = true
	check_tree("enabled", await shoot(), 0.5)
	foliage.free()
	holds(
		"the server's mesh",
		RenderingServer.multimesh_get_mesh(multimesh.get_rid()) == multimesh.mesh.get_rid()
	)
	near("listeners on the mesh", multimesh.mesh.changed.get_connections().size(), 0, 0)


func test_what_cannot_fade_stays_with_one_warning():
	expect("over 1 MB")
	var huge = Props.shaded_by(
		"render_mode unshaded;" + "\n".repeat(1000000) + "void fragment() { ALBEDO = vec3(1.0); }"
	)
	plant([Vector3.ZERO], {}, Props.tree(huge))
	await quarter_second()
	await quarter_second()
	var picture = await shoot()
	near("the refused trunk", drawn_at(picture, Vector3.UP * 4), 1, 0)
	near("the crown", drawn_at(picture, Vector3.UP * 10), 0.5, 0.05)


func test_an_array_uniform_edited_in_place():
	var reds = PackedFloat32Array([0, 0])
	var code = "render_mode unshaded; uniform float reds[2];"
	var material = Props.shaded_by(code + "void fragment() { ALBEDO = vec3(reds[1], 1.0, 0.0); }")
	material.set_shader_parameter("reds", reds)
	plant([Vector3.ZERO], {fade_near_camera = false}, Props.tree(material))
	near("before", _red_at(await shoot(), 4), 0, 0.01)
	reds[1] = 1
	material.set_shader_parameter("reds", reds)
	await quarter_second()
	near("after", _red_at(await shoot(), 4), 1, 0.01)


func test_the_fade_takes_a_texture_unit_only_for_its_table():
	var by_hand = Props.make(ShaderMaterial.new(), {shader = load(WIRED_BY_HAND)})
	var is_texture = func(uniform): return uniform.type == TYPE_OBJECT
	for source in [
		by_hand, Props.shaded_by("render_mode unshaded;\nvoid fragment() { ALBEDO = vec3(1.0); }")
	]:
		plant([Vector3.ZERO], {material_override = source})
		var copy = foliage.make_material(source, foliage.multimesh.mesh)
		var zone = add(FoliageFadeZone.new(), {position = Vector3.RIGHT * 50})
		check_tree("by distance", await shoot(), 0.5)
		near(
			"units by default",
			copy.shader.get_shader_uniform_list().filter(is_texture).size(),
			0,
			0
		)
		foliage.set_instance_hidden(0, true)
		check_tree("hidden", await shoot(), 0)
		foliage.set_instance_hidden(0, false)
		foliage.fade_time = 1
		check_tree("by the clock", await shoot(), 1)
		near("units at most", copy.shader.get_shader_uniform_list().filter(is_texture).size(), 1, 0)
		foliage.free()
		zone.free()
