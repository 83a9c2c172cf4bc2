extends "benchmark.gd"
## The GPU time that each blur adds to a frame, and the memory that ours takes.

const BuiltInBlur := preload("built_in_blur.gd")
const FloorEffect := preload("floor_effect.gd")
const LensScene := preload("lens/lens_scene.gd")
const LensScenes := preload("lens/lens_scenes.gd")

const SCENES: PackedStringArray = ["town", "portrait", "grass"]
## 16 px at 1080p, and 32 px at 2160p.
const RADIUS: float = 16.0 / 1080.0
## As shares of the focus distance, on each side.
const RANGE: float = 0.05
const TRANSITION: float = 0.25
const OURS: Dictionary[String, Dictionary] = {
	"low": {"blur_quality": 0},
	"medium": {},
	"high": {"blur_quality": 2},
	"medium, radius x2": {"blur_size": RADIUS * 2},
	"medium, radius x4": {"blur_size": RADIUS * 4},
	"medium, blur_size 0.1": {"blur_size": 0.1},
	"medium, all in focus": {"near_range": 1e5, "far_range": 1e5},
	"medium, autofocus": {"focus_mode": 0},
	"medium, six blades": {"bokeh_blades": 6},
	"quad, low": {"blur_method": 2, "blur_quality": 0},
	"quad, medium": {"blur_method": 2},
	"disabled": {"effect_enabled": false},
}


## Takes the scenes to time, if not the usual ones.
func run(arguments: PackedStringArray) -> void:
	var heights: Array = [540] if in_software() else [1080, 2160]
	for scene_name: String in arguments if arguments else SCENES:
		for height: int in heights:
			note("GPU ms added", "%s %dp" % [scene_name, height])
			await _measure(scene_name, height)
	print_notes()


func _measure(scene_name: String, height: int) -> void:
	var view: SubViewport = add_view(Vector2i(roundi(height * 16.0 / 9.0), height))
	var scene: LensScene = LensScenes.new().build(scene_name)
	view.add_child(scene)
	var camera: TiltShiftCamera = scene.add_camera()
	var focus: float = scene.focus_distance()
	camera.effect_enabled = false
	var plain: float = await gpu_ms(view)
	note("the plain frame itself", plain)

	var memory: int = RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_VIDEO_MEM_USED)
	for title: String in OURS:
		camera.free()
		camera = _band_camera(scene)
		for property: String in OURS[title]:
			camera.set(property, OURS[title][property])
		note(title, await gpu_ms(view) - plain)
		if title in ["medium", "high"]:
			var used: int = RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_VIDEO_MEM_USED)
			note(title + ": bytes a pixel", float(used - memory) / (view.size.x * view.size.y))

	if RenderingServer.get_current_rendering_method() == "forward_plus":
		camera.compositor = Compositor.new()
		camera.compositor.compositor_effects = [FloorEffect.new()]
		note("floor", await gpu_ms(view) - plain)
		camera.compositor = null
	for setting: String in BuiltInBlur.SETTINGS:
		camera.attributes = BuiltInBlur.attributes(
			setting, RADIUS * height, focus * (1 - RANGE), focus * (1 + RANGE), focus * TRANSITION
		)
		note("built-in " + setting, await gpu_ms(view) - plain)
	view.free()


func _band_camera(scene: LensScene) -> TiltShiftCamera:
	var camera: TiltShiftCamera = scene.add_camera()
	camera.blur_model = TiltShiftCamera.BLUR_MODEL_BAND
	camera.blur_size = RADIUS
	for side: String in ["near", "far"]:
		camera.set(side + "_range", scene.focus_distance() * RANGE)
		camera.set(side + "_transition", scene.focus_distance() * TRANSITION)
	return camera
