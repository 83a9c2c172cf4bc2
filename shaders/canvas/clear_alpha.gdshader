// Lights and additive things leave sums in the alpha, and no blend mode replaces it. But a half float cannot hold both
// 36,864 and anything under 16, so adding that and taking it away again leaves 0. Blending squares the alpha.
shader_type spatial;
render_mode unshaded, cull_disabled, depth_test_disabled, depth_draw_never, fog_disabled, shadows_disabled;
#ifdef SUBTRACTS
render_mode blend_sub;
#else
render_mode blend_add;
#endif

#include "common/fullscreen.gdshaderinc"

void vertex() {
	POSITION = FULLSCREEN_POSITION(1.0);
}

void fragment() {
	ALBEDO = vec3(0.0);
	ALPHA = 192.0;
}
