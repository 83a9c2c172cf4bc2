extends Node3D
## A scene that can be drawn through any point of a lens, with the lens that it is shot through.

const Kit := preload("res://demo/art/kit.gd")

## More than any scene reaches, as a share of the height.
const LARGEST_BLUR: float = 0.065

var material: ShaderMaterial = ShaderMaterial.new()
var sky: Color = Color(0.62, 0.76, 0.92)
var eye: Vector3
var subject: Vector3
var fov: float = 40.0
## Radians.
var tilt: float = 0.0
## The blur radius of what is infinitely far behind an untilted plane, as a share of the height.
var far_blur: float
var lens_points: int = 512
var frames: int = 1
## Radians a frame.
var pan: float = 0.0

var kit: Kit = Kit.new()


func camera_transform(frame: int) -> Transform3D:
	var aimed: Transform3D = Transform3D(Basis.looking_at(subject - eye), eye)
	return aimed.rotated_local(Vector3.UP, pan * frame)


func focus_distance() -> float:
	return eye.distance_to(subject)


## Metres.
func aperture_radius() -> float:
	return far_blur * 2.0 * tan(deg_to_rad(fov) / 2.0) * focus_distance()


## In view space, scaled so that its dot product with a point on the plane is 1.
func focal_plane() -> Vector3:
	return Vector3(0, -tan(tilt), -1) / focus_distance()


## Draws the scene as one point of the lens sees it, in metres from its middle. No camera can shear
## to a tilted plane, so for that the material does.
func look_from(point: Vector2) -> void:
	if tilt != 0:
		material.set_shader_parameter("focal_plane", focal_plane())
		material.set_shader_parameter("lens_point", point)
		return
	var camera: Camera3D = get_viewport().get_camera_3d()
	var rid: RID = camera.get_camera_rid()
	var height: float = 2.0 * camera.near * tan(deg_to_rad(fov) / 2.0)
	var offset: Vector2 = -point * camera.near / focus_distance()
	RenderingServer.camera_set_frustum(rid, height, offset, camera.near, camera.far)
	RenderingServer.camera_set_transform(
		rid, camera.transform.translated_local(Vector3(point.x, point.y, 0))
	)


## Adds a camera with the same lens.
func add_camera() -> TiltShiftCamera:
	var camera: TiltShiftCamera = TiltShiftCamera.new()
	camera.fov = fov
	camera.transform = camera_transform(0)
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = sky
	camera.focus_mode = TiltShiftCamera.FOCUS_MODE_DISTANCE
	camera.focus_distance = focus_distance()
	camera.plane_tilt = tilt
	camera.blur_model = TiltShiftCamera.BLUR_MODEL_LENS
	camera.blur_size = LARGEST_BLUR
	var focal_length: float = 0.012 / tan(deg_to_rad(fov) / 2.0)
	camera.lens_miniature_scale = 2.0 * aperture_radius() * camera.lens_f_stop / focal_length
	add_child(camera)
	return camera


func _ready() -> void:
	material.shader = preload("thin_lens.gdshader")
	material.set_shader_parameter("patterns", _patterns())
	var built: Node3D = kit.build(material)
	add_child(built)
	# The lens moves things into view from outside it.
	built.propagate_call("set_extra_cull_margin", [100.0])


## Red holds a grid of windows and green holds mottling.
func _patterns() -> ImageTexture:
	var noise: FastNoiseLite = FastNoiseLite.new()
	noise.frequency = 0.08
	var mottling: Image = noise.get_seamless_image(128, 128)
	var image: Image = Image.create_empty(128, 128, false, Image.FORMAT_RG8)
	for y: int in 128:
		for x: int in 128:
			var window: bool = x % 32 in range(9, 23) and y % 32 in range(7, 25)
			image.set_pixel(x, y, Color(0.08 if window else 1.0, mottling.get_pixel(x, y).r, 0))
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)
