extends "suite.gd"
## The blur beside the engine's other features.

const MIDDLE = Vector2i(160, 90)
const COLORS = [
	Color(0.08, 0.05, 0.1), Color(0.7, 0.3, 0.15), Color(0.3, 0.55, 0.8), Color(0.85, 0.85, 0.8)
]


class Counter:
	extends CompositorEffect
	var calls = 0

	func _render_callback(_type, _data):
		calls += 1


class Scripted:
	extends TiltShiftCamera
	var ticks = 0

	func _ready():
		ticks = 100

	func _process(_delta):
		ticks += 1


## Stripes far away at the top; below them, a far and a sharp card of each colour.
func _stage(method):
	camera = add_tilt_shift(method)
	var stripes = Props.stripes()
	stripes.set_shader_parameter("white", 0.3)
	card(Rect2(-20, -20, 360, 80), 30, stripes)
	for at in COLORS.size():
		card(Rect2(at * 80, 60, 80, 60), 30, COLORS[at])
		card(Rect2(at * 80, 120, 80, 60), 10, COLORS[at])


func _check_stage(what, settling = 0):
	camera.effect_enabled = false
	await frames(settling)
	var plain = await shoot()
	camera.effect_enabled = true
	await frames(settling)
	var picture = await shoot()
	between(
		what + ": the radius",
		picture.radius_at(Vector2i(160, 25)) - plain.radius_at(Vector2i(160, 25)),
		6,
		11
	)
	for at in COLORS.size():
		between(
			"%s: flat colour %d" % [what, at],
			picture.difference(plain, Rect2i(at * 80 + 30, 85, 20, 10)),
			0,
			2
		)
		between(
			"%s: sharp colour %d" % [what, at],
			picture.difference(plain, Rect2i(at * 80 + 30, 150, 20, 10)),
			0,
			1
		)


func test_each_tonemapper(method):
	_stage(method)
	environment.tonemap_exposure = 1.5
	for white in [1, 4]:
		for mapper in 5:
			Props.make(
				environment,
				{tonemap_mode = mapper, tonemap_white = white, tonemap_agx_white = 4 * white}
			)
			await _check_stage("tonemapper %d, white %d" % [mapper, white])


func test_environment_effects(method):
	_stage(method)
	Props.make(environment, {tonemap_mode = Environment.TONE_MAPPER_FILMIC, tonemap_exposure = 1.5})
	environment.fog_light_color = Color(0.3, 0.3, 0.3)
	var effects = ["glow_enabled", "fog_enabled", "adjustment_enabled"]
	effects += {forward_plus = ["ssr_enabled", "ssao_enabled"], mobile = []}.get(
		renderer, ["ssao_enabled"]
	)
	for effect in effects:
		environment.set(effect, true)
		await _check_stage(effect)
		environment.set(effect, false)


func test_antialiasing_and_scaling(method):
	_stage(method)
	environment.tonemap_mode = Environment.TONE_MAPPER_ACES
	var settings = [{msaa_3d = Viewport.MSAA_4X}, {scaling_3d_scale = 0.5}]
	if renderer == "forward_plus":
		settings += [
			{use_taa = true},
			{scaling_3d_scale = 0.5, scaling_3d_mode = Viewport.SCALING_3D_MODE_FSR2}
		]
	for setting in settings:
		var before = {}
		for property in setting:
			before[property] = view.get(property)
		await shoot()
		Props.make(view, setting)
		await _check_stage(str(setting), 12 if "use_taa" in setting or setting.size() > 1 else 0)
		Props.make(view, before)


func test_transparent_viewport(method):
	# Mobile's usual buffer has two bits of alpha.
	Props.make(view, {transparent_bg = true, use_hdr_2d = renderer == "mobile"})
	camera = add_tilt_shift(method)
	for depth in [30, 3]:
		var shape = card(Rect2(160, -50, 300, 300), depth, Color.WHITE)
		var picture = await shoot()
		near("outside", picture.light(130, 90).a, 0, 0.005)
		near("inside", picture.light(190, 90).a, 1, 0.005)
		near("on the edge", picture.mean(Rect2i(159, 60, 2, 60)).a, 0.5, 0.06)
		for x in [155, 160, 165]:
			# Compatibility multiplies by alpha after it encodes.
			var color = picture.image.get_pixel(x, 90) if on_gl else picture.light(x, 90)
			between("colour over alpha", color.g / color.a, 0.9, 1.1)
		shape.free()


func test_split_screen(method):
	camera = add_tilt_shift(method)
	wall(30, Props.stripes())
	var views = [view, add_view(), add_view()]
	add_tilt_shift(method, {blur_size = 0.025}, views[1])
	add(Camera3D.new(), {fov = 50}, views[2])
	for again in 2:
		for at in 3:
			near("view %d" % at, (await shoot(views[at])).radius_at(MIDDLE), [9, 4.5, 0][at], 0.8)
		Props.make(camera, {cull_mask = camera.cull_mask, compositor = null})


func test_users_effects_still_run(method):
	camera = add_tilt_shift(
		method,
		{
			focus_mode = TiltShiftCamera.FOCUS_MODE_AUTO,
			blur_model = TiltShiftCamera.BLUR_MODEL_SCREEN
		}
	)
	wall(30, Props.stripes())
	for holder in [add(WorldEnvironment.new(), {environment = environment}), camera]:
		var counter = Counter.new()
		holder.compositor = Props.make(
			Compositor.new(), {compositor_effects = [counter] as Array[CompositorEffect]}
		)
		near("the blur", (await shoot()).radius_at(Vector2i(160, 10)), 9, 1)
		near("its calls", counter.calls, 0 if on_gl else 1, 0)
		camera.effect_enabled = false
		await shoot()
		near("its calls without ours", counter.calls, 0 if on_gl else 2, 0)
		camera.effect_enabled = true
		near("the user's own list", holder.compositor.compositor_effects.size(), 1, 0)


func test_resizing_every_frame(method):
	camera = add_tilt_shift(method, {blur_size = 0.1})
	wall(30, Color(0.5, 0.8, 0.5))
	for size in [
		Vector2i(1, 1),
		Vector2i(2, 2),
		Vector2i(3, 5),
		Vector2i(33, 31),
		Vector2i(257, 65),
		Vector2i(9, 201)
	]:
		view.size = size
		camera.blur_quality = (camera.blur_quality + 1) % 3
		near("at %s" % size, (await shoot()).mean().g, 0.604, 0.02)


func test_subclass_with_its_own_callbacks(method):
	camera = add(Scripted.new(), {blur_method = method, blur_size = 0.05, focus_smoothing = 0})
	var striped = wall(30, Props.stripes())
	camera.focus_targets = [add(Node3D.new(), {position = Vector3(0, 0, -5)})]
	near("the radius", check_radius("the blur", await shoot(), MIDDLE, striped.position), 9, 0.01)
	between("its own callbacks", camera.ticks, 101, 110)
