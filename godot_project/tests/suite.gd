@tool
extends Node
## What every suite has: a small view, and checks that the Rust side judges.

const Picture = preload("picture.gd")
const Props = preload("props.gd")
const SIZE = Vector2i(320, 180)

var renderer = RenderingServer.get_current_rendering_method()
var on_gl = renderer == "gl_compatibility"
var view
var camera
var environment = Environment.new()

var _pictures_taken = 0


func _init():
	environment.background_mode = Environment.BG_COLOR
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	view = add_view()
	view.world_3d = World3D.new()
	view.world_3d.environment = environment


## Another view has the first one's world.
func add_view():
	var added = SubViewport.new()
	added.size = SIZE
	added.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	added.world_3d = view.world_3d if view else null
	add_child(added)
	return added


func add(node, properties = {}, parent = view):
	parent.add_child(Props.make(node, properties))
	return node


## Sharp from 9 m to 11 m, and blurred by 9 px nearer than 5 m and past 21 m.
func add_tilt_shift(method, properties = {}, parent = view):
	var band = {
		fov = 50,
		blur_method = method,
		blur_size = 0.05,
		focal_point = Vector3(0, 0, -10),
		focus_smoothing = 0,
		near_range = 1,
		near_transition = 4,
		far_range = 1,
		far_transition = 10,
	}
	return add(TiltShiftCamera.new(), band.merged(properties, true), parent)


## An unlit rectangle that the camera sees at [param pixels], [param depth] metres ahead.
func card(pixels, depth, color_or_material):
	var low = camera.project_position(pixels.position, depth)
	var high = camera.project_position(pixels.end, depth)
	var extent = (camera.global_basis.inverse() * (high - low)).abs()
	var mesh = Props.make(QuadMesh.new(), {size = Vector2(extent.x, extent.y)})
	mesh.material = (
		Props.unlit(color_or_material) if color_or_material is Color else color_or_material
	)
	return add(
		MeshInstance3D.new(),
		{mesh = mesh, transform = Transform3D(camera.global_basis, (low + high) / 2)}
	)


func wall(depth, color_or_material):
	return card(Rect2(-SIZE, SIZE * 5), depth, color_or_material)


func frames(count):
	for frame in count:
		await get_tree().process_frame


## The next frame that is drawn.
func shoot(from = view):
	await RenderingServer.frame_post_draw
	var image = from.get_texture().get_image()
	var file = "%s %d.png" % [name, _pictures_taken]
	if OS.has_feature("web"):
		print("picture ", file, " ", Marshalls.raw_to_base64(image.save_png_to_buffer()))
	else:
		var folder = OS.get_cmdline_user_args()[1]
		DirAccess.make_dir_recursive_absolute(folder)
		image.save_png(folder.path_join(file))
	_pictures_taken += 1
	await get_tree().process_frame
	return Picture.new(image)


## Edits are polled by the clock, and must show within this.
func quarter_second():
	var end = Time.get_ticks_msec() + 250
	while Time.get_ticks_msec() < end:
		await get_tree().process_frame
	await frames(2)


## Autofocus takes a few frames to read, and then a fifth of a second to bring the blur in.
func let_autofocus_look():
	await frames(24)


func focus_depth(of = camera):
	return -camera.to_local(of.get_current_focal_point()).z


## A figure to show beside the test's name.
func report(text):
	print("@ ", JSON.stringify({"Report": text}))


func between(what, measured, least, most):
	var value = float(measured) if is_finite(measured) else null
	print("@ ", JSON.stringify({"Check": [what, value, least, most]}, "", true, true))


func near(what, measured, expected, tolerance):
	between(what, measured, expected - tolerance, expected + tolerance)


func holds(what, condition):
	between(what, 1 if condition else 0, 1, 1)


## The case must log exactly one error or warning that holds [param text], from here on.
func expect(text):
	print("@ ", JSON.stringify({"Expect": text}))


## True if the case must leave something out, for what this build of the engine lacks.
func skips_unless(is_able, reason):
	if not is_able:
		print("@ ", JSON.stringify({"Skip": reason}))
	return not is_able


## Checks the radius at an edge of Props.stripes() against what the camera says of [param point].
func check_radius(what, picture, pixel, point):
	var predicted = absf(camera.get_blur_at(point)) * picture.image.get_height()
	near(what, picture.radius_at(pixel), predicted, 0.5 + 0.1 * predicted)
	return predicted
