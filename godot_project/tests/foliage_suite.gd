extends "suite.gd"
## What the foliage suites share. The camera has a wide orthographic view, so that it sees the whole
## of a tree however close it stands.

## A cylinder 1 m in radius that is gone within 2 m of its axis, half there at 4 m, and whole at 6
## m.
const SLIM = {
	bounds_mode = 1,
	bounds_height = 12,
	bounds_bottom_radius = 1,
	bounds_top_radius = 1,
	fade_start_distance = 1,
	fade_length = 4,
}

var foliage
## Of the colour buffer, in the picture's steps. The engine's stand-in shaders round differently.
var one_step = 2 if renderer == "mobile" else 1


func _init():
	super()
	camera = add_eye(view)


func add_eye(parent, at = Vector3(0, 6, 4)):
	return add(
		Camera3D.new(),
		{projection = Camera3D.PROJECTION_ORTHOGONAL, size = 15, far = 100, position = at},
		parent
	)


func plant(places = [Vector3.ZERO], properties = {}, mesh = Props.tree()):
	foliage = add(
		FadingFoliage.new(),
		SLIM.merged({multimesh = Props.forest(mesh, places)}).merged(properties, true)
	)
	return foliage


## The share that is drawn of a square round [param point].
func drawn_at(picture, point, half = Vector2i(4, 16)):
	return picture.share_lit(Rect2i(Vector2i(camera.unproject_position(point)) - half, half * 2))


## Checks the trunk and the crown of an upright tree.
func check_tree(what, picture, expected, foot = Vector3.ZERO):
	var tolerance = 0.0 if expected in [0, 1, 0.0, 1.0] else 0.05
	near(what + ": the trunk", drawn_at(picture, foot + Vector3.UP * 4), expected, tolerance)
	near(what + ": the crown", drawn_at(picture, foot + Vector3.UP * 10), expected, tolerance)


## The same picture by a plain MultiMeshInstance3D.
func shoot_plain():
	foliage.hide()
	var plain = add(MultiMeshInstance3D.new(), {multimesh = foliage.multimesh.duplicate()})
	for property in ["material_override", "material_overlay", "transform"]:
		plain.set(property, foliage.get(property))
	for property in foliage.get_property_list():
		if property.name.begins_with("instance_shader_parameters/"):
			plain.set(property.name, foliage.get(property.name))
	var picture = await shoot()
	plain.free()
	foliage.show()
	return picture


## Out of range the foliage must look plain, and within range it must go, in each style given.
func check_like_plain(what, styles = [FadingFoliage.FADE_STYLE_DITHER]):
	for style in styles:
		Props.make(foliage, {fade_style = style, fade_start_distance = 0, fade_length = 0.1})
		var picture = await shoot()
		between(
			what + ": there is something to see",
			picture.mean(Rect2i(130, 10, 60, 160)).get_luminance(),
			0.002,
			1
		)
		between(
			what + ": out of range, style %d" % style,
			picture.difference(await shoot_plain()),
			0,
			one_step
		)
		foliage.fade_start_distance = 50
		near(
			what + ": in range, style %d" % style,
			(await shoot()).mean(Rect2i(130, 10, 60, 140)).get_luminance(),
			0,
			0
		)
