extends Node3D
## Pulls the focus from one actor to the other, and back.

@onready var _camera: TiltShiftCamera = $TiltShiftCamera
@onready var _actors: Array[Node3D] = [$Near, $Far]


func _on_timer_timeout() -> void:
	_actors.reverse()
	_camera.pull_focus(_actors[0], 1.2)
