@abstract extends Node
## What the benchmarks share.

const WARM_UP_FRAMES: int = 6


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
	return await median_of(3 if in_software() else 41, measured.bind(view.get_viewport_rid()))


## The sum of some of Diorama's monitors, in milliseconds.
func monitored(names: PackedStringArray) -> float:
	var total: float = 0.0
	for monitor: String in names:
		total += Performance.get_custom_monitor("Diorama/%s (ms)" % monitor)
	return total


func print_row(title: String, cells: Array) -> void:
	var line: String = "| " + title.rpad(44)
	for cell: Variant in cells:
		line += " | " + ("%.4f" % cell if cell is float else str(cell)).lpad(14)
	print(line, " |")
