@abstract
extends "benchmark.gd"
## What the foliage benchmarks share.

const Plants := preload("res://demo/art/plants.gd")
## Metres between trees.
const SPACING: float = 4.0


## A square forest round the origin, in no order.
func scatter(count: int) -> PackedVector3Array:
	var random: RandomNumberGenerator = RandomNumberGenerator.new()
	random.seed = 1
	var feet: PackedVector3Array = []
	for index: int in count:
		feet.append(Vector3(random.randf() - 0.5, 0, random.randf() - 0.5) * sqrt(count) * SPACING)
	return feet


## Filled through its buffer, as a loaded one is.
func forest(mesh: Mesh, feet: PackedVector3Array) -> MultiMesh:
	var buffer: PackedFloat32Array = []
	for foot: Vector3 in feet:
		buffer.append_array([1, 0, 0, foot.x, 0, 1, 0, foot.y, 0, 0, 1, foot.z, 0, 0, 0, 0])
	var multimesh: MultiMesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_custom_data = true
	multimesh.mesh = mesh
	multimesh.instance_count = feet.size()
	multimesh.buffer = buffer
	return multimesh


## The tree's leaves alone.
func crown() -> ArrayMesh:
	var mesh: ArrayMesh = Plants.tree()
	mesh.surface_remove(0)
	return mesh
