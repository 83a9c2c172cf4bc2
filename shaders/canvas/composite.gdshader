// Enlarges the foreground and background over the scene. Edges of what is in focus come from full-size codes.

#include "canvas/common.gdshaderinc"
#include "canvas/scene.gdshaderinc"
#include "common/debug_view.glslinc"

uniform highp sampler2D foreground : filter_linear, repeat_disable;
uniform highp sampler2D background : filter_linear, repeat_disable;
#ifdef CODES_APART
uniform highp sampler2D alpha_foreground : filter_linear, repeat_disable;
uniform highp sampler2D alpha_background : filter_linear, repeat_disable;
#endif
uniform int debug_view;

// What to lay over the scene, premultiplied.
vec4 overlay_at(sampler2D front, sampler2D back, vec2 pixel, float code) {
	vec2 uv = pixel / (2.0 * regions[TEXELS].zw);
	bool is_as_drawn = abs(code - SHARP_AND_NEAR) < 0.2 || code == 1.0;
	vec4 overlay = is_as_drawn ? vec4(0.0) : textureLod(front, uv, 0.0);
	float share = out_of_focus(share_of(code) * largest.z);
	if (overlay.a < 0.999 && share > 0.0) {
		overlay = over(overlay, textureLod(back, uv, 0.0) * share);
	}
	return overlay;
}

void fragment() {
	vec4 drawn = scene_at(ivec2(FRAGCOORD.xy));
	float code = code_at(ivec2(FRAGCOORD.xy), drawn);
	vec4 overlay = overlay_at(foreground, background, FRAGCOORD.xy, code);
	if (debug_view != 0) {
		overlay = debug_overlay(debug_view, share_of(code) * largest.z, largest.z);
	}
	vec3 light = overlay.rgb + light_in(drawn) * max(1.0 - overlay.a, 0.0);
#ifdef CODES_APART
	vec4 alpha = debug_view != 0 ? vec4(overlay.a) : overlay_at(alpha_foreground, alpha_background, FRAGCOORD.xy, code);
	COLOR = vec4(light, alpha.r + clamp(drawn.a, 0.0, 1.0) * max(1.0 - alpha.a, 0.0));
#else
	COLOR = vec4(overlay.a > 0.0 ? encoded(min(light, vec3(2.0))) : drawn.rgb, 1.0);
#endif
}
