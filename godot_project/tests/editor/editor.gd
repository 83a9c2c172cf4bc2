@tool
extends "../suite.gd"
## The nodes in the real editor, driven by its own mouse and buttons where it has no API.

const CLASSES = [
	"TiltShiftCamera", "TiltShiftEffect", "TiltShiftLook", "FadingFoliage", "FoliageFadeZone"
]

var _path
var _viewport = EditorInterface.get_editor_viewport_3d(0)


func _exit_tree():
	EditorInterface.close_scene()


func _node(title):
	return EditorInterface.get_edited_scene_root().get_node(title)


## A camera that looks at far stripes, a tree that would be gone for any viewer, and a zone.
func _open():
	var root = Props.make(Node3D.new(), {name = "Scene"})
	var stripes = {
		name = "Stripes",
		mesh = Props.box(Vector3(900, 900, 1), Props.stripes()),
		position = Vector3(0, 0, -60)
	}
	var lens = {
		name = "Camera",
		focus_mode = 2,
		focus_distance = 2,
		near_range = 0.6,
		far_range = 0.8,
		blur_size = 0.02,
		fov = 40,
		position = Vector3(0, 0.5, 1.5)
	}
	var small = Transform3D(Basis.from_scale(Vector3.ONE * 0.12), Vector3.ZERO)
	var trees = {
		name = "Foliage",
		multimesh =
		Props.forest(Props.tree(Props.unlit(Color.RED), Props.unlit(Color.BLUE)), [small])
	}
	add(MeshInstance3D.new(), stripes, root)
	add(TiltShiftCamera.new(), lens, root)
	add(
		FadingFoliage.new(),
		trees.merged({position = Vector3(-2, 0, 1), fade_start_distance = 0.3, fade_length = 0.4}),
		root
	)
	add(FoliageFadeZone.new(), {name = "Zone", radius = 0.7, falloff = 0.5, strength = 0}, root)
	for child in root.get_children():
		child.owner = root
	var packed = PackedScene.new()
	packed.pack(root)
	root.free()
	_path = "res://%s.tscn" % name.replace(" ", "_")
	ResourceSaver.save(packed, _path)
	EditorInterface.open_scene_from_path(_path)
	await frames(3)
	EditorInterface.set_main_screen_editor("3D")
	await frames(5)


## Puts a plain camera in the place of ours, with an effect below [param parent] that does the same.
func _use_an_effect(parent):
	var root = EditorInterface.get_edited_scene_root()
	var old = _node("Camera")
	add(Camera3D.new(), {name = "Plain", fov = old.fov, position = old.position}, root).owner = root
	var effect = add(TiltShiftEffect.new(), {name = "Effect"}, _node(parent))
	for property in ["focus_mode", "focus_distance", "near_range", "far_range", "blur_size"]:
		effect.set(property, old.get(property))
	effect.owner = root
	old.free()
	await frames(3)
	return effect


func _select(title):
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(_node(title))
	EditorInterface.edit_node(_node(title))
	await frames(5)


func _history():
	var manager = EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(
		manager.get_object_history_id(EditorInterface.get_edited_scene_root())
	)


func _saved():
	EditorInterface.save_scene_as(_path, false)
	await frames(2)
	return FileAccess.get_file_as_string(_path)


func _shown(node):
	var listed = node.get_property_list().filter(
		func(property): return property.usage & PROPERTY_USAGE_EDITOR
	)
	return listed.map(func(property): return property.name)


## The tooltips of the Scene dock's warning signs.
func _warnings():
	await get_tree().create_timer(1.0).timeout
	var tips = ""
	for tree in EditorInterface.get_base_control().find_children("*", "Tree", true, false):
		var item = tree.get_root() if tree.get_parent().is_class("SceneTreeEditor") else null
		while item:
			for button in item.get_button_count(0):
				tips += item.get_button_tooltip_text(0, button).replace("\n", " ")
			item = item.get_next_in_tree()
	return tips


func _preview(on):
	for button in _viewport.get_parent().get_parent().find_children("*", "CheckBox", true, false):
		if button.text == "Preview":
			button.button_pressed = on
	await frames(4)


## The share of a row near the top that is neither black nor white, as blurred stripes are.
func _grey_share():
	var image = (await shoot(_viewport)).image
	var row = range(image.get_width()).map(func(x): return image.get_pixel(x, 70).g)
	return row.filter(func(level): return level > 0.15 and level < 0.85).size() / float(row.size())


