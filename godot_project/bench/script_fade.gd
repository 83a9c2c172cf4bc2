extends RefCounted
## The peer of FadingFoliage: the fade as a game would script it, for upright trees of one size.

const CELL: float = 8.0
const START: float = 1.0
const LENGTH: float = 1.5
const HEIGHT: float = 8.0

var _multimesh: MultiMesh
var _feet: PackedVector3Array
var _cells: Dictionary[Vector2i, Array] = {}
var _fading: Dictionary[int, float] = {}


func _init(multimesh: MultiMesh, feet: PackedVector3Array) -> void:
	_multimesh = multimesh
	_feet = feet
	for index: int in feet.size():
		var cell: Array = _cells.get_or_add(_cell_of(feet[index]), [])
		cell.append(index)


func loop_over_all(eye: Vector3) -> void:
	for index: int in _feet.size():
		var opacity: float = _opacity(_feet[index], eye)
		if opacity < 1.0:
			_write(index, opacity)


func loop_over_grid(eye: Vector3) -> void:
	for index: int in _near(eye, eye):
		var opacity: float = _opacity(_feet[index], eye)
		if opacity < 1.0:
			_write(index, opacity)


## Adds a clock, a target and zones.
func loop_over_grid_with_all(eye: Vector3, target: Vector3, zones: PackedVector3Array) -> void:
	var leaving: Dictionary[int, bool] = {}
	for index: int in _near(eye, target):
		var foot: Vector3 = _feet[index]
		var on_sight: Vector3 = Geometry3D.get_closest_point_to_segment(foot, eye, target)
		if minf(_opacity(foot, eye), _opacity(foot, on_sight)) < 0.4:
			leaving[index] = true
			_fading.get_or_add(index, 1.0)
	for index: int in _fading.keys():
		_fading[index] = move_toward(_fading[index], 0.0 if index in leaving else 1.0, 0.05)
		_write(index, _fading[index])
		if _fading[index] == 1.0:
			_fading.erase(index)
	for zone: Vector3 in zones:
		for index: int in _near(zone, zone):
			var opacity: float = smoothstep(1.5, 2.5, zone.distance_to(_feet[index]))
			if opacity < 1.0:
				_write(index, opacity)


func _cell_of(point: Vector3) -> Vector2i:
	return Vector2i(floori(point.x / CELL), floori(point.z / CELL))


func _near(from: Vector3, to: Vector3) -> Array:
	var low: Vector2i = _cell_of(from.min(to) - Vector3.ONE * CELL)
	var high: Vector2i = _cell_of(from.max(to) + Vector3.ONE * CELL)
	var found: Array = []
	for x: int in range(low.x, high.x + 1):
		for z: int in range(low.y, high.y + 1):
			found.append_array(_cells.get(Vector2i(x, z), []))
	return found


func _opacity(foot: Vector3, eye: Vector3) -> float:
	var side: float = (Vector2(eye.x - foot.x, eye.z - foot.z).length() - START) / LENGTH
	var end: float = (absf(eye.y - foot.y - HEIGHT / 2) - HEIGHT / 2 - START) / LENGTH
	return minf(clampf(side, 0.0, 1.0) + clampf(end, 0.0, 1.0), 1.0)


func _write(index: int, opacity: float) -> void:
	_multimesh.set_instance_custom_data(index, Color(opacity, 0, 0, 0))
