extends "foliage_suite.gd"
## Stand-ins for the ways in which scatter tools draw.

var _white = Props.unlit(Color.WHITE)


func _init():
	super()
	foliage = add(FadingFoliage.new(), SLIM)


func _chunk(parent, mesh = Props.tree(_white, _white), foot = Vector3.ZERO):
	return add(MultiMeshInstance3D.new(), {multimesh = Props.forest(mesh), position = foot}, parent)


func test_chunks_added_late_and_rebuilt():
	var scatter = add(Node3D.new(), {}, foliage)
	await frames(2)
	for mesh in [Props.tree(), Props.tree(_white, _white), Props.tree()]:
		for chunk in scatter.get_children():
			chunk.queue_free()
		_chunk.call_deferred(scatter, mesh)
		check_tree("in its first frame", await shoot(), 0.5)


func test_a_replaced_multimesh_and_a_reset_override():
	var chunk = _chunk(foliage)
	for reset in [
		func(): chunk.multimesh = Props.forest(Props.tree()),
		func(): chunk.multimesh.mesh = chunk.multimesh.mesh,
		func(): chunk.material_override = _white,
		func(): chunk.material_override = _white,
		func(): chunk.material_override = null,
	]:
		await shoot()
		reset.call()
		await quarter_second()
		check_tree("after a reset", await shoot(), 0.5)


func test_who_owns_a_child():
	var branch = add(Node3D.new(), {}, foliage)
	var chunk = _chunk(branch)
	check_tree("a grandchild", await shoot(), 0.5)
	branch.add_to_group("no_fade")
	await quarter_second()
	check_tree("opted out", await shoot(), 1)
	chunk.reparent(add(FadingFoliage.new(), SLIM.merged({fade_start_distance = 2}, true), foliage))
	check_tree("the nearest foliage", await shoot(), 0.25)
	chunk.reparent(foliage)
	check_tree("moved up", await shoot(), 0.5)
	foliage.include_children = 0
	check_tree("not included", await shoot(), 1)
	foliage.include_children = FadingFoliage.INCLUDE_CHILDREN_MULTIMESHES
	await shoot()
	chunk.reparent(view)
	check_tree("taken away", await shoot(), 1)


func test_plain_meshes():
	var tree = add(MeshInstance3D.new(), {mesh = Props.tree()}, foliage)
	tree.set_surface_override_material(1, Props.unlit(Color.YELLOW))
	var plain = await shoot()
	check_tree("not by default", plain, 1)
	foliage.include_children = FadingFoliage.INCLUDE_CHILDREN_MESHES
	check_tree("included", await shoot(), 0.5)
	foliage.fade_enabled = false
	near("restored", (await shoot()).difference(plain), 0, 0)


func test_timed_fades_tell_chunks_apart():
	Props.make(foliage, {fade_time = 4 / 60.0, fade_start_distance = 2})
	var mesh = Props.tree(_white, _white)
	_chunk(foliage, mesh)
	_chunk(foliage, mesh, Vector3(9, 0, 0))
	camera.position.z = 9
	await shoot()
	camera.position.z = 4
	for frame in range(1, 5):
		var picture = await shoot()
		check_tree("the near chunk", picture, 1 - frame / 4.0)
		check_tree("the other", picture, 1, Vector3(9, 0, 0))


func test_raw_rids():
	var multimesh = Props.forest(Props.tree())
	var instance = RenderingServer.instance_create2(multimesh.get_rid(), view.world_3d.scenario)
	RenderingServer.instance_geometry_set_material_override(
		instance, foliage.make_material(_white, multimesh.mesh).get_rid()
	)
	check_tree("in its first frame", await shoot(), 0.5)
	_white.albedo_color = Color.GREEN
	foliage.fade_start_distance = 2
	await quarter_second()
	var picture = await shoot()
	check_tree("driven", picture, 0.25)
	near("edited", picture.mean().r, 0, 0)
	foliage.fade_enabled = false
	check_tree("disabled", await shoot(), 1)
	RenderingServer.free_rid(instance)


func test_a_thousand_chunks_share_one_shader():
	var mesh = Props.tree(_white, _white)
	_chunk(foliage, mesh)
	await shoot()
	var resources = Performance.get_monitor(Performance.OBJECT_RESOURCE_COUNT)
	var objects = Performance.get_monitor(Performance.OBJECT_COUNT)
	for at in 1000:
		_chunk(foliage, mesh, Vector3(at, 0, 50))
	check_tree("the first", await shoot(), 0.5)
	between(
		"new objects besides the chunks and their MultiMeshes",
		Performance.get_monitor(Performance.OBJECT_COUNT) - objects - 2000,
		-2,
		2
	)
	near("new resources", Performance.get_monitor(Performance.OBJECT_RESOURCE_COUNT), resources, 0)


func test_freeing_nested_foliage():
	foliage.free()
	foliage = Props.make(FadingFoliage.new(), SLIM)
	var inner = add(FadingFoliage.new(), {}, foliage)
	_chunk(inner)
	_chunk(foliage)
	add(foliage)
	await shoot()
	inner.free()
	await quarter_second()
	check_tree("the outer one's own chunk", await shoot(), 0.5)


func test_timed_fades_tell_like_meshes_apart():
	Props.make(
		foliage,
		{
			fade_time = 0.01,
			fade_start_distance = 2,
			include_children = FadingFoliage.INCLUDE_CHILDREN_MESHES
		}
	)
	var mesh = Props.tree(_white, _white)
	for x in [-9, 0, 9]:
		add(MeshInstance3D.new(), {mesh = mesh, position = Vector3.RIGHT * x}, foliage)
	for x in [-9, 0, 9]:
		camera.position.x = x
		check_tree("the near one", await shoot(), 0, Vector3.RIGHT * x)
		check_tree("another", await shoot(), 1, Vector3.RIGHT * (9 - absi(x)))


func test_chunks_of_two_surfaces_share_one_copy_of_the_mesh():
	var mesh = Props.tree()
	var chunks = [_chunk(foliage, mesh), _chunk(foliage, mesh)]
	await shoot()
	var drawn = []
	for chunk in chunks:
		drawn.append(RenderingServer.multimesh_get_mesh(chunk.multimesh.get_rid()))
	holds("one copy", drawn[0] == drawn[1] and drawn[0] != mesh.get_rid())


func test_made_materials_go_with_their_mesh():
	var meshes = []
	var made = _make_and_forget(meshes)
	await quarter_second()
	holds("kept while the mesh is", is_instance_id_valid(made))
	meshes.clear()
	await quarter_second()
	await quarter_second()
	holds("then let go", not is_instance_id_valid(made))


## In a function of its own, since a running one holds on to its temporaries.
func _make_and_forget(meshes):
	meshes.append(Props.tree())
	return foliage.make_material(meshes[0].surface_get_material(0), meshes[0]).get_instance_id()
