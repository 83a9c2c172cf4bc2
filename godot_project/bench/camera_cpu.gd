extends "benchmark.gd"
## The CPU time of one camera: in its first frame, and as a mean of the frames in which it moves.

var _camera: TiltShiftCamera


func run(_arguments: PackedStringArray) -> void:
	var view: SubViewport = add_view(Vector2i(128, 72))
	for index: int in 9:
		var block: MeshInstance3D = MeshInstance3D.new()
		block.mesh = BoxMesh.new()
		block.position = Vector3(index - 4, 0, -3 - index % 3 * 2) * 4
		block.scale = Vector3(6, 9, 4)
		view.add_child(block)
	view.add_child(Camera3D.new())
	var plain: float = await frame_ms()
	print_row("CPU ms", ["first frame", "autofocus", "render thread", "8 targets", "off"])
	for method: String in ["AUTO", "QUAD", "LAYERS"]:
		var start: int = Time.get_ticks_usec()
		_camera = TiltShiftCamera.new()
		_camera.blur_method = ClassDB.class_get_integer_constant(
			"TiltShiftCamera", "BLUR_METHOD_" + method
		)
		_camera.current = true
		view.add_child(_camera)
		await frames(1)
		note(method, (Time.get_ticks_usec() - start) / 1000.0 - plain)
		note(method, await _mean_of("Cameras"))
		note(method, await _mean_of("Blur commands"))
		for index: int in 8:
			var target: Node3D = Node3D.new()
			target.position = Vector3(index, 0, -5 - index)
			view.add_child(target)
			_camera.focus_targets.append(target)
		note(method, await _mean_of("Cameras"))
		_camera.effect_enabled = false
		note(method, await _mean_of("Cameras"))
		_camera.free()
	print_notes()


## Autofocus reads in only some frames, so this is the median of the means of 12.
func _mean_of(monitor: String) -> float:
	await frames(WARM_UP_FRAMES)
	var means: PackedFloat64Array = []
	for run_of_frames: int in 21:
		var total: float = 0.0
		for frame: int in 12:
			_camera.position.x = 8 * sin(Engine.get_frames_drawn() / 60.0)
			await frames(1)
			total += monitored([monitor])
		means.append(total / 12)
	means.sort()
	return means[means.size() >> 1]
