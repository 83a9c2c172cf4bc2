extends "foliage_suite.gd"
## Nothing is left behind, however the nodes come and go.

const ROUNDS = 1000

var _mesh = Props.tree()


func _usage():
	await quarter_second()
	await frames(10)
	return (
		[Performance.OBJECT_COUNT, Performance.RENDER_VIDEO_MEM_USED, Performance.MEMORY_STATIC]
		. map(Performance.get_monitor)
	)


## Rust's own allocations are outside the engine's count.
func _resident_bytes():
	var file = FileAccess.open("/proc/self/statm", FileAccess.READ)
	return file.get_line().split(" ")[1].to_int() * 4096 if file else 0


func _soak(one_round):
	for number in 100:
		await one_round.call(number)
	var before = await _usage()
	var resident = _resident_bytes()
	for number in range(100, 100 + ROUNDS):
		await one_round.call(number)
	var after = await _usage()
	near("objects", after[0], before[0], 0)
	near("video memory", after[1], before[1], 0)
	between("the engine's memory, in bytes a round", (after[2] - before[2]) / ROUNDS, -1e9, 100)
	between(
		"the process's memory, in bytes a round",
		float(_resident_bytes() - resident) / ROUNDS,
		-1e9,
		20000
	)


func _camera_round(number):
	view.size = Vector2i(40 + number % 10, 30)
	var added = add(
		TiltShiftCamera.new(),
		{current = true, blur_method = [0, 2, 3][number % 3], blur_size = 0.1}
	)
	added.blur_quality = (number >> 2) % 3
	await frames(1)
	added.reparent(camera)
	added.blur_method = [0, 2, 3][(number >> 1) % 3]
	added.effect_enabled = number % 5 != 0
	await frames(1)
	camera.current = number % 2 == 0
	added.free()


func _foliage_round(number):
	plant([Vector3.ZERO], {fade_time = number % 2, fade_style = number % 3}, _mesh)
	var zone = add(FoliageFadeZone.new(), {}, foliage)
	add(
		MultiMeshInstance3D.new(),
		{multimesh = foliage.multimesh if number % 4 == 0 else Props.forest(_mesh)},
		foliage
	)
	foliage.set_instance_hidden(0, true)
	await frames(1)
	foliage.reparent(camera)
	zone.reparent(view)
	foliage.fade_enabled = number % 5 != 0
	await frames(1)
	zone.free()
	foliage.free()


func test_cameras():
	add(Label3D.new(), {text = "Hi"})
	add(MeshInstance3D.new(), {mesh = Props.box(Vector3.ONE, null)}).add_to_group("no_blur")
	await _soak(_camera_round)


func test_foliage():
	view.size = Vector2i(40, 30)
	await _soak(_foliage_round)
