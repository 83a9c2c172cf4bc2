@abstract
extends Node
## What the benchmarks share.

const WARM_UP_FRAMES: int = 6

var _rows: Dictionary[String, Array] = {}

@abstract func run(arguments: PackedStringArray) -> void


func in_software() -> bool:
	return "llvmpipe" in RenderingServer.get_video_adapter_name()


func add_view(size: Vector2i) -> SubViewport:
	var view: SubViewport = SubViewport.new()
	view.size = size
	view.own_world_3d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(view)
	RenderingServer.viewport_set_measure_render_time(view.get_viewport_rid(), true)
	return view


func frames(count: int) -> void:
	for frame: int in count:
		await RenderingServer.frame_post_draw


## The median of [param sample], taken once a frame after a warm-up.
func median_of(count: int, sample: Callable) -> float:
	await frames(WARM_UP_FRAMES)
	var samples: PackedFloat64Array = []
	for frame: int in count:
		await frames(1)
		samples.append(sample.call())
	samples.sort()
	return samples[samples.size() >> 1]


func gpu_ms(view: SubViewport) -> float:
	var measured: Callable = RenderingServer.viewport_get_measured_render_time_gpu
	return await median_of(3 if in_software() else 11, measured.bind(view.get_viewport_rid()))


## By the clock, so that it counts every viewport.
func frame_ms() -> float:
	await settle_pipelines()
	var count: int = 10 if in_software() else 200
	var start: int = Time.get_ticks_usec()
	await frames(count)
	return (Time.get_ticks_usec() - start) / 1000.0 / count


## The engine draws with a slower stand-in while it compiles a material's pipelines.
func settle_pipelines() -> void:
	await frames(WARM_UP_FRAMES)
	await get_tree().create_timer(2.0).timeout


## The sum of some of Diorama's monitors, in milliseconds.
func monitored(names: PackedStringArray) -> float:
	var total: float = 0.0
	for monitor: String in names:
		total += Performance.get_custom_monitor("Diorama/%s (ms)" % monitor)
	return total


## Adds a cell to the row called [param title].
func note(title: String, cell: Variant) -> void:
	var cells: Array = _rows.get_or_add(title, [])
	cells.append(cell)


func print_notes() -> void:
	for title: String in _rows:
		print_row(title, _rows[title])


func print_row(title: String, cells: Array) -> void:
	var line: String = "| " + title.rpad(44)
	for cell: Variant in cells:
		line += " | " + ("%.4f" % cell if cell is float else str(cell)).lpad(14)
	print(line, " |")
