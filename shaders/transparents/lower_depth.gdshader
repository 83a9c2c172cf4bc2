// Makes room for the keys, once all transparent things are drawn. Under a perspective projection, only what is within
// twice the near plane's distance has a depth that high.
shader_type spatial;
render_mode unshaded, cull_disabled, blend_add, depth_test_inverted, depth_draw_always, fog_disabled, shadows_disabled;

#include "common/fullscreen.gdshaderinc"
#include "transparents/keys.glslinc"

uniform sampler2D opaque_depth : hint_depth_texture, filter_nearest;

void vertex() {
	POSITION = FULLSCREEN_POSITION(NDC_DEPTH(KEY_FLOOR));
}

void fragment() {
	// The blur needs the engine's copy of the depth, which it makes only for a material that reads it.
	ALBEDO = vec3(textureLod(opaque_depth, vec2(0.0), 0.0).r);
	ALPHA = 0.0;
}
