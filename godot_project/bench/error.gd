extends "benchmark.gd"
## Saves each scene as a true lens, the built-in blur and ours draw it. `cargo xtask bench` scores
## them.

const BuiltInBlur := preload("built_in_blur.gd")
const LensScene := preload("lens/lens_scene.gd")
const LensScenes := preload("lens/veiled_scenes.gd")
const TrueLens := preload("lens/true_lens.gd")

const SIZE: Vector2i = Vector2i(960, 540)
## The built-in's radius is tried at each of these times the true one.
const STRENGTHS: PackedFloat64Array = [0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.1, 1.25]
const QUALITIES: PackedStringArray = ["low", "medium", "high"]

var _view: SubViewport
var _scene: LensScene
var _camera: TiltShiftCamera


## Takes a folder for what does not depend on our blur, which is drawn only if missing, then a
## folder for the rest, then the scenes.
func run(arguments: PackedStringArray) -> void:
	var has_peers: bool = RenderingServer.get_current_rendering_method() == "forward_plus"
	for scene_name: String in arguments.slice(2):
		_view = add_view(SIZE)
		_view.use_hdr_2d = true
		_scene = LensScenes.new().build(scene_name)
		_view.add_child(_scene)
		_camera = _scene.add_camera()
		_camera.effect_enabled = false
		var kept: String = arguments[0].path_join(scene_name)
		if has_peers and not _is_saved(kept.path_join("circle_high/%s" % STRENGTHS[-1])):
			await _save_peers(kept)
		if not _is_saved(kept.path_join("truth/1")):
			await _save(kept.path_join("truth/1"), TrueLens.draw.bind(_view, _scene))
		await _save_ours(arguments[1].path_join(scene_name))
		_view.free()


func _is_saved(folder: String) -> bool:
	return FileAccess.file_exists(folder.path_join("%d.png" % (_scene.frames - 1)))


func _save_ours(folder: String) -> void:
	_camera.effect_enabled = true
	# Materials that were there before the blur was switched on get their twins a frame later.
	await frames(2)
	for quality: int in QUALITIES.size():
		_camera.blur_quality = quality
		await _save(folder.path_join(QUALITIES[quality] + "/1"), TrueLens.grab.bind(_view))
	_camera.blur_quality = TiltShiftCamera.BLUR_QUALITY_MEDIUM
	_camera.blur_method = TiltShiftCamera.BLUR_METHOD_QUAD
	await _save(folder.path_join("quad/1"), TrueLens.grab.bind(_view))


func _save_peers(folder: String) -> void:
	var focus: float = _scene.focus_distance()
	for setting: String in ["hexagon_low", "circle_high"]:
		for strength: float in STRENGTHS:
			var radius: float = _scene.far_blur * SIZE.y * strength
			_camera.attributes = BuiltInBlur.attributes(
				setting, radius, focus, focus, BuiltInBlur.THIN_LENS
			)
			await _save(folder.path_join("%s/%s" % [setting, strength]), TrueLens.grab.bind(_view))
	_camera.attributes = null


## [param draw] gives the picture in linear light.
func _save(folder: String, draw: Callable) -> void:
	DirAccess.make_dir_recursive_absolute(folder)
	for frame: int in _scene.frames:
		_camera.transform = _scene.camera_transform(frame)
		_camera.force_update_transform()
		var image: Image = await draw.call()
		(await TrueLens.mean(_view, [image], true)).save_png(folder.path_join("%d.png" % frame))
