// Writes depth as colour, for autofocus where no compositor can read it back.
// Each channel holds six bits of the depth's logarithm, which survive the engine's encoding.
shader_type spatial;
render_mode unshaded, cull_disabled, depth_test_disabled, depth_draw_never;

#include "common/fullscreen.gdshaderinc"
#include "common/output.gdshaderinc"

uniform sampler2D scene_depth : hint_depth_texture, filter_nearest, repeat_disable;
// The base-2 logarithms of the nearest depth that can be written, and of the range.
uniform vec2 log_depths;

void vertex() {
	POSITION = FULLSCREEN_POSITION(1.0);
}

void fragment() {
	float depth = texture(scene_depth, SCREEN_UV).r;
	vec4 point = INV_PROJECTION_MATRIX * vec4(0.0, 0.0, NDC_DEPTH(depth), 1.0);
	int code = depth == 0.0 ? 0 : 1 + int(clamp((log2(-point.z / point.w) - log_depths.x) / log_depths.y, 0.0, 1.0) * 262142.0);
	WRITE_LIGHT(AS_LIGHT((vec3(ivec3(code >> 12, (code >> 6) & 63, code & 63)) * 4.0 + 2.0) / 255.0))
}