func _drag(from, to):
	var pixels = [from, from.lerp(to, 0.5), to].map(_viewport.get_camera_3d().unproject_position)
	var corner = _viewport.get_parent().global_position
	var button = {button_index = MOUSE_BUTTON_LEFT}
	for event in [
		Props.make(InputEventMouseMotion.new(), {position = corner + pixels[0]}),
		Props.make(
			InputEventMouseButton.new(),
			button.merged({position = corner + pixels[0], pressed = true})
		),
		Props.make(
			InputEventMouseMotion.new(),
			{position = corner + pixels[1], button_mask = MOUSE_BUTTON_MASK_LEFT}
		),
		Props.make(
			InputEventMouseMotion.new(),
			{position = corner + pixels[2], button_mask = MOUSE_BUTTON_MASK_LEFT}
		),
		Props.make(InputEventMouseButton.new(), button.merged({position = corner + pixels[2]})),
	]:
		get_window().push_input(event)
		await frames(1)


func test_icons_and_help():
	await _open()
	for title in CLASSES:
		EditorInterface.get_script_editor().goto_help("class_name:" + title)
		await frames(5)
		var pages = EditorInterface.get_script_editor().find_children(
			title, "EditorHelp", true, false
		)
		var text = pages[0].find_children("*", "RichTextLabel", true, false)[0].get_parsed_text()
		holds(title + " has a page", "Property Descriptions" in text)
		near("members with no help", text.countn("no description"), 0, 0)
		var manifest = ConfigFile.new()
		manifest.load("res://addons/diorama/diorama.gdextension")
		holds(
			"its icon",
			load("res://addons/diorama/" + manifest.get_value("icons", title)) is Texture2D
		)
		await shoot(get_window())


func test_inspector_and_warnings():
	await _open()
	camera = _node("Camera")
	await _select("Camera")
	await shoot(get_window())
	for step in [
		["blur_model", 1, "lens_f_stop", "near_range"],
		["focus_mode", 1, "focal_point", "focus_distance"],
		["blur_method", 3, "layers_count", "blur_size"]
	]:
		holds("before " + step[0], step[3] in _shown(camera) and not step[2] in _shown(camera))
		camera.set(step[0], step[1])
		holds("after " + step[0], step[2] in _shown(camera) and not step[3] in _shown(camera))
	holds("measured bounds have no fields", not "bounds_height" in _shown(_node("Foliage")))
	if not on_gl:
		camera.attributes = Props.make(
			CameraAttributesPractical.new(), {dof_blur_far_enabled = true}
		)
	camera.blur_method = TiltShiftCamera.BLUR_METHOD_COMPOSITOR
	_node("Foliage").multimesh = null
	var tips = await _warnings()
	holds("the camera's warning", ("no compositor" if on_gl else "own depth of field") in tips)
	holds("the foliage's warning", "nothing to fade" in tips)


func test_blur_shows_only_in_the_preview():
	await _open()
	await _select("Camera")
	between("the free view", await _grey_share(), 0, 0.03)
	await _preview(true)
	between("the preview", await _grey_share(), 0.05, 0.3)
	_node("Camera").focus_mode = TiltShiftCamera.FOCUS_MODE_AUTO
	await quarter_second()
	await frames(8)
	between("with autofocus on the stripes", await _grey_share(), 0, 0.03)
	await _preview(false)


## Before any look is shown: the editor previews that on a thread, and Rust's standard library
## crashes as a thread ends if the debug library that it once called has been unloaded.
func test_nothing_is_lost_and_nothing_of_ours_is_saved():
	await _open()
	_node("Camera").focus_targets = [_node("Zone")]
	_node("Foliage").fade_camera = _node("Camera")
	_node("Foliage").preview_in_editor = true
	await frames(3)
	var saved = await _saved()
	for word in [
		"compositor", "cull_mask", "material_override", "focal_point", "diorama_", "visualizer"
	]:
		holds("no " + word, not word in saved)
	for title in ["Camera", "Foliage"]:
		var node = _node(title)
		var copy = node.duplicate()
		for property in ClassDB.class_get_property_list(node.get_class(), true):
			if not property.type in [TYPE_NIL, TYPE_ARRAY, TYPE_OBJECT]:
				holds(
					"a duplicate's " + property.name,
					copy.get(property.name) == node.get(property.name)
				)
		copy.free()
		var root = node.get_parent()
		var index = node.get_index()
		root.remove_child(node)
		await frames(2)
		root.add_child(node)
		root.move_child(node, index)
		node.owner = root
	holds("after undoing a delete", await _saved() == saved)
	EditorInterface.open_scene_from_path("res://tests/fixtures/every_property.tscn")
	await frames(3)
	EditorInterface.close_scene()
	await frames(3)
	holds("after switching tabs", await _saved() == saved)
	near(
		"reloading",
		GDExtensionManager.reload_extension("res://addons/diorama/diorama.gdextension"),
		GDExtensionManager.LOAD_STATUS_OK,
		0
	)
	await frames(3)
	holds("after reloading the extension", await _saved() == saved)
	await _select("Camera")
	await _preview(true)
	between("the preview after reloading", await _grey_share(), 0.05, 0.3)
	await _preview(false)


