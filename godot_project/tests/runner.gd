@tool
extends Node
## The command line gives a suite, a folder for pictures, and part of the names of the cases to run.
## Runs each such `test_` function on a fresh instance.
## One that takes an argument runs once for each blur method that the argument's name stands for.

const METHODS = {
	"quad": TiltShiftCamera.BLUR_METHOD_QUAD,
	"canvas": TiltShiftCamera.BLUR_METHOD_CANVAS,
	"compositor": TiltShiftCamera.BLUR_METHOD_COMPOSITOR,
}


func _ready():
	if is_part_of_edited_scene():
		return
	var script = load("res://tests/%s.gd" % OS.get_cmdline_user_args()[0])
	var only = OS.get_cmdline_user_args()[2]
	for function in script.get_script_method_list() if script and script.can_instantiate() else []:
		if function.name.begins_with("test_") and only in function.name:
			for method in _methods_for(function):
				await get_tree().process_frame
				var suite = script.new()
				suite.name = (function.name.trim_prefix("test_") + " " + method).strip_edges()
				print("@ ", JSON.stringify({"Case": suite.name}))
				add_child(suite)
				await suite.callv(function.name, [METHODS[method]] if method else [])
				suite.queue_free()
				await suite.tree_exited
	await get_tree().process_frame
	print('@ "Done"' if script and script.can_instantiate() else "The suite did not load.")
	get_tree().quit()


func _methods_for(function):
	var renderer = RenderingServer.get_current_rendering_method()
	var on_gl = renderer == "gl_compatibility"
	var best = ["canvas"] if on_gl else ["compositor"]
	var by_name = {
		method = ["quad"] + best,
		twin_method = best,
		canvas_method = best if on_gl else [],
		compositor_method = [] if on_gl else best,
		taa_method = best if renderer == "forward_plus" else [],
	}
	return by_name[function.args[0].name] if function.args else [""]
