extends "blur.gd"
## The time that each method adds to a whole frame on Compatibility, hidden viewports included.

const METHODS: Dictionary[String, Dictionary] = {
	"canvas, low": {"blur_quality": 0},
	"canvas, medium": {},
	"canvas, high": {"blur_quality": 2},
	"canvas, medium, blur_size 0.1": {"blur_size": 0.1},
	"quad, medium": {"blur_method": 2},
}


func run(arguments: PackedStringArray) -> void:
	var height: int = 540 if in_software() else 1080
	for scene_name: String in arguments if arguments else SCENES + PackedStringArray(["campfire"]):
		note("ms added", "%s %dp" % [scene_name, height])
		var view: SubViewport = add_view(Vector2i(roundi(height * 16.0 / 9.0), height))
		var scene: LensScene = LensScenes.new().build(scene_name)
		view.add_child(scene)
		var plain: float = await _frame_with(scene, {"effect_enabled": false})
		note(PLAIN, plain)
		for title: String in METHODS:
			note(title, await _frame_with(scene, METHODS[title]) - plain)
		view.free()
	print_notes()


func _frame_with(scene: LensScene, properties: Dictionary) -> float:
	var camera: TiltShiftCamera = _band_camera(scene)
	for property: String in properties:
		camera.set(property, properties[property])
	var time: float = await frame_ms()
	camera.free()
	return time
