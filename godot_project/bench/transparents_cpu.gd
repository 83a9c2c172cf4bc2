extends "benchmark.gd"
## The CPU time that keeping up with many nodes adds to a frame.

const Paints := preload("lens/paints.gd")
const FRAMES: int = 240

var _texture: Texture2D = Paints.spot()
var _mesh: Mesh = BoxMesh.new()


func run(_arguments: PackedStringArray) -> void:
	print_row("CPU ms", ["first frame", "in sight", "out of sight"])
	await _measure("20 meshes", 20, _new_mesh)
	await _measure("5,000 meshes", 5000, _new_mesh)
	await _measure("5,000 sprites", 5000, _new_sprite)
	await _measure("50,000 sprites", 50000, _new_sprite)
	print_notes()


func _new_mesh() -> Node3D:
	var node: MeshInstance3D = MeshInstance3D.new()
	node.mesh = _mesh
	return node


func _new_sprite() -> Node3D:
	var node: Sprite3D = Sprite3D.new()
	node.texture = _texture
	return node


func _measure(title: String, count: int, make: Callable) -> void:
	var view: SubViewport = add_view(Vector2i(128, 72))
	for index: int in count:
		var node: Node3D = make.call()
		node.position = Vector3(index % 100 - 50, 0, -5 - index / 100.0) * 2
		view.add_child(node)
	var camera: TiltShiftCamera = TiltShiftCamera.new()
	camera.far = 100.0
	view.add_child(camera)
	note(title, await _total_of(3))
	for turn: float in [0.0, PI]:
		camera.rotation.y = turn
		await frames(WARM_UP_FRAMES)
		note(title, await _total_of(FRAMES) / FRAMES)
	view.free()
	await frames(1)


func _total_of(count: int) -> float:
	var total: float = 0.0
	for frame: int in count:
		await frames(1)
		total += monitored(["Transparent things"])
	return total
