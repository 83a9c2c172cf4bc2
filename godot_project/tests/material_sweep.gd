extends "foliage_suite.gd"
## Every switch and choice of StandardMaterial3D, one at a time, against a plain
## MultiMeshInstance3D.

## These need something that the scene lacks, or draw nothing by themselves.
const LEFT_OUT = [
	"resource_", "stencil_", "use_particle_trails", "shadow_to_opacity", "depth_test", "blend_mode"
]
const FORWARD_PLUS_ONLY = "subsurf_scatter"


func test_every_feature():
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
	for setting in settings:
		var material = Props.make(
			StandardMaterial3D.new(),
			textured.merged({distance_fade_max_distance = 3, point_size = 8}).merged(setting)
		)
		plant([Vector3.ZERO], {}, Props.tree(material, material))
		await check_like_plain(str(setting))
		foliage.free()
