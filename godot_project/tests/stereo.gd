extends "suite.gd"
## Two views in one frame, through the engine's own phone VR interface.


func test_both_eyes_blur(method):
	var interface = XRServer.find_interface("Native mobile")
	Props.make(interface, {k1 = 0, k2 = 0, oversample = 1, eye_height = 0})
	interface.initialize()
	get_window().size = Vector2i(640, 180)
	await frames(2)
	if method == TiltShiftCamera.BLUR_METHOD_QUAD:
		expect("no output to screen")
	view.use_xr = true
	camera = add_tilt_shift(method, {plane_swing = 0.3})
	var striped = add(
		MeshInstance3D.new(), {mesh = Props.box(Vector3(300, 300, 0.01), Props.stripes())}
	)
	var plane = camera.get_focal_plane()
	for behind in [0, 6]:
		striped.transform = Props.parallel_to(plane, behind)
		await frames(3)
		for eye in 2:
			var picture = Picture.new(
				RenderingServer.texture_2d_layer_get(view.get_texture().get_rid(), eye)
			)
			check_radius("eye %d" % eye, picture, Vector2i(160, 90), striped.position)
	view.use_xr = false
	interface.uninitialize()
