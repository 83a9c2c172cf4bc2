extends "forest_benchmark.gd"
## The GPU time of a forest with nothing in fade range, beside a plain MultiMeshInstance3D.


func run(_arguments: PackedStringArray) -> void:
	var view: SubViewport = add_view(Vector2i(640, 360) if in_software() else Vector2i(1920, 1080))
	view.positional_shadow_atlas_size = 2048
	var camera: Camera3D = Camera3D.new()
	camera.transform = Transform3D(Basis(Vector3.RIGHT, -0.5), Vector3(0, 16, 30))
	view.add_child(camera)
	var sun: DirectionalLight3D = DirectionalLight3D.new()
	sun.rotation.x = -1.0
	sun.shadow_enabled = true
	view.add_child(sun)
	var lamp: OmniLight3D = OmniLight3D.new()
	lamp.position.y = 3
	lamp.omni_range = 30
	lamp.shadow_enabled = true
	view.add_child(lamp)
	var ball: SphereMesh = SphereMesh.new()
	ball.radius = 2
	ball.height = 6
	ball.radial_segments = 16
	ball.rings = 8
	ball.material = StandardMaterial3D.new()

	print_row("GPU ms, 1,000 trees", ["plain", "fading", "ratio"])
	var meshes: Dictionary[String, Mesh] = {
		"alpha-cut leaves": crown(), "opaque": ball, "bark, leaves and a lamp": Plants.tree()
	}
	for title: String in meshes:
		lamp.visible = "lamp" in title
		var foliage: FadingFoliage = FadingFoliage.new()
		foliage.multimesh = forest(meshes[title], scatter(1000))
		view.add_child(foliage)
		var times: Array[float] = []
		for enabled: bool in [false, true]:
			foliage.fade_enabled = enabled
			await settle_pipelines()
			times.append(await gpu_ms(view))
		print_row(title, [times[0], times[1], times[1] / times[0]])
		foliage.free()
