extends RefCounted
## Draws the true picture of a thin lens, by averaging a scene over the aperture in linear light.

const LensScene := preload("lens_scene.gd")
const GOLDEN_ANGLE: float = 2.399963
## Pictures held at once.
const BATCH: int = 32


## [param view] shows [param scene] in floats, and the result is in the same form.
static func draw(view: SubViewport, scene: LensScene) -> Image:
	var batch: Array[Image] = []
	var means: Array[Image] = []
	for index: int in scene.lens_points:
		var radius: float = scene.aperture_radius() * sqrt((index + 0.5) / scene.lens_points)
		var point: Vector2 = Vector2.from_angle(index * GOLDEN_ANGLE) * radius
		scene.look_from(point)
		batch.append(await grab(view))
		if batch.size() == BATCH:
			means.append(await mean(view, batch, false))
			batch.clear()
	scene.look_from(Vector2.ZERO)
	return await mean(view, means, false)


static func grab(view: SubViewport) -> Image:
	view.render_target_update_mode = SubViewport.UPDATE_ONCE
	await RenderingServer.frame_post_draw
	return view.get_texture().get_image()


## If it [param encodes], in 8-bit sRGB. Image's own conversion would round to 8 bits first.
static func mean(beside: SubViewport, pictures: Array[Image], encodes: bool) -> Image:
	var layers: Texture2DArray = Texture2DArray.new()
	layers.create_from_images(pictures)
	var material: ShaderMaterial = ShaderMaterial.new()
	material.shader = preload("mean.gdshader")
	material.set_shader_parameter("pictures", layers)
	# Compatibility's pictures are always encoded.
	var is_encoded: bool = RenderingServer.get_current_rendering_method() == "gl_compatibility"
	material.set_shader_parameter("decodes", is_encoded)
	material.set_shader_parameter("encodes", encodes or is_encoded)
	var rectangle: ColorRect = ColorRect.new()
	rectangle.material = material
	rectangle.size = beside.size
	var view: SubViewport = SubViewport.new()
	view.size = beside.size
	view.use_hdr_2d = not encodes
	view.disable_3d = true
	view.add_child(rectangle)
	beside.add_sibling(view)
	var image: Image = await grab(view)
	view.queue_free()
	return image
