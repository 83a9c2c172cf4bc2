extends "suite.gd"
## Each scene in `examples/` runs, and its nodes change the picture as its recipe says.


func _find(scene, classes):
	return scene.find_children("*").filter(func(node): return node.get_class() in classes)


func test_each_example_shows_its_effect():
	var files = Array(DirAccess.get_files_at("res://examples"))
	files = files.filter(func(file): return file.ends_with(".tscn"))
	between("examples", files.size(), 10, 99)
	view.world_3d.environment = null
	for file in files:
		var scene = add(load("res://examples/" + file).instantiate())
		# Shadows are most of the time that a software renderer takes.
		for sun in _find(scene, ["DirectionalLight3D"]):
			sun.shadow_enabled = false
		# Time passes quickly, so that animations and timers get to act.
		Engine.time_scale = 12
		await let_autofocus_look()
		Engine.time_scale = 1
		scene.process_mode = Node.PROCESS_MODE_DISABLED
		var shown = await shoot()
		var blurs = _find(scene, ["TiltShiftCamera", "TiltShiftEffect"])
		for blur in blurs:
			for point in (
				blur.focus_targets.map(func(it): return it.global_position) + [blur.focal_point]
			):
				between(file + ": its subject", absf(blur.get_blur_at(point)), 0, 0.002)
			blur.effect_enabled = false
		for foliage in _find(scene, ["FadingFoliage"]):
			foliage.fade_enabled = false
		await frames(2)
		between(file + ": the change", (await shoot()).difference(shown), 30, 255)
		scene.free()


func test_the_options_menu_works():
	var scene = add(load("res://examples/options_menu.tscn").instantiate())
	# Compatibility leaks a sky that is freed before any frame.
	await frames(1)
	var rows = scene.get_node("Menu/Rows")
	for on in [false, true]:
		rows.get_node("Blur").button_pressed = on
		holds("the switch", TiltShiftCamera.is_blur_allowed() == on)
	for index in 3:
		rows.get_node("Quality").item_selected.emit(index)
		near("the limit", TiltShiftCamera.get_quality_limit(), index, 0)
	for index in rows.get_node("Look").item_count:
		rows.get_node("Look").item_selected.emit(index)
		holds("a look", scene.get_node("TiltShiftCamera").look is TiltShiftLook)
