extends Node
## Runs the benchmark that is named after `--` on the command line, with the arguments after that.

const Benchmark := preload("benchmark.gd")


func _ready() -> void:
	DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)
	get_window().size = Vector2i(64, 64)
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	var script: GDScript = load("res://bench/%s.gd" % arguments[0])
	var benchmark: Benchmark = script.new()
	add_child(benchmark)
	await benchmark.run(arguments.slice(1))
	get_tree().quit()
