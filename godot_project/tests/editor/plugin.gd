@tool
extends EditorPlugin


func _ready():
	var files = EditorInterface.get_resource_filesystem()
	await get_tree().create_timer(1.0).timeout
	while files.is_scanning():
		await get_tree().process_frame
	EditorInterface.get_editor_settings().set_setting("interface/editor/update_continuously", true)
	add_child(load("res://tests/runner.gd").new())
