extends "suite.gd"
## Seeded camera paths, with the defaults. The picture shows the blur's size, and each frame's is
## read where the boxes say that the subject is.

const PATHS = ["orbit", "dolly", "zoom", "cuts", "snapped cuts", "sky"]
const FRAMES = 72
const MIDDLE = Vector2(160, 90)

var _boxes = []
var _random = RandomNumberGenerator.new()


func _block(center, size):
	_boxes.append(AABB(center - size / 2, size))
	add(MeshInstance3D.new(), {mesh = Props.box(size, Props.unlit(Color.WHITE)), position = center})


func _scatter(count, reach, size):
	for index in count:
		var place = Vector3(_random.randf_range(-1, 1), 0, _random.randf_range(-1, 1)) * reach
		_block(place, size * Vector3(1, _random.randf_range(0.3, 1), 1))


## 0 for the sky.
func _depth_at(pixel):
	var nearest = INF
	for box in _boxes:
		var hit = box.intersects_ray(camera.position, camera.project_ray_normal(pixel))
		nearest = nearest if hit == null else minf(nearest, -camera.to_local(hit).z)
	return nearest if is_finite(nearest) else 0.0


## On an edge, or over the sky, there is no one subject.
func _has_subject():
	var depth = _depth_at(MIDDLE)
	var corners = [Vector2(3, 3), Vector2(-3, 3), Vector2(3, -3), Vector2(-3, -3)]
	return corners.all(func(corner): return absf(_depth_at(MIDDLE + corner) - depth) < 0.1 * depth)


func _pose(path, frame, turn, away, rise):
	var time = frame / 60.0
	var at = Vector3.ZERO
	match path:
		"orbit":
			turn += time * 1.2
		"dolly":
			at = Vector3(sin(turn), 0, cos(turn)) * (time - 0.6) * away * 0.4
		"zoom":
			away *= 1 + 1.5 * clampf(2 * time - 0.7, 0, 1)
		"cuts", "snapped cuts":
			turn += (frame / 24) * 2.1
			away *= [1.0, 2.4, 0.9][frame / 24]
			if path == "snapped cuts" and frame % 24 == 0:
				camera.snap_focus()
	camera.look_at_from_position(at + Vector3(cos(turn), rise, sin(turn)).normalized() * away, at)
	if path == "sky":
		camera.rotate_object_local(Vector3.RIGHT, 1.9 * smoothstep(0.25, 0.08, absf(time - 0.6)))


func _play(method, away, rise):
	var report_of = []
	for path in PATHS:
		var shown = {blur_method = method, debug_view = TiltShiftCamera.DEBUG_VIEW_BLUR_SIZE}
		camera = add(TiltShiftCamera.new(), shown)
		var turn = _random.randf() * TAU
		var worst = 0.0
		var subjects = 0
		var distance_blurs = 0
		for frame in FRAMES:
			_pose(path, frame, turn, away, rise)
			await RenderingServer.frame_post_draw
			var full = camera.get_blur_at(camera.to_global(Vector3.FORWARD * 3000))
			distance_blurs += 1 if full > 0.5 * camera.blur_size else 0
			if _has_subject():
				subjects += 1
				# The picture is white at the largest radius that this frame has.
				var share = Picture.new(view.get_texture().get_image()).light(160, 90).g
				worst = maxf(worst, share * full / camera.blur_size)
			await get_tree().process_frame
		between(path + ": the subject's worst blur", worst, 0, 0.25)
		between(path + ": frames with a subject", subjects, 8, FRAMES)
		between(path + ": frames with a blurred distance", distance_blurs, FRAMES / 3, FRAMES)
		report_of.append("%s %.2f" % [path, worst])
		camera.free()
	report("the subject's worst blur, over blur_size: " + ", ".join(report_of))


func test_a_town():
	_random.seed = 1
	_block(Vector3.DOWN, Vector3(2000, 2, 2000))
	_scatter(24, 24, Vector3(5, 28, 5))
	await _play(TiltShiftCamera.BLUR_METHOD_AUTO, 32, 1.0)


func test_houses_in_a_void():
	_random.seed = 2
	_scatter(30, 20, Vector3(6, 12, 6))
	await _play(TiltShiftCamera.BLUR_METHOD_QUAD, 30, 1.4)


func test_a_figure_among_pillars():
	_random.seed = 3
	_block(Vector3.DOWN * 2, Vector3(2000, 2, 2000))
	_block(Vector3.ZERO, Vector3(1, 2, 1))
	_scatter(16, 30, Vector3(1.5, 12, 1.5))
	await _play(TiltShiftCamera.BLUR_METHOD_AUTO, 8, 0.3)