func test_an_effect_is_composed_in_the_preview():
	await _open()
	var effect = await _use_an_effect(".")
	await _select("Plain")
	await _preview(true)
	var share = await _grey_share()
	between("the preview", share, 0.05, 0.3)
	effect.focus_targets = [_node("Stripes")]
	between("with a target", await _grey_share(), 0, 0.03)
	effect.focus_targets = []
	effect.look = Props.make(TiltShiftLook.new(), {blur_size = 0.06})
	effect.look_blend_time = 9
	between("with a look of three times the size", await _grey_share() / share, 2.5, 4)
	holds("it hides the node's own", "look" in _shown(effect) and not "blur_size" in _shown(effect))
	effect.focus_mode = TiltShiftEffect.FOCUS_MODE_AUTO
	var saved = await _saved()
	for far in [-60, -200]:
		_node("Stripes").position.z = far
		await quarter_second()
		await frames(4)
		near("autofocus", effect.get_current_focal_point().z, far + 0.5, 0.2)
		between("on the stripes", await _grey_share(), 0, 0.03)
	_node("Stripes").position.z = -60
	holds("nothing that is saved has changed", await _saved() == saved)
	await _select("Effect")
	await shoot(get_window())
	await _preview(false)

	var settings = EditorInterface.get_editor_settings()
	settings.set_setting("interface/editor/update_continuously", false)
	await get_tree().create_timer(3.0).timeout
	var drawn = Engine.get_frames_drawn()
	await get_tree().create_timer(1.0).timeout
	between("frames drawn at rest", Engine.get_frames_drawn() - drawn, 0, 1)
	settings.set_setting("interface/editor/update_continuously", true)


func test_an_effect_has_the_cameras_handles_and_warnings():
	await _open()
	var effect = await _use_an_effect("Plain")
	var focus = Vector3(0, 0.5, -0.5)
	for title in ["Plain/Effect", "Plain"]:
		await _select(title)
		await _drag(focus, focus + Vector3.FORWARD)
		near("dragged from " + title, effect.focus_distance, 3, 0.03)
		await shoot(get_window())
		_history().undo()
		near("undone", effect.focus_distance, 2, 0)
	effect.plane_alignment = TiltShiftEffect.PLANE_ALIGNMENT_TARGETS
	add(TiltShiftEffect.new(), {}, _node("Plain")).owner = effect.owner
	var tips = await _warnings()
	holds("its warnings", "two or more focus targets" in tips and "has a blur already" in tips)


func test_foliage_has_a_preview_switch():
	await _open()
	_node("Foliage").fade_start_distance = 100
	var trunk = Vector2i(_viewport.get_camera_3d().unproject_position(Vector3(-2, 0.5, 1)))
	for on in [false, true, false]:
		_node("Foliage").preview_in_editor = on
		await frames(3)
		holds(
			"previewing: %s" % on,
			(await shoot(_viewport)).image.get_pixelv(trunk).is_equal_approx(Color.RED) != on
		)
	near(
		"dialogs that popped up",
		get_window().get_embedded_subwindows().size() + DisplayServer.get_window_list().size(),
		1,
		0
	)


func test_handles_drag_and_undo():
	await _open()
	var half_height = 2 * tan(deg_to_rad(20))
	var focus = Vector3(0, 0.5, -0.5)
	var tilted = Vector3(0, cos(0.5), -sin(0.5))
	for step in [
		["Zone", "radius", Vector3(0.7, 0, 0), Vector3(1, 0, 0), 1.0],
		["Zone", "falloff", Vector3(0, 0, 1.2), Vector3(0, 0, 1.5), 0.8],
		["Camera", "focus_distance", focus, focus + Vector3.FORWARD, 3.0],
		[
			"Camera",
			"far_range",
			focus + Vector3(0, -half_height, -0.8),
			focus + Vector3(0, -half_height, -1.4),
			1.4
		],
		[
			"Camera",
			"plane_tilt",
			focus + Vector3.UP * half_height,
			focus + tilted * half_height,
			0.5
		],
	]:
		await _select(step[0])
		var before = _node(step[0]).get(step[1])
		await _drag(step[2], step[3])
		near(step[1], _node(step[0]).get(step[1]), step[4], 0.03)
		await shoot(get_window())
		_history().undo()
		near(step[1] + " undone", _node(step[0]).get(step[1]), before, 0)
	_node("Foliage").bounds_mode = FadingFoliage.BOUNDS_MODE_CUSTOM
	await _select("Foliage")
	await _drag(Vector3(-2, 0.72, 1), Vector3(-2, 1.44, 1))
	near("bounds_height", _node("Foliage").bounds_height, 12, 0.2)
	await shoot(get_window())
