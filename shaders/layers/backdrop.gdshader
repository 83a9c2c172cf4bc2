// The LAYERS method: shows the next slice's picture as a wall at the cut. The wall is opaque and
// drawn first, so that nothing behind it is shaded.
shader_type spatial;
render_mode unshaded, cull_disabled, shadows_disabled;

#include "common/fullscreen.gdshaderinc"
#include "common/output.gdshaderinc"

uniform sampler2D next_slice : filter_linear, repeat_disable;

void vertex() {
	POSITION = POSITION_AT_CUT;
}

void fragment() {
	// Four lookups half a texel apart hide the diamonds that one would show.
	vec2 apart = 0.25 / vec2(textureSize(next_slice, 0));
	vec4 color = (texture(next_slice, SCREEN_UV + apart) + texture(next_slice, SCREEN_UV - apart)
			+ texture(next_slice, SCREEN_UV + vec2(apart.x, -apart.y)) + texture(next_slice, SCREEN_UV + vec2(-apart.x, apart.y))) / 4.0;
#ifdef BLURS_ALPHA
	// Blending would give up the saving, so a transparent viewport's outline is cut at half.
	if (color.a < 0.5) {
		discard;
	}
	color /= color.a;
#endif
	WRITE_LIGHT(AS_LIGHT(color.rgb))
}
