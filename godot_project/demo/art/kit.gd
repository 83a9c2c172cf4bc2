extends RefCounted
## Collects coloured shapes, each 1 m across before scaling, and draws each kind as one MultiMesh.

enum Shape { BOX, BALL, ROOF, CYLINDER, CONE, BLADE }

var _pieces: Dictionary[Shape, Array] = {}


func add(
	shape: Shape, at: Vector3, size: Vector3, color: Color, custom: Color = Color(0, 0, 0, 0)
) -> void:
	place(shape, Transform3D(Basis.from_scale(size), at), color, custom)


func place(
	shape: Shape, placement: Transform3D, color: Color, custom: Color = Color(0, 0, 0, 0)
) -> void:
	var pieces: Array = _pieces.get_or_add(shape, [])
	pieces.append([placement, color, custom])


## Lit, unless it has a [param glow], in times white.
static func paint(glow: float = 0.0) -> StandardMaterial3D:
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.roughness = 0.75
	if glow > 0.0:
		material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		material.albedo_color = Color(glow, glow, glow).linear_to_srgb()
	return material


func build(material: Material = paint()) -> Node3D:
	var built: Node3D = Node3D.new()
	for shape: Shape in _pieces:
		var multimesh: MultiMesh = MultiMesh.new()
		multimesh.transform_format = MultiMesh.TRANSFORM_3D
		multimesh.use_colors = true
		multimesh.use_custom_data = true
		multimesh.mesh = _unit_mesh(shape)
		multimesh.instance_count = _pieces[shape].size()
		for index: int in multimesh.instance_count:
			var piece: Array = _pieces[shape][index]
			multimesh.set_instance_transform(index, piece[0])
			multimesh.set_instance_color(index, piece[1])
			multimesh.set_instance_custom_data(index, piece[2])
		var drawn: MultiMeshInstance3D = MultiMeshInstance3D.new()
		drawn.multimesh = multimesh
		drawn.material_override = material
		built.add_child(drawn)
	return built


static func _unit_mesh(shape: Shape) -> Mesh:
	match shape:
		Shape.BALL:
			var ball: SphereMesh = SphereMesh.new()
			ball.radial_segments = 14
			ball.rings = 7
			return ball
		Shape.CYLINDER, Shape.CONE:
			var cylinder: CylinderMesh = CylinderMesh.new()
			cylinder.height = 1.0
			cylinder.top_radius = 0.0 if shape == Shape.CONE else 0.5
			cylinder.radial_segments = 9
			cylinder.rings = 0
			return cylinder
		Shape.BLADE:
			var blade: SurfaceTool = SurfaceTool.new()
			blade.begin(Mesh.PRIMITIVE_TRIANGLES)
			blade.set_normal(Vector3(0, 0.6, 0.8))
			for corner: Vector3 in [Vector3(-0.5, 0, 0), Vector3(0, 1, 0), Vector3(0.5, 0, 0)]:
				blade.add_vertex(corner)
			return blade.commit()
	return PrismMesh.new() if shape == Shape.ROOF else BoxMesh.new()
