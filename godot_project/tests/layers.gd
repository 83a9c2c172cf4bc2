extends "suite.gd"
## The LAYERS method.


func _init():
	super()
	view.size = SIZE * 2


func _add_camera(properties = {}):
	var layered = {
		layers_count = 3,
		layers_first_distance = 16,
		position = Vector3.UP * 8,
		rotation = Vector3(-0.35, 0, 0)
	}
	camera = add_tilt_shift(TiltShiftCamera.BLUR_METHOD_LAYERS, layered.merged(properties, true))


## Each row's difference from the plain picture, up the middle, over the ground from 8 m to 60 m.
func _differences():
	var picture = await shoot()
	camera.effect_enabled = false
	var plain = await shoot()
	camera.effect_enabled = true
	var rows = range(
		camera.unproject_position(Vector3(0, 0, -60)).y,
		camera.unproject_position(Vector3(0, 0, -8)).y
	)
	return rows.map(func(y): return picture.difference(plain, Rect2i(316, y, 8, 1)))


func _seam():
	return (await _differences()).max()


func _ground(material, height = 0.0):
	return add(
		MeshInstance3D.new(),
		{mesh = Props.box(Vector3(900, 0.01, 900), material), position = Vector3.UP * height}
	)


func test_each_slice_is_twice_as_soft():
	_add_camera({rotation = Vector3.ZERO})
	var radii = []
	for depth in [10, 25, 50, 500]:
		var striped = wall(depth, Props.stripes())
		radii.append((await shoot()).radius_at(Vector2i(320, 180)))
		striped.free()
	near("the first slice", radii[0], 0, 0.01)
	between("the second", radii[1], 1, 2.5)
	between("the third over the second", radii[2] / radii[1], 1.7, 2.8)
	near("the rest is in the third", radii[3], radii[2], 0.01)
	holds("the camera's own planes", is_equal_approx(camera.near, 0.05) and camera.far == 4000)
	camera.blur_method = TiltShiftCamera.BLUR_METHOD_QUAD
	camera.blur_size = 0
	wall(500, Color.WHITE)
	near("the far plane comes back", (await shoot()).mean(Rect2i(0, 0, 9, 9)).g, 1, 0.01)


func test_no_seams_in_fog_under_any_tonemapper():
	_add_camera()
	_ground(Props.unlit(Color(0.7, 0.5, 0.3)))
	Props.make(environment, {fog_enabled = true, fog_density = 0.01, tonemap_exposure = 1.5})
	for mapper in 5:
		environment.tonemap_mode = mapper
		between("tonemapper %d" % mapper, await _seam(), 0, 3)
	Props.make(
		environment, {adjustment_enabled = true, adjustment_contrast = 1.3, fog_density = 0.03}
	)
	between("adjustments", await _seam(), 0, 3)
	camera.attributes = Props.make(CameraAttributesPractical.new(), {exposure_multiplier = 0.5})
	between("exposure", await _seam(), 0, 3)


func test_shadows_cross_the_cuts():
	_add_camera()
	_ground(StandardMaterial3D.new())
	environment.ambient_light_color = Color(0.3, 0.3, 0.3)
	add(
		DirectionalLight3D.new(),
		{shadow_enabled = true, light_energy = 0.6, rotation = Vector3(-PI / 2, 0, 0)}
	)
	var roof = add(
		MeshInstance3D.new(),
		{mesh = Props.box(Vector3(12, 1, 300), null), position = Vector3.UP * 10}
	)
	roof.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	var picture = await shoot()
	between("shade over sun", picture.light(320, 200).g / picture.light(20, 200).g, 0.05, 0.3)
	between("in the shade", await _seam(), 0, 3)


func test_water_crosses_the_cuts():
	_add_camera()
	_ground(Props.unlit(Color(0.1, 0.1, 0.1)), -3)
	_ground(
		Props.unlit(Color(0.2, 0.6, 0.9, 0.4), {transparency = BaseMaterial3D.TRANSPARENCY_ALPHA})
	)
	# Where the water passes from one slice to the next, the coarser one's last texel is part dry.
	# The texels are 2 px and 4 px, and the backdrop's filter is one and a half wide.
	var wrong_rows = (await _differences()).filter(func(difference): return difference > 3).size()
	between("rows that differ", wrong_rows, 0, 1.5 * (2 + 4))


func test_other_projections_and_views():
	var other = add_view()
	add(Camera3D.new(), {fov = 50, position = Vector3.UP * 8}, other)
	for lens in [
		{projection = Camera3D.PROJECTION_ORTHOGONAL, size = 9},
		{projection = Camera3D.PROJECTION_FRUSTUM, size = 0.05, frustum_offset = Vector2(0.01, 0)}
	]:
		_add_camera(lens.merged({rotation = Vector3.ZERO}))
		var centered = add(
			MeshInstance3D.new(),
			{
				mesh = Props.box(Vector3(6, 6, 1), Props.unlit(Color.WHITE)),
				position = Vector3(1, 8, -50)
			}
		)
		var picture = await shoot()
		var seen = Rect2i(
			Vector2i(camera.unproject_position(centered.position)) - Vector2i(4, 4), Vector2i(8, 8)
		)
		near("a far box is in its place", picture.share_lit(seen), 1, 0)
		between("its size", picture.share_lit(), 0.005, 0.3)
		between("another camera's view", (await shoot(other)).share_lit(), 0.008, 0.012)
		centered.free()
		camera.free()
