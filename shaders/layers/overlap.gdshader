// The LAYERS method: slices overlap, so where the backdrop shows, it holds some transparent things
// that the nearer slice would draw again. One pass finds those pixels, by a depth test at the wall.
// The next gives them the depth at which the farther slice begins. Neither changes any colour.
shader_type spatial;
render_mode unshaded, cull_disabled, blend_add, fog_disabled, shadows_disabled;
#ifdef FINDS
render_mode depth_draw_never;
stencil_mode write, compare_always, 213;
#else
render_mode depth_draw_always;
stencil_mode read, compare_equal, 213;
#endif

#include "common/fullscreen.gdshaderinc"

void vertex() {
	POSITION = POSITION_AT_CUT;
}

void fragment() {
	ALBEDO = vec3(0.0);
	ALPHA = 0.0;
}
