extends RefCounted
## Draws the true picture of a thin lens, by averaging a scene over the aperture in linear light.

const LensScene := preload("lens_scene.gd")
const GOLDEN_ANGLE: float = 2.399963


## [param view] shows [param scene], in HDR.
static func draw(view: SubViewport, scene: LensScene) -> Image:
	# Half floats would lose a long sum's last terms, so this sums short sums.
	var batch: int = roundi(sqrt(scene.lens_points))
	var partial: SubViewport = _summing_view(view, 1.0 / batch)
	var total: SubViewport = _summing_view(partial, 1.0 / batch)
	scene.material.set_shader_parameter("focal_plane", scene.focal_plane())
	for index: int in scene.lens_points:
		var radius: float = scene.aperture_radius() * sqrt((index + 0.5) / scene.lens_points)
		var point: Vector2 = Vector2.from_angle(index * GOLDEN_ANGLE) * radius
		scene.material.set_shader_parameter("lens_point", point)
		if index % batch == 0:
			partial.render_target_clear_mode = SubViewport.CLEAR_MODE_ONCE
		await _draw_once(view)
		await _draw_once(partial)
		if index % batch == batch - 1:
			await _draw_once(total)
	scene.material.set_shader_parameter("lens_point", Vector2.ZERO)
	var image: Image = total.get_texture().get_image()
	partial.queue_free()
	total.queue_free()
	return image


static func _draw_once(view: SubViewport) -> void:
	view.render_target_update_mode = SubViewport.UPDATE_ONCE
	await RenderingServer.frame_post_draw


static func _summing_view(source: SubViewport, weight: float) -> SubViewport:
	var shader: Shader = preload("add_weighted.gdshader")
	var term: TextureRect = TextureRect.new()
	var material: ShaderMaterial = ShaderMaterial.new()
	material.shader = shader
	material.set_shader_parameter("weight", weight)
	term.material = material
	term.texture = source.get_texture()
	var sum: SubViewport = SubViewport.new()
	sum.size = source.size
	sum.use_hdr_2d = true
	sum.disable_3d = true
	sum.transparent_bg = true
	sum.render_target_clear_mode = SubViewport.CLEAR_MODE_ONCE
	sum.render_target_update_mode = SubViewport.UPDATE_DISABLED
	sum.add_child(term)
	source.add_sibling(sum)
	return sum
