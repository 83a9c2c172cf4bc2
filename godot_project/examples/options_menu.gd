extends Node3D
## Lets the player switch the blur off, limit its cost, and choose a look.

@onready var _camera: TiltShiftCamera = $TiltShiftCamera
@onready var _looks: OptionButton = $Menu/Rows/Look


func _on_blur_toggled(is_on: bool) -> void:
	TiltShiftCamera.set_blur_allowed(is_on)


func _on_quality_item_selected(index: int) -> void:
	TiltShiftCamera.set_quality_limit(index)


func _on_look_item_selected(index: int) -> void:
	_camera.look = load("res://addons/diorama/looks/%s.tres" % _looks.get_item_text(index))
