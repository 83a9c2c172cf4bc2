extends SceneTree
## Saves the manual's pictures in the folder named after `--`: each example, and the looks.

const SIZE: Vector2i = Vector2i(640, 360)
## For each look: where its camera is, what that looks at, and its field of view.
const SHOTS: Dictionary[String, Array] = {
	"miniature": [Vector3(34, 45, 45), Vector3(-4, 0, 0), 32.0],
	"city_builder": [Vector3(24, 30, 24), Vector3(-4, 0, 0), 45.0],
	"top_down": [Vector3(-6, 16, 4), Vector3(-6, 0, 1), 60.0],
	"hd2d": [Vector3(13, 10, 1), Vector3(-6, 0, 1), 35.0],
	"cinematic": [Vector3(1, 1.5, -1), Vector3(-6, 1, 1.2), 36.0],
	"chase": [Vector3(-13, 2.8, 1.2), Vector3(-6, 1.2, 1.2), 60.0],
}


func _initialize() -> void:
	RenderingServer.directional_shadow_atlas_set_size(2048, true)
	var folder: String = OS.get_cmdline_user_args()[0]
	for file: String in DirAccess.get_files_at("res://examples"):
		if file.ends_with(".tscn"):
			var picture: Image = await _shoot(_open(file), 8)
			picture.save_png(folder.path_join(file.get_basename() + ".png"))
	var sheet: Image = Image.create_empty(SIZE.x * 2, SIZE.y * 3, false, Image.FORMAT_RGB8)
	for index: int in SHOTS.size():
		var look: String = SHOTS.keys()[index]
		var view: SubViewport = _open("parts/village.tscn")
		var car: Node3D = (load("res://examples/parts/car.tscn") as PackedScene).instantiate()
		car.position = Vector3(-6, 0, 1.2)
		var camera: TiltShiftCamera = TiltShiftCamera.new()
		camera.look = load("res://addons/diorama/looks/%s.tres" % look)
		camera.look_at_from_position(SHOTS[look][0], SHOTS[look][1])
		camera.fov = SHOTS[look][2]
		var title: Label = Label.new()
		title.text = " " + look
		title.add_theme_constant_override("outline_size", 8)
		for node: Node in [car, camera, title]:
			view.add_child(node)
		var corner: Vector2i = SIZE * Vector2i(index % 2, index >> 1)
		sheet.blit_rect(await _shoot(view, 8), Rect2i(Vector2i.ZERO, SIZE), corner)
	sheet.save_png(folder.path_join("looks.png"))
	quit()


func _open(file: String) -> SubViewport:
	var view: SubViewport = SubViewport.new()
	view.size = SIZE
	view.own_world_3d = true
	view.msaa_3d = Viewport.MSAA_4X
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	view.add_child((load("res://examples/" + file) as PackedScene).instantiate())
	root.add_child(view)
	return view


func _shoot(view: SubViewport, frames: int) -> Image:
	for frame: int in frames:
		await RenderingServer.frame_post_draw
	var picture: Image = view.get_texture().get_image()
	picture.convert(Image.FORMAT_RGB8)
	view.queue_free()
	await process_frame
	return picture
