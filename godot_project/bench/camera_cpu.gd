extends "benchmark.gd"
## The CPU time of one camera: each frame, and in its first.


func run(_arguments: PackedStringArray) -> void:
	var view: SubViewport = add_view(Vector2i(128, 72))
	var ground: MeshInstance3D = MeshInstance3D.new()
	ground.mesh = BoxMesh.new()
	ground.position.z = -3
	view.add_child(ground)
	view.add_child(Camera3D.new())
	var plain: float = await frame_ms()
	print_row("CPU ms", ["first frame", "8 targets", "render thread", "autofocus read"])
	for method: String in ["AUTO", "QUAD", "LAYERS"]:
		var start: int = Time.get_ticks_usec()
		var camera: TiltShiftCamera = TiltShiftCamera.new()
		camera.blur_method = ClassDB.class_get_integer_constant(
			"TiltShiftCamera", "BLUR_METHOD_" + method
		)
		camera.current = true
		view.add_child(camera)
		await frames(1)
		var first: float = (Time.get_ticks_usec() - start) / 1000.0 - plain

		# Autofocus reads on only some frames, as few as ten a second.
		await frames(WARM_UP_FRAMES)
		var samples: PackedFloat64Array = []
		var end: int = Time.get_ticks_msec() + 1000
		while Time.get_ticks_msec() < end:
			await frames(1)
			samples.append(monitored(["Cameras", "Blur commands"]))
		samples.sort()
		var autofocus: float = samples[-mini(5, samples.size())]

		for index: int in 8:
			var target: Node3D = Node3D.new()
			target.position = Vector3(index, 0, -5 - index)
			view.add_child(target)
			camera.focus_targets.append(target)
		var moving: Callable = func() -> float:
			camera.position.x += 0.01
			return monitored(["Cameras", "Blur commands"])
		var commands: float = await median_of(101, monitored.bind(["Blur commands"]))
		print_row(method, [first, await median_of(201, moving), commands, autofocus])
		camera.free()
