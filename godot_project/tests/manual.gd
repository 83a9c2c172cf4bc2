extends "suite.gd"
## The examples of the docs. Each is the body of a function, on a scene with the nodes that they
## name.


func test_each_example_runs():
	view.size = Vector2i(64, 36)
	for example in JSON.parse_string(FileAccess.get_file_as_string("res://tests/examples.json")):
		var script = GDScript.new()
		# Under tests/, so that the default warnings apply, as they do in a new project.
		script.resource_path = "res://tests/example_%d.gd" % example.hash()
		script.source_code = (
			"extends Node3D\nvar finished: bool\nfunc run() -> void:\n"
			+ (example + "finished = true").indent("\t")
		)
		holds("it compiles: " + example, script.reload() == OK)
		var scene = add(script.new())
		add(TiltShiftCamera.new(), {name = "TiltShiftCamera", position = Vector3(0, 9, 20)}, scene)
		add(
			FadingFoliage.new(),
			{
				name = "FadingFoliage",
				multimesh = Props.forest(Props.tree(), [Vector3.ZERO, Vector3.ONE])
			},
			scene
		)
		for title in ["Car", "Player", "Tower", "Scatter"]:
			add(
				Node3D.new(),
				{name = title, position = Vector3(title.length(), 0, -title.length() * 2)},
				scene
			)
		scene.run()
		await frames(90)
		holds("it finishes: " + example, scene.finished)
		scene.free()
