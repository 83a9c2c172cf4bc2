extends "foliage_suite.gd"
## Fades that run by the clock, hidden instances and zones.


func _zone(at, properties = {}):
	return add(
		FoliageFadeZone.new(),
		{position = at, radius = 1, falloff = 2, style = FoliageFadeZone.STYLE_DITHER}.merged(
			properties, true
		)
	)


func test_a_timed_fade_finishes():
	camera.position.z = 4
	plant([Vector3.ZERO, Vector3(9, 0, 0)], {fade_time = 10 / 60.0})
	check_tree("between the thresholds", await shoot(), 1)
	camera.position.z = 3.4
	for frame in range(1, 5):
		check_tree("frame %d" % frame, await shoot(), 1 - frame / 10.0)
		near("the query", foliage.get_instance_opacity(0), 1 - frame / 10.0, 1e-3)
	camera.position.z = 4.2
	await frames(8)
	var picture = await shoot()
	check_tree("stopped half-way", picture, 0)
	check_tree("its neighbour", picture, 1, Vector3(9, 0, 0))
	camera.position.z = 4.6
	await frames(10)
	check_tree("back", await shoot(), 1)


func test_timed_fades_follow_moved_instances():
	plant([Vector3(9, 0, 0), Vector3(-9, 0, 0)], {fade_time = 0.01, fade_start_distance = 3})
	await frames(2)
	foliage.multimesh.set_instance_transform(0, Transform3D())
	await quarter_second()
	check_tree("after a poll", await shoot(), 0)
	foliage.multimesh = Props.forest(
		foliage.multimesh.mesh, [Vector3(9, 0, 0), Vector3(-9, 0, 0), Vector3(7, 0, 0)]
	)
	await frames(2)
	foliage.multimesh.set_instance_transform(2, Transform3D())
	foliage.refresh()
	check_tree("after a refresh", await shoot(), 0)


func test_hiding_in_a_large_forest():
	var places = []
	places.resize(140000)
	places.fill(Vector3(0, -500, 0))
	places[5] = Vector3(-5, 0, 0)
	places[139999] = Vector3(5, 0, 0)
	var board = Props.make(
		QuadMesh.new(),
		{size = Vector2(2, 12), center_offset = Vector3.UP * 6, material = Props.unlit(Color.WHITE)}
	)
	plant(places, {fade_near_camera = false, fade_min_opacity = 0.5}, board)
	for index in [5, 139999]:
		foliage.set_instance_hidden(index, true)
		check_tree("hidden", await shoot(), 0, places[index])
		near("the query", foliage.get_instance_opacity(index), 0, 0)
	foliage.set_instance_hidden(5, false)
	foliage.fade_time = 4 / 60.0
	check_tree("shown", await shoot(), 1, places[5])
	foliage.set_instance_hidden(139999, false)
	for frame in range(1, 5):
		check_tree("coming back", await shoot(), frame / 4.0, places[139999])
		near("the query", foliage.get_instance_opacity(139999), frame / 4.0, 1e-3)


func test_zones():
	plant([Vector3.ZERO], {fade_near_camera = false, fade_min_opacity = 0.9})
	var zone = _zone(Vector3.ZERO)
	for step in [[0.9, 1, 0], [2, 1, 0.5], [3.1, 1, 1], [0, 0.25, 0.75]]:
		Props.make(zone, {position = Vector3.RIGHT * step[0], strength = step[1]})
		check_tree("%s" % [step], await shoot(), step[2])
		near("the query", foliage.get_instance_opacity(0), step[2], 1e-4)
	var stronger = _zone(Vector3.ZERO, {strength = 0.5})
	check_tree("the least wins", await shoot(), 0.5)
	stronger.zone_layers = 2
	zone.hide()
	check_tree("masked and hidden", await shoot(), 1)
	_zone(Vector3.ZERO, {style = FoliageFadeZone.STYLE_FLATTEN, strength = 0.5})
	near("flattened", drawn_at(await shoot(), Vector3(1.6, 5, 0), Vector2i(2, 4)), 1, 0)
	var elsewhere = add_view()
	elsewhere.own_world_3d = true
	add(FoliageFadeZone.new(), {}, elsewhere)
	near("a zone in another world", foliage.get_instance_opacity(0), 0.5, 0)


func test_past_the_limit_the_nearest_zones_win():
	var feet = range(40).map(func(at): return Vector3(at * 0.6 - 12, 0, -at * 2))
	var post = Props.make(
		QuadMesh.new(),
		{
			size = Vector2(0.5, 12),
			center_offset = Vector3.UP * 6,
			material = Props.unlit(Color.WHITE)
		}
	)
	plant(feet, {fade_near_camera = false}, post)
	expect("40 zones reach")
	for at in range(39, -1, -1):
		_zone(feet[at], {radius = 0.1, falloff = 0})
	await frames(3)
	var picture = await shoot()
	for at in 40:
		near(
			"tree %d" % at,
			drawn_at(picture, feet[at] + Vector3.UP * 6, Vector2i(1, 4)),
			0 if at < 32 else 1,
			0
		)
