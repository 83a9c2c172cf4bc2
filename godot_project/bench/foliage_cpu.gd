extends "forest_benchmark.gd"
## The CPU time of FadingFoliage beside loops in GDScript, while the camera walks. Nothing is drawn.

const ScriptFade := preload("script_fade.gd")
const COUNTS: PackedInt32Array = [1000, 100000, 1000000]
const AHEAD: Vector3 = Vector3(0, -1, -8)
const ZONES: PackedVector3Array = [
	Vector3(9, -2, 0), Vector3(-9, -2, 0), Vector3(0, -2, 9), Vector3(0, -2, -9)
]

var _view: SubViewport
var _camera: Camera3D = Camera3D.new()
var _steps: int = 0


func run(_arguments: PackedStringArray) -> void:
	_view = add_view(Vector2i(64, 36))
	_camera.cull_mask = 0
	_view.add_child(_camera)
	# Keeps the shaders compiled, as they are in all but a game's first forest.
	_view.add_child(_foliage(forest(Plants.tree(), [Vector3.ZERO])))
	await frames(2)
	for count: int in COUNTS:
		note("CPU ms", "%d trees" % count)
		await _measure(scatter(count))
	print_notes()
	_view.get_child(1).free()
	await _measure_chunks()


func _foliage(multimesh: MultiMesh) -> FadingFoliage:
	var foliage: FadingFoliage = FadingFoliage.new()
	foliage.multimesh = multimesh
	return foliage


## Takes a step, then times [param work], or reads the monitor that it names.
func _walk(work: Variant) -> float:
	_steps += 1
	_camera.position = Vector3(20, 2, 0).rotated(Vector3.UP, _steps * 0.005)
	if work is String:
		return monitored([work])
	var start: int = Time.get_ticks_usec()
	var loop: Callable = work
	loop.call()
	return (Time.get_ticks_usec() - start) / 1000.0


func _entering_ms(node: Node) -> float:
	await frames(2)
	var start: int = Time.get_ticks_usec()
	_view.add_child(node)
	await frames(1)
	return (Time.get_ticks_usec() - start) / 1000.0


func _measure(feet: PackedVector3Array) -> void:
	var multimesh: MultiMesh = forest(Plants.tree(), feet)
	for title: String in ["two surfaces", "one surface"]:
		multimesh.mesh = crown() if title == "one surface" else multimesh.mesh
		var added: PackedFloat64Array = []
		for repeat: int in 3:
			var plain: MultiMeshInstance3D = MultiMeshInstance3D.new()
			plain.multimesh = multimesh
			var plain_ms: float = await _entering_ms(plain)
			plain.free()
			var entering: FadingFoliage = _foliage(multimesh)
			added.append(await _entering_ms(entering) - plain_ms)
			entering.free()
		added.sort()
		note("entering the tree, " + title, added[1])

	var keeper: FadingFoliage = _view.get_child(1)
	var foliage: FadingFoliage = _foliage(multimesh)
	_view.remove_child(keeper)
	_view.add_child(foliage)
	note("default settings", await median_of(201, _walk.bind("Foliage")))
	note("  polling, mean at 60 frames a second", await _polling_ms())
	await _add_clock_target_and_zones(foliage)
	note("fade_time, a target and 4 zones", await median_of(201, _walk.bind("Foliage")))
	foliage.free()
	for child: Node in _camera.get_children():
		child.free()
	_view.add_child(keeper)
	await _measure_scripts(ScriptFade.new(multimesh, feet))


func _add_clock_target_and_zones(foliage: FadingFoliage) -> void:
	var target: Node3D = Node3D.new()
	target.position = AHEAD
	_camera.add_child(target)
	foliage.reveal_targets = [target]
	for place: Vector3 in ZONES:
		var zone: FoliageFadeZone = FoliageFadeZone.new()
		zone.position = place
		zone.style = FoliageFadeZone.STYLE_DITHER
		_camera.add_child(zone)
	foliage.fade_time = 0.3
	var start: int = Time.get_ticks_usec()
	await frames(1)
	note("  building the index, once", (Time.get_ticks_usec() - start) / 1000.0)


func _measure_scripts(peer: ScriptFade) -> void:
	var over_all: Callable = func() -> void: peer.loop_over_all(_camera.position)
	var over_grid: Callable = func() -> void: peer.loop_over_grid(_camera.position)
	var with_all: Callable = func() -> void:
		peer.loop_over_grid_with_all(
			_camera.position, _camera.position + AHEAD, _camera.transform * ZONES
		)
	note("GDScript, every instance", await median_of(5, _walk.bind(over_all)))
	note("GDScript, grid", await median_of(201, _walk.bind(over_grid)))
	note("GDScript, grid with clock, target and zones", await median_of(201, _walk.bind(with_all)))


func _polling_ms() -> float:
	Engine.max_fps = 60
	var mean: float = 0.0
	for frame: int in 60:
		await frames(1)
		mean += monitored(["Foliage polling"]) / 60
	Engine.max_fps = 0
	return mean


func _measure_chunks() -> void:
	var foliage: FadingFoliage = FadingFoliage.new()
	var mesh: Mesh = crown()
	for foot: Vector3 in scatter(1000):
		var chunk: MultiMeshInstance3D = MultiMeshInstance3D.new()
		chunk.multimesh = forest(mesh, scatter(16))
		chunk.position = foot * 4
		foliage.add_child(chunk)
	var entering: float = await _entering_ms(foliage)
	print_row("CPU ms", ["a frame", "polling", "entering"])
	print_row(
		"1,000 child chunks",
		[await median_of(201, _walk.bind("Foliage")), await _polling_ms(), entering]
	)
