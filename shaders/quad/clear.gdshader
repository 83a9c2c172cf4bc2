// Empties a transparent viewport's picture, since blending the blur over it could only add alpha.
shader_type spatial;
render_mode unshaded, cull_disabled, depth_test_disabled, depth_draw_never, fog_disabled, blend_mul;

#include "common/fullscreen.gdshaderinc"

void vertex() {
	POSITION = FULLSCREEN_POSITION(1.0);
}

void fragment() {
	ALBEDO = vec3(0.0);
	ALPHA = 0.0;
}
