extends RefCounted
## Fire, glass and water, made as any game would make them.


static func _see_through(color: Color) -> StandardMaterial3D:
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.albedo_color = color
	material.roughness = 0.15
	return material


static func _shown(mesh: PrimitiveMesh, material: Material, at: Vector3) -> MeshInstance3D:
	var node: MeshInstance3D = MeshInstance3D.new()
	mesh.material = material
	node.mesh = mesh
	node.position = at
	return node


## Soft round particles that rise [param height] metres, and go from one colour to the other.
static func _plume(height: float, size: float, colors: PackedColorArray) -> CPUParticles3D:
	var spot: GradientTexture2D = GradientTexture2D.new()
	spot.gradient = Gradient.new()
	spot.gradient.colors = [Color.WHITE, Color(1, 1, 1, 0)]
	spot.fill = GradientTexture2D.FILL_RADIAL
	spot.fill_from = Vector2(0.5, 0.5)
	spot.fill_to = Vector2(0.5, 0)
	var material: StandardMaterial3D = _see_through(Color.WHITE)
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.billboard_mode = BaseMaterial3D.BILLBOARD_PARTICLES
	material.vertex_color_use_as_albedo = true
	material.albedo_texture = spot
	var card: QuadMesh = QuadMesh.new()
	card.size = Vector2.ONE * size
	card.material = material

	var plume: CPUParticles3D = CPUParticles3D.new()
	plume.mesh = card
	plume.amount = 30
	plume.lifetime = 2.0
	plume.preprocess = plume.lifetime
	plume.emission_shape = CPUParticles3D.EMISSION_SHAPE_SPHERE
	plume.emission_sphere_radius = size / 4
	plume.direction = Vector3.UP
	plume.spread = 12.0
	plume.gravity = Vector3.ZERO
	plume.initial_velocity_min = 0.6 * height / plume.lifetime
	plume.initial_velocity_max = height / plume.lifetime
	plume.color_ramp = Gradient.new()
	plume.color_ramp.colors = colors
	return plume


static func bonfire(at: Vector3) -> Node3D:
	var fire: CPUParticles3D = _plume(4.5, 2.0, [Color(1, 0.55, 0.1), Color(0.9, 0.1, 0, 0)])
	var sparks: CPUParticles3D = _plume(11, 0.3, [Color(1, 0.9, 0.5), Color(1, 0.5, 0.1, 0.3)])
	sparks.spread = 25.0
	for glowing: CPUParticles3D in [fire, sparks]:
		var material: StandardMaterial3D = glowing.mesh.surface_get_material(0)
		material.blend_mode = BaseMaterial3D.BLEND_MODE_ADD
	var smoke: CPUParticles3D = _plume(16, 3.5, [Color(0.2, 0.2, 0.2, 0.4), Color(1, 1, 1, 0)])
	smoke.position.y = 4.0
	fire.position = at
	fire.add_child(sparks)
	fire.add_child(smoke)
	return fire


static func fountain(at: Vector3, radius: float) -> Node3D:
	var disc: CylinderMesh = CylinderMesh.new()
	disc.top_radius = radius
	disc.bottom_radius = radius
	disc.height = 0.3
	var pond: Node3D = _shown(disc, _see_through(Color(0.15, 0.6, 0.9, 0.6)), at)
	var spray: CPUParticles3D = _plume(16, 0.5, [Color.WHITE, Color(0.7, 0.9, 1, 0.5)])
	spray.amount = 120
	spray.gravity = Vector3.DOWN * 7
	pond.add_child(spray)
	return pond


static func glass_dome(at: Vector3, radius: float) -> Node3D:
	var dome: SphereMesh = SphereMesh.new()
	dome.is_hemisphere = true
	dome.radius = radius
	dome.height = radius
	return _shown(dome, _see_through(Color(0.7, 0.95, 1, 0.3)), at)
