extends "foliage_suite.gd"
## Who fades, and by how much.


func test_a_tree_fades_as_a_whole_from_the_first_frame():
	plant([Vector3.ZERO, Vector3(9, 0, 0)])
	for step in [[4, 0.5], [7, 1], [5, 0.75], [3, 0.25], [2.2, 0.05]]:
		camera.position.z = step[0]
		var picture = await shoot()
		check_tree("at %s m" % step[0], picture, step[1])
		check_tree("its neighbour", picture, 1, Vector3(9, 0, 0))
		near("the query", foliage.get_instance_opacity(0), step[1], 1e-4)
	Props.make(foliage, {fade_min_opacity = 0.3})
	check_tree("the least opacity", await shoot(), 0.3)
	foliage.fade_near_camera = false
	check_tree("not near the camera", await shoot(), 1)


func test_measured_bounds_with_default_settings():
	foliage = add(FadingFoliage.new(), {multimesh = Props.forest(Props.tree())})
	camera.projection = Camera3D.PROJECTION_PERSPECTIVE
	for step in [
		[Vector3(0, 1.7, 1.5), 0],
		[Vector3(0, 10, 2.4), 0],
		[Vector3(0, 1.7, 4), 1],
		[Vector3(0, 15, 0.1), 1]
	]:
		camera.look_at_from_position(step[0], Vector3.UP * 8)
		near("from %s" % step[0], signf((await shoot()).share_lit()), step[1], 0)
		near("the query", foliage.get_instance_opacity(0), step[1], 0)


func test_only_the_near_tree_fades_wherever_the_node_is():
	var placed = Transform3D(
		Basis(Vector3.UP, 2).scaled(Vector3.ONE * 2), Vector3(10000, 30, -4000)
	)
	var feet = [Vector3(9700, 0, -3500), Vector3(9709, 0, -3500)]
	plant(
		feet.map(func(foot): return placed.affine_inverse() * Transform3D(Basis(), foot)),
		{transform = placed}
	)
	camera.position += feet[0]
	for time in [0, 0.01]:
		Props.make(foliage, {fade_time = time, fade_start_distance = 1 if time == 0 else 2})
		var picture = await shoot()
		check_tree("the near one", picture, 0.5 if time == 0 else 0.0, feet[0])
		check_tree("the other", picture, 1, feet[1])


func test_the_volume_follows_the_instance():
	# Each puts the camera half-way through the fade.
	for step in [
		[Basis.from_scale(Vector3.ONE * 3), Vector3(0, 6, 6)],
		[Basis.from_scale(Vector3(-1, 1, 3)), Vector3(0, 6, 6)],
		[Basis.from_scale(Vector3(3, 1, 1)), Vector3(0, 6, 4)],
		[
			Basis(Vector3.BACK, deg_to_rad(77)),
			Basis(Vector3.BACK, deg_to_rad(77)) * Vector3(0, 9, 4)
		],
	]:
		plant(
			[Transform3D(step[0], Vector3.ZERO)],
			{},
			Props.tree(
				Props.unlit(Color.WHITE, {cull_mode = 2}), Props.unlit(Color.GREEN, {cull_mode = 2})
			)
		)
		camera.position = step[1]
		near(
			"%s" % step[0],
			(await shoot()).share_lit() / (await shoot_plain()).share_lit(),
			0.5,
			0.03
		)
		near("the query", foliage.get_instance_opacity(0), 0.5, 1e-3)
		foliage.free()


func test_shrink_and_flatten():
	plant()
	var whole = (await shoot_plain()).share_lit()
	for step in [
		[FadingFoliage.FADE_STYLE_SHRINK, 0.25, 0], [FadingFoliage.FADE_STYLE_FLATTEN, 0.5, 1]
	]:
		foliage.fade_style = step[0]
		var picture = await shoot()
		near("the area", picture.share_lit() / whole, step[1], 0.02)
		near(
			"the crown's edge, half as high",
			drawn_at(picture, Vector3(1.6, 5, 0), Vector2i(2, 4)),
			step[2],
			0
		)
		near("the foot", drawn_at(picture, Vector3(0, 1, 0), Vector2i(2, 4)), 1, 0)


