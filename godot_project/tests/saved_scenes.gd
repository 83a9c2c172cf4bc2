extends "suite.gd"
## Scenes saved by a release open whole, here on a headless server.

const FIXTURES = "res://tests/fixtures/"
## What a scene that stores nothing means. Changing one changes every such scene.
const DEFAULTS = "defaults.cfg"


func _own_properties(node):
	var listed = ClassDB.class_get_property_list(node.get_class(), true)
	return (
		listed
		. filter(func(property): return property.type != TYPE_NIL)
		. map(func(property): return property.name)
	)


func test_defaults_have_not_changed():
	var defaults = ConfigFile.new()
	defaults.load(FIXTURES + DEFAULTS)
	var nodes = add(load(FIXTURES + "all_defaults.tscn").instantiate()).get_children()
	for node in nodes + [TiltShiftLook.new()]:
		for property in defaults.get_section_keys(node.get_class()):
			holds(property, node.get(property) == defaults.get_value(node.get_class(), property))
		near(
			"properties that are not null",
			_own_properties(node).filter(func(property): return node.get(property) != null).size(),
			defaults.get_section_keys(node.get_class()).size(),
			0
		)


func test_every_stored_value_is_kept():
	var packed = load(FIXTURES + "every_property.tscn")
	var scene = add(packed.instantiate())
	var state = packed.get_state()
	camera = scene.get_node("Camera")
	for property in _own_properties(camera.look):
		holds("the look's " + property, camera.look.get(property) == camera.get(property))
	for at in [1, 2, 3, 5]:
		var node = scene.get_node(state.get_node_path(at))
		var stored = {}
		for index in state.get_node_property_count(at):
			stored[state.get_node_property_name(at, index)] = state.get_node_property_value(
				at, index
			)
		for property in _own_properties(node):
			var value = node.get(property)
			if value is Array:
				value = value.map(node.get_path_to)
			holds(
				property,
				(
					stored.get(StringName(property))
					== (node.get_path_to(value) if value is Node else value)
				)
			)


func test_the_focus_follows_with_nothing_drawn():
	var scene = add(load(FIXTURES + "every_property.tscn").instantiate())
	scene.get_node("Foliage").fade_enabled = true
	scene.get_node("Target").position = Vector3(1, 2, -30)
	await frames(2)
	camera = scene.get_node("Camera")
	near(
		"the focal point",
		camera.focal_point.distance_to(Vector3(1, 2, -30) + camera.focus_offset),
		0,
		1e-5
	)
	between("an opacity", scene.get_node("Foliage").get_instance_opacity(0), 0, 1)
