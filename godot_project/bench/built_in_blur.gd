extends RefCounted
## Godot's own depth of field, the peer that ours is measured against.

## Shape and quality: its fastest, its default and its best.
const SETTINGS: Dictionary[String, Vector2i] = {
	"box_very_low":
	Vector2i(RenderingServer.DOF_BOKEH_BOX, RenderingServer.DOF_BLUR_QUALITY_VERY_LOW),
	"hexagon_low":
	Vector2i(RenderingServer.DOF_BOKEH_HEXAGON, RenderingServer.DOF_BLUR_QUALITY_LOW),
	"circle_high":
	Vector2i(RenderingServer.DOF_BOKEH_CIRCLE, RenderingServer.DOF_BLUR_QUALITY_HIGH),
}
const PIXELS_PER_AMOUNT: float = 64.0
## A negative transition selects the engine's thin-lens curve, on Forward+.
const THIN_LENS: float = -1.0


## [param radius] is in pixels; the rest are metres. The picture is sharp from near to far.
static func attributes(
	setting: String, radius: float, near: float, far: float, transition: float
) -> CameraAttributes:
	RenderingServer.camera_attributes_set_dof_blur_bokeh_shape(SETTINGS[setting].x)
	RenderingServer.camera_attributes_set_dof_blur_quality(SETTINGS[setting].y, false)
	var made: CameraAttributes = CameraAttributesPractical.new()
	RenderingServer.camera_attributes_set_dof_blur(
		made.get_rid(), true, far, transition, true, near, transition, radius / PIXELS_PER_AMOUNT
	)
	return made
