extends "foliage_suite.gd"
## Every switch and choice of StandardMaterial3D, one at a time, against a plain
## MultiMeshInstance3D, and as a transparent thing under the blur.

## These need something that the scene lacks, or draw nothing by themselves.
const LEFT_OUT = [
	"resource_", "stencil_", "use_particle_trails", "shadow_to_opacity", "depth_test", "blend_mode"
]
const ELSEWHERE = ["fixed_size", "use_point_size", "use_z_clip_scale", "use_fov_override"]
const FORWARD_PLUS_ONLY = "subsurf_scatter"


## Lights the scene, and gives the properties of each material.
func _sweep():
	add(DirectionalLight3D.new(), {rotation = Vector3(-0.4, 0.5, 0)})
	environment.ambient_light_color = Color(0.3, 0.3, 0.3)
	var checker = Props.checker_texture()
	var settings = [
		{blend_mode = BaseMaterial3D.BLEND_MODE_ADD},
		{stencil_mode = BaseMaterial3D.STENCIL_MODE_OUTLINE}
	]
	var textured = {}
	for property in ClassDB.class_get_property_list("BaseMaterial3D", true):
		if (
			LEFT_OUT.any(property.name.begins_with)
			or (FORWARD_PLUS_ONLY in property.name and renderer != "forward_plus")
		):
			continue
		if property.hint_string == "Texture2D":
			textured[property.name] = checker
		elif property.type == TYPE_BOOL:
			settings.append(
				{
					property.name:
					not ClassDB.class_get_property_default_value(
						"StandardMaterial3D", property.name
					)
				}
			)
		elif property.hint == PROPERTY_HINT_ENUM and not property.name.ends_with("_channel"):
			for choice in range(1, property.hint_string.count(",") + 1):
				settings.append({property.name: choice})
	between("settings swept", settings.size(), 60, 200)
	textured.merge({distance_fade_max_distance = 3, point_size = 8})
	return settings.map(func(setting): return [str(setting), textured.merged(setting)])


func test_every_feature():
	for swept in _sweep():
		var material = Props.make(StandardMaterial3D.new(), swept[1])
		plant([Vector3.ZERO], {}, Props.tree(material, material))
		await check_like_plain(swept[0])
		foliage.free()


## The other renderers take minutes to compile as many, and their twins differ only in the ending.
func test_every_feature_has_a_twin(canvas_method):
	camera = add_tilt_shift(canvas_method, {current = true})
	var faint = {
		transparency = BaseMaterial3D.TRANSPARENCY_ALPHA, albedo_color = Color(1, 1, 1, 0.99)
	}
	for swept in _sweep():
		var material = Props.make(StandardMaterial3D.new(), swept[1].merged(faint))
		material.albedo_texture = null
		var thing = card(Rect2(120, 50, 80, 80), 10, material)
		camera.effect_enabled = false
		var plain = await shoot()
		camera.effect_enabled = true
		var middle = Rect2i(125, 55, 70, 70)
		# These draw the card elsewhere.
		if not ELSEWHERE.any(material.get):
			near(swept[0], (await shoot()).difference(plain, middle), 0, 2)
		thing.free()
