extends Node
## Shows one stage at a time, with live controls. After `--`, `stills FOLDER` or `film FOLDER`
## saves pictures instead.

enum Place { TOWN, NIGHT, CANYON, FOREST }
enum Blur { DIORAMA, BUILT_IN, NONE }

const Stage := preload("stages/stage.gd")
const Town := preload("stages/town.gd")
const Canyon := preload("stages/canyon.gd")
const Forest := preload("stages/forest.gd")
const ControlPanel := preload("panel.gd")
## The built-in blur's radius in pixels, for each unit of its amount.
const BUILT_IN_PIXELS: float = 64.0

var _stage: Stage
var _panel: ControlPanel
var _gpu_time: Label
var _built_in: CameraAttributesPractical = CameraAttributesPractical.new()


func _ready() -> void:
	RenderingServer.viewport_set_measure_render_time(get_viewport().get_viewport_rid(), true)
	_show(Place.TOWN)
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	if arguments.size() == 2:
		await (_save_film if arguments[0] == "film" else _save_stills).call(arguments[1])
		get_tree().quit()


func _process(_delta: float) -> void:
	_gpu_time.text = (
		"%.2f ms"
		% RenderingServer.viewport_get_measured_render_time_gpu(get_viewport().get_viewport_rid())
	)
	var camera: TiltShiftCamera = _stage.camera
	var focus: float = -camera.to_local(camera.get_current_focal_point()).z
	_built_in.dof_blur_near_distance = focus - camera.near_range
	_built_in.dof_blur_near_transition = camera.near_transition
	_built_in.dof_blur_far_distance = focus + camera.far_range
	_built_in.dof_blur_far_transition = camera.far_transition
	_built_in.dof_blur_amount = camera.blur_size * get_window().size.y / BUILT_IN_PIXELS


func _show(place: Place) -> void:
	if _stage:
		_stage.queue_free()
		_panel.queue_free()
	match place:
		Place.CANYON:
			_stage = Canyon.new()
		Place.FOREST:
			_stage = Forest.new()
		_:
			_stage = Town.new(place == Place.NIGHT)
	add_child(_stage)
	_stage.camera.make_current()
	_build_panel(place)


func _build_panel(place: Place) -> void:
	_panel = ControlPanel.new()
	_panel.add_choice("Place", ["Town", "Town by night", "Canyon", "Forest"], place, _show)
	_panel.add_choice("Blur", ["Diorama", "Godot's own", "None"], Blur.DIORAMA, _choose_blur)
	_gpu_time = Label.new()
	_panel.add_row("GPU time", _gpu_time)
	var camera: TiltShiftCamera = _stage.camera
	for choice: String in ["blur_method", "blur_quality", "blur_model", "debug_view"]:
		_panel.add_property(camera, choice)
	_panel.add_property(camera, "blur_size", 0.05)
	_panel.add_property(camera, "vertical_bias", 1.0)
	_panel.add_property(camera, "plane_tilt", 1.4, -1.4)
	_panel.add_property(camera, "bokeh_blades", 9.0)
	_panel.add_property(camera, "bokeh_highlight_boost", 1.0)
	if _stage.trees:
		_panel.add_property(_stage.trees, "fade_style")
		_panel.add_property(_stage.trees, "fade_time", 1.0)
		_panel.add_row("Arrow keys walk", Control.new())
	add_child(_panel)


## Compatibility has no blur of its own.
func _choose_blur(blur: Blur) -> void:
	var built_in: bool = blur == Blur.BUILT_IN and RenderingServer.get_rendering_device() != null
	_built_in.dof_blur_near_enabled = built_in
	_built_in.dof_blur_far_enabled = built_in
	_stage.camera.attributes = _built_in
	_stage.camera.effect_enabled = blur == Blur.DIORAMA


func _save(path: String, settling_frames: int = 2) -> void:
	for frame: int in settling_frames:
		await get_tree().process_frame
	await RenderingServer.frame_post_draw
	get_viewport().get_texture().get_image().save_png(path)


func _save_stills(folder: String) -> void:
	for place: Place in Place.values():
		await get_tree().process_frame
		_show(place)
		_stage.seconds = 2.2
		_stage.pose(0.0)
		_stage.set_process(false)
		var path: String = folder.path_join(str(Place.keys()[place]).to_lower())
		_panel.hide()
		await _save(path + ".png")
		if place == Place.TOWN:
			_choose_blur(Blur.NONE)
			await _save(path + "_unblurred.png")
		elif place == Place.FOREST:
			_panel.show()
			_stage.trees.fade_enabled = false
			await _save(path + "_unfaded.png")


func _save_film(folder: String) -> void:
	for place: Place in [Place.TOWN, Place.FOREST]:
		await get_tree().process_frame
		_show(place)
		_panel.hide()
		for frame: int in 20:
			await _save(folder.path_join("%d-%02d.png" % [place, frame]), 0)
