extends "benchmark.gd"
## LAYERS against no blur at all, on ground from 53 m to the horizon whose shading costs more and
## more.

const COSTLY: String = """shader_type spatial;
uniform int steps;
varying vec3 world;
void vertex() { world = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz; }
void fragment() {
	vec2 at = world.xz * 0.05;
	for (int i = 0; i < steps; i++) { at += sin(at.yx * 1.7 + float(i)) * 0.3; }
	ALBEDO = vec3(0.3 + 0.2 * sin(at), 0.2);
}"""


func run(_arguments: PackedStringArray) -> void:
	var view: SubViewport = add_view(Vector2i(960, 540) if in_software() else Vector2i(1920, 1080))
	var material: ShaderMaterial = ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = COSTLY
	var ground: MeshInstance3D = MeshInstance3D.new()
	ground.mesh = PlaneMesh.new()
	ground.scale = Vector3.ONE * 2000
	ground.material_override = material
	view.add_child(ground)
	var sun: DirectionalLight3D = DirectionalLight3D.new()
	sun.rotation.x = -1.0
	view.add_child(sun)
	var camera: TiltShiftCamera = TiltShiftCamera.new()
	camera.fov = 40
	camera.transform = Transform3D(Basis(Vector3.RIGHT, -0.4), Vector3.UP * 40)
	camera.blur_method = TiltShiftCamera.BLUR_METHOD_LAYERS
	view.add_child(camera)

	print_row("whole frame, ms", ["no blur", "layers", "ratio"])
	for steps: int in [0, 48, 192]:
		material.set_shader_parameter("steps", steps)
		var times: Array[float] = []
		for enabled: bool in [false, true]:
			camera.effect_enabled = enabled
			times.append(await frame_ms())
		print_row("%d steps of shading a pixel" % steps, [times[0], times[1], times[1] / times[0]])
