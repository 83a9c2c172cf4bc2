extends RefCounted
## Generated trees and grass.


## About 8 m high, with bark and alpha-cut leaves as two surfaces.
static func tree() -> ArrayMesh:
	var random: RandomNumberGenerator = RandomNumberGenerator.new()
	random.seed = 3
	var wood: SurfaceTool = SurfaceTool.new()
	var leaves: SurfaceTool = SurfaceTool.new()
	leaves.begin(Mesh.PRIMITIVE_TRIANGLES)
	_add_limb(wood, Vector3.ZERO, Vector3.UP * 6.0, 0.28)
	for limb: int in 7:
		var start: Vector3 = Vector3.UP * (2.8 + limb * 0.4)
		var tip: Vector3 = (
			start + Vector3(1.9 - limb * 0.17, 1.5, 0).rotated(Vector3.UP, limb * 2.4)
		)
		_add_limb(wood, start, tip, 0.1)
		for sprig: int in 12:
			var offset: Vector3 = (
				Vector3(random.randfn(), random.randfn() * 0.7, random.randfn()).limit_length(1.6)
			)
			var turn: Vector3 = Vector3(random.randf(), random.randf(), random.randf()) * TAU
			_add_sprig(leaves, Transform3D(Basis.from_euler(turn), tip + offset * 0.55))

	var bark: StandardMaterial3D = StandardMaterial3D.new()
	bark.albedo_color = Color(0.42, 0.3, 0.21)
	wood.set_material(bark)
	leaves.set_material(leaf_material())
	return leaves.commit(wood.commit())


static func leaf_material() -> StandardMaterial3D:
	var image: Image = Image.create_empty(128, 128, false, Image.FORMAT_RGBA8)
	image.fill(Color(0.8, 0.85, 0.6, 0))
	for leaf: int in 15:
		var heading: float = leaf * 2.4
		var center: Vector2 = (
			Vector2(64, 64) + Vector2.from_angle(heading) * sqrt(leaf + 0.5) * 11.5
		)
		for y: int in range(center.y - 18, center.y + 18):
			for x: int in range(center.x - 18, center.x + 18):
				var along: Vector2 = (Vector2(x, y) - center).rotated(-heading) / Vector2(18, 9)
				if absf(along.y) < 1.0 - along.x * along.x:
					var shade: float = 0.75 + 0.05 * (leaf % 4) + 0.08 * signf(along.y)
					image.set_pixel(x, y, Color(shade, shade, shade * 0.75))
	image.generate_mipmaps()
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.albedo_texture = ImageTexture.create_from_image(image)
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
	material.alpha_scissor_threshold = 0.4
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.specular_mode = BaseMaterial3D.SPECULAR_DISABLED
	material.backlight_enabled = true
	material.backlight = Color(0.5, 0.55, 0.3)
	return material


## A tuft of blades that sways.
static func grass() -> ArrayMesh:
	var tuft: SurfaceTool = SurfaceTool.new()
	tuft.begin(Mesh.PRIMITIVE_TRIANGLES)
	tuft.set_normal(Vector3.UP)
	for blade: int in 7:
		var height: float = 0.45 + 0.09 * (blade % 4)
		for corner: Vector3 in [
			Vector3(0.12, 0, -0.04), Vector3(0.3, height, 0), Vector3(0.12, 0, 0.04)
		]:
			tuft.set_uv(Vector2(0, corner.y / height))
			tuft.add_vertex(corner.rotated(Vector3.UP, blade * 2.4))
	var material: ShaderMaterial = ShaderMaterial.new()
	material.shader = preload("grass.gdshader")
	tuft.set_material(material)
	return tuft.commit()


static func _add_limb(wood: SurfaceTool, from: Vector3, to: Vector3, radius: float) -> void:
	var limb: CylinderMesh = CylinderMesh.new()
	limb.height = from.distance_to(to)
	limb.bottom_radius = radius
	limb.top_radius = radius * 0.4
	limb.radial_segments = 7
	limb.rings = 0
	var turn: Quaternion = Quaternion(Vector3.UP, from.direction_to(to))
	wood.append_from(limb, 0, Transform3D(turn, (from + to) / 2))


## Both faces, with normals that point out of the crown, so that it is lit as one round mass.
static func _add_sprig(leaves: SurfaceTool, placement: Transform3D) -> void:
	for corner: int in [0, 1, 2, 2, 1, 3, 0, 2, 1, 1, 2, 3]:
		var uv: Vector2 = Vector2(corner & 1, corner >> 1)
		var at: Vector3 = placement * (Vector3(uv.x - 0.5, uv.y - 0.5, 0) * 1.7)
		leaves.set_uv(uv)
		leaves.set_normal((at - Vector3.UP * 4.0).normalized())
		leaves.add_vertex(at)