func test_dither_is_even_steady_and_differs_between_trees():
	var board = Props.make(
		QuadMesh.new(),
		{size = Vector2(8, 12), center_offset = Vector3.UP * 6, material = Props.unlit(Color.WHITE)}
	)
	plant([Vector3.ZERO], {}, board)
	var picture = await shoot()
	for x in range(120, 200, 8):
		near("a small patch", picture.share_lit(Rect2i(x, 64, 8, 8)), 0.5, 0.04)
	camera.position.y += 0.3
	near(
		"after the camera moves",
		(await shoot()).difference(picture, Rect2i(120, 40, 80, 100)),
		0,
		0
	)
	foliage.multimesh = Props.forest(board, [Vector3.ZERO, Vector3(0, 0, -0.001)])
	near("two in line", (await shoot()).share_lit(Rect2i(120, 40, 80, 100)), 0.75, 0.04)
	if renderer == "forward_plus":
		foliage.multimesh = Props.forest(board)
		view.use_taa = true
		environment.background_color = Color(0.6, 0.6, 0.6)
		await frames(40)
		picture = await shoot()
		var levels = range(120, 200).map(func(x): return picture.light(x, 90).g)
		between("the spread under TAA", (levels.max() - levels.min()) / (1 - 0.32), 0, 0.3)


func test_reveal_targets():
	var feet = [Vector3.ZERO, Vector3(5, 0, 0), Vector3(-9, 0, 0), Vector3(-5, 0, -9)]
	plant(feet, {reveal_offset = Vector3.UP * 6})
	camera.position.z = 9
	var player = add(Node3D.new(), {position = Vector3(0, 0, -5)})
	var others = [-9, -5, 20].map(func(x): return add(Node3D.new(), {position = Vector3(x, 0, -5)}))
	foliage.reveal_targets = others.slice(1) + [player, others[0]]
	var picture = await shoot()
	for at in 4:
		check_tree("tree %d" % at, picture, [0, 1, 0, 1][at], feet[at])
		near("the query", foliage.get_instance_opacity(at), [0, 1, 0, 1][at], 0)
	Props.make(camera, {projection = Camera3D.PROJECTION_PERSPECTIVE, fov = 90})
	foliage.reveal_targets = [player]
	for step in [[0, 0], [2.44, 0.47], [4, 1]]:
		player.position.x = step[0]
		near(
			"in perspective",
			drawn_at(await shoot(), Vector3.UP * 10, Vector2i(12, 12)),
			step[1],
			0.05
		)
		near("the query", foliage.get_instance_opacity(0), step[1], 0.05)


func test_each_view_fades_by_its_own_camera():
	plant()
	var minimap = add_view()
	var other = add_eye(minimap, Vector3(0, 6, 3))
	check_tree("the first view", await shoot(), 0.5)
	check_tree("the second", await shoot(minimap), 0.25)
	foliage.fade_camera = camera
	check_tree("the chosen view", await shoot(), 0.5)
	check_tree("the minimap", await shoot(minimap), 1)
	foliage.fade_camera = other
	check_tree("no longer chosen", await shoot(), 1)
	near("the query", foliage.get_instance_opacity(0), 0.25, 1e-4)


func test_shadows():
	# The tree stands behind the camera, between a light and the wall that the camera sees.
	wall(2, StandardMaterial3D.new())
	view.positional_shadow_atlas_size = 1024
	var shining = {shadow_enabled = true, position = Vector3(0, 6, 12), light_energy = 2}
	for light in [
		Props.make(DirectionalLight3D.new(), shining),
		Props.make(OmniLight3D.new(), shining.merged({omni_range = 40, omni_attenuation = 0})),
		Props.make(
			SpotLight3D.new(),
			shining.merged({spot_range = 40, spot_attenuation = 0, spot_angle = 60})
		),
	]:
		add(light)
		await frames(2)
		plant([Vector3(0, 0, 10)], {fade_start_distance = 6})
		var lit = func(): return (await shoot()).share_lit(Rect2i(158, 86, 4, 8))
		near("%s: a dithered tree's shadow" % light.get_class(), await lit.call(), 0, 0)
		foliage.fade_shadows = true
		near("with fade_shadows", await lit.call(), 1, 0)
		Props.make(foliage, {fade_shadows = false, fade_style = FadingFoliage.FADE_STYLE_SHRINK})
		near("a shrunk tree's", await lit.call(), 1, 0)
		Props.make(foliage, {fade_start_distance = 1, fade_length = 0.5})
		near("a lamp beside the trunk causes no fade", await lit.call(), 0, 0)
		camera.position.z = 8.5
		near("after the camera comes near", await lit.call(), 1, 0)
		camera.position.z = 4
		near("and leaves", await lit.call(), 0, 0)
		if not light is DirectionalLight3D:
			await quarter_second()
			for frame in 20:
				await frames(1)
				near(
					"shadow draws at rest",
					view.get_render_info(
						Viewport.RENDER_INFO_TYPE_SHADOW, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME
					),
					0,
					0
				)
		light.free()
		foliage.free()
