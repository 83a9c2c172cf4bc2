extends "suite.gd"
## QUAD draws the same where a whole 2x2 block has one derivative, as on Direct3D.

## Too dim for mipmaps, which would hide how many taps there are.
const SPECKS = """render_mode unshaded;
void fragment() {
	vec2 cell = floor(FRAGCOORD.xy / 3.0);
	ALBEDO = vec3(0.35 * step(0.7, fract(sin(dot(cell, vec2(0.37, 1.71))) * 91.0)));
}"""


func _rms(picture, other, area):
	var region = picture.image.get_region(area)
	return region.compute_image_metrics(other.image.get_region(area), false).root_mean_squared


func test_coarse_derivatives_give_the_same_picture():
	camera = add_tilt_shift(TiltShiftCamera.BLUR_METHOD_QUAD)
	wall(30, Props.shaded_by(SPECKS))
	card(Rect2(160, -9, 200, 200), 10, Color.BLACK)
	card(Rect2(241, -9, 6, 200), 4, Color.WHITE)
	for quality in [TiltShiftCamera.BLUR_QUALITY_LOW, TiltShiftCamera.BLUR_QUALITY_MEDIUM]:
		camera.blur_quality = quality
		var fine = await shoot()
		OS.set_environment("DIORAMA_FAULT", "coarse derivatives")
		var coarse = await shoot()
		OS.unset_environment("DIORAMA_FAULT")
		between("far specks", _rms(fine, coarse, Rect2i(20, 20, 120, 140)), 0, 1)
		# Above the seam of the clipped triangle, where Mesa leaves helper pixels out of branches.
		between("a near post's spill", _rms(fine, coarse, Rect2i(226, 20, 12, 90)), 0, 1)
		between(
			"the blocks on its edges differ",
			fine.difference(coarse, Rect2i(240, 20, 8, 90)),
			1,
			255
		)
