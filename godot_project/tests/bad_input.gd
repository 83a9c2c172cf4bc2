extends "foliage_suite.gd"
## Whatever a script throws at the nodes gets a clamp or one clear error, and a picture.


func _abuse(node):
	for property in ClassDB.class_get_property_list(node.get_class(), true):
		var good = node.get(property.name)
		var wrap = {TYPE_FLOAT: 1.0, TYPE_VECTOR2: Vector2.ONE, TYPE_VECTOR3: Vector3.ONE}.get(
			property.type
		)
		var meaningless = [NAN, INF, -INF].map(func(value): return wrap * value) if wrap else []
		var extreme = [-1e30, -1.0, 0.0, 1e30].map(func(value): return wrap * value) if wrap else []
		if property.hint == PROPERTY_HINT_ENUM:
			meaningless = [-1, 99, 1 << 40]
		elif property.type == TYPE_INT:
			extreme = [-5, 0, 1 << 40]
		if meaningless:
			expect(property.name + " cannot be")
		for value in meaningless:
			node.set(property.name, value)
			holds(property.name + " keeps its last good value", node.get(property.name) == good)
		for value in extreme:
			node.set(property.name, value)
			await RenderingServer.frame_post_draw
			var corner = view.get_texture().get_image().get_pixel(1, 1)
			near("the picture with %s at %s" % [property.name, value], corner.b, 0.8, 0.02)
			await frames(1)
		if extreme:
			node.set(property.name, good)


func _init():
	super()
	view.size = Vector2i(64, 36)
	environment.background_color = Color(0.2, 0.4, 0.8)


func test_every_camera_property(method):
	for model in 3:
		camera = add_tilt_shift(method, {current = true, blur_model = model})
		await _abuse(camera)
		holds("a finite plane", camera.get_focal_plane().is_finite())
		camera.free()


func test_every_property_of_a_look():
	camera = add_tilt_shift(0, {current = true, look = TiltShiftLook.new(), look_blend_time = 1})
	await _abuse(camera.look)


func test_every_layers_property():
	await _abuse(add_tilt_shift(TiltShiftCamera.BLUR_METHOD_LAYERS, {current = true}))


func test_every_foliage_and_zone_property():
	plant([Vector3.ZERO], {fade_time = 0.1, fade_style = FadingFoliage.FADE_STYLE_SHRINK})
	foliage.reveal_targets = [add(Node3D.new())]
	var zone = add(FoliageFadeZone.new())
	await _abuse(foliage)
	await _abuse(zone)


func test_targets_that_are_not_there():
	camera = add_tilt_shift(0, {current = true})
	plant()
	var good = add(Node3D.new(), {position = Vector3(0, 0, -20)})
	var other = add(Node3D.new(), {position = Vector3(0, 0, -30)})
	var freed = add(Node3D.new())
	var outside = Node3D.new()
	camera.focus_targets = [null, good, good, freed, outside, other]
	foliage.reveal_targets = camera.focus_targets
	foliage.fade_camera = add(Camera3D.new())
	foliage.fade_camera.free()
	freed.free()
	await frames(2)
	near("the mean of those that are", camera.focal_point.z, -25, 0)
	holds("a freed camera reads as none", foliage.fade_camera == null)
	expect("focus_targets cannot hold")
	camera.set("focus_targets", [good, self])
	near("the list stays", camera.focus_targets.size(), 6, 0)
	outside.free()
	camera.focus_on(null)
	await frames(2)
	near("with none, the focus stays", camera.focal_point.z, -25, 0)
	expect("9 reveal targets")
	foliage.reveal_targets = range(9).map(func(_at): return add(Node3D.new()))
	await frames(3)


func test_nothing_to_fade():
	foliage = add(FadingFoliage.new(), {fade_time = 0.1})
	for multimesh in [
		null,
		MultiMesh.new(),
		Props.forest(null, []),
		Props.forest(Props.tree(), []),
		Props.forest(ArrayMesh.new())
	]:
		foliage.multimesh = multimesh
		foliage.refresh()
		near("the picture", (await shoot()).image.get_pixel(32, 18).b, 0.8, 0.02)
	expect("2D transforms cannot fade")
	foliage.multimesh = Props.make(MultiMesh.new(), {mesh = Props.tree(), instance_count = 1})
	await frames(3)
	near("a flat instance", foliage.get_instance_opacity(0), 1, 0)
	expect("there is no instance 1")
	near("out of range", foliage.get_instance_opacity(1), 1, 0)
	foliage.set_instance_hidden(-1, true)
	expect("make_material needs the mesh")
	holds("the source comes back", foliage.make_material(null, null) == null)


func test_outside_the_tree():
	var loose = TiltShiftCamera.new()
	expect("outside the scene tree")
	near("no blur", loose.get_blur_at(Vector3.ONE), 0, 0)
	holds("a plane", loose.get_focal_plane().is_finite())
	loose.free()
	foliage = Props.make(FadingFoliage.new(), {multimesh = Props.forest(Props.tree())})
	foliage.refresh()
	foliage.set_instance_hidden(0, true)
	holds(
		"a material", foliage.make_material(Props.unlit(Color.RED), BoxMesh.new()) is ShaderMaterial
	)
	near("opaque", foliage.get_instance_opacity(0), 1, 0)
	foliage.free()
