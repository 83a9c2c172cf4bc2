@tool
extends RefCounted
## Things to put in a test's scene.

## White right of the picture's middle and black left of it, and so on every fifth of its width.
## The edges lie on the screen, so they show the blur's radius on any shape.
const STRIPES = """render_mode unshaded, cull_disabled;
uniform float white = 1.0;
void fragment() { ALBEDO = vec3(white * step(0.5, fract(SCREEN_UV.x * 2.5 + 0.25))); }"""


static func make(object, properties):
	for property in properties:
		assert(property in object, property)
		object.set(property, properties[property])
	return object


static func unlit(color, properties = {}):
	var plain = {shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED, albedo_color = color}
	return make(StandardMaterial3D.new(), plain.merged(properties))


static func shaded_by(code, header = "shader_type spatial;\n"):
	return make(ShaderMaterial.new(), {shader = make(Shader.new(), {code = header + code})})


static func stripes():
	return shaded_by(STRIPES)


static func box(size, material):
	return make(BoxMesh.new(), {size = size, material = material})


## 12 m high: a trunk 1 m wide, under a crown 4 m wide from 8 m up. Each is a surface.
static func tree(bark = unlit(Color.WHITE), leaves = unlit(Color.GREEN)):
	var mesh = ArrayMesh.new()
	for part in [[Vector3(1, 8, 1), 4, bark], [Vector3(4, 4, 4), 10, leaves]]:
		var surface = SurfaceTool.new()
		surface.append_from(box(part[0], null), 0, Transform3D(Basis(), Vector3.UP * part[1]))
		surface.set_material(part[2])
		surface.commit(mesh)
	return mesh


## [param places] are positions or transforms.
static func forest(mesh, places = [Vector3.ZERO]):
	var multimesh = make(MultiMesh.new(), {transform_format = MultiMesh.TRANSFORM_3D, mesh = mesh})
	multimesh.instance_count = places.size()
	for index in places.size():
		var place = places[index]
		multimesh.set_instance_transform(
			index, Transform3D(Basis(), place) if place is Vector3 else place
		)
	return multimesh


## Where a flat thing lies along `plane`, `behind` metres beyond it.
static func parallel_to(plane, behind):
	return Transform3D(Basis.looking_at(plane.normal), plane.get_center() + plane.normal * behind)


static func checker_texture():
	var image = Image.create_empty(16, 16, false, Image.FORMAT_RGBA8)
	for at in 256:
		var odd = ((at >> 2) ^ (at >> 6)) & 1
		image.set_pixel(
			at & 15, at >> 4, Color(0.9, 0.7, 1, 1) if odd else Color(0.3, 0.6, 0.8, 0.2)
		)
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)
