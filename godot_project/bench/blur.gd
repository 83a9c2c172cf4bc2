extends "benchmark.gd"
## The GPU time that each blur adds to a frame, and the memory that ours takes.

const BuiltInBlur := preload("built_in_blur.gd")
const FloorEffect := preload("floor_effect.gd")
const LensScene := preload("lens/lens_scene.gd")
const LensScenes := preload("lens/veiled_scenes.gd")

const PLAIN: String = "the plain frame itself"
const SCENES: PackedStringArray = ["town", "grass"]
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
	"medium, blur_size 0.05": {"blur_size": 0.05},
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


## Each figure is the least of some rounds, since other work on the GPU can only add to it.
func _measure(scene_name: String, height: int) -> void:
	var view: SubViewport = add_view(Vector2i(roundi(height * 16.0 / 9.0), height))
	var scene: LensScene = LensScenes.new().build(scene_name)
	view.add_child(scene)
	var least: Dictionary[String, float] = {}
	for repeat: int in 1 if in_software() else 3:
		var times: Dictionary[String, float] = await _time_each(view, scene, repeat == 0)
		for title: String in times:
			least[title] = minf(times[title], least.get(title, INF))
	for title: String in least:
		note(title, least[title] - (0.0 if title == PLAIN else least[PLAIN]))
	view.free()


func _time_each(
	view: SubViewport, scene: LensScene, notes_memory: bool
) -> Dictionary[String, float]:
	var camera: Camera3D = Camera3D.new()
	var ours: TiltShiftCamera = _band_camera(scene)
	for property: String in ["fov", "transform", "environment"]:
		camera.set(property, ours.get(property))
	ours.free()
	scene.add_child(camera)
	var times: Dictionary[String, float] = {PLAIN: await gpu_ms(view)}

	var memory: int = _video_memory()
	for title: String in OURS:
		ours = _band_camera(scene)
		ours.make_current()
		for property: String in OURS[title]:
			ours.set(property, OURS[title][property])
		times[title] = await gpu_ms(view)
		if notes_memory and title in ["low", "medium", "high"]:
			note(
				title + ": bytes a pixel",
				float(_video_memory() - memory) / (view.size.x * view.size.y)
			)
		ours.free()

	if RenderingServer.get_current_rendering_method() == "forward_plus":
		camera.compositor = Compositor.new()
		camera.compositor.compositor_effects = [FloorEffect.new()]
		times["floor"] = await gpu_ms(view)
		camera.compositor = null
	var focus: float = scene.focus_distance()
	for setting: String in BuiltInBlur.SETTINGS:
		camera.attributes = BuiltInBlur.attributes(
			setting,
			RADIUS * view.size.y,
			focus * (1 - RANGE),
			focus * (1 + RANGE),
			focus * TRANSITION
		)
		times["built-in " + setting] = await gpu_ms(view)
	camera.free()
	return times


func _video_memory() -> int:
	return RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_VIDEO_MEM_USED)


func _band_camera(scene: LensScene) -> TiltShiftCamera:
	var camera: TiltShiftCamera = scene.add_camera()
	camera.blur_model = TiltShiftCamera.BLUR_MODEL_BAND
	camera.blur_size = RADIUS
	for side: String in ["near", "far"]:
		camera.set(side + "_range", scene.focus_distance() * RANGE)
		camera.set(side + "_transition", scene.focus_distance() * TRANSITION)
	return camera
