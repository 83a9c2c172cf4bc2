// Adds the code of the opaque things to the cleared alpha, wherever no twin has added its own.
shader_type spatial;
render_mode unshaded, cull_disabled, blend_add, depth_test_disabled, depth_draw_never, fog_disabled, shadows_disabled;
stencil_mode read, compare_not_equal, CODED_STENCIL;

#include "common/fullscreen.gdshaderinc"
#include "canvas/field.gdshaderinc"

uniform highp sampler2D scene_depth : hint_depth_texture, filter_nearest, repeat_disable;
uniform vec4 field[4];

varying flat vec4 dividend_here;
varying flat vec4 divisor_here;

void vertex() {
	POSITION = FULLSCREEN_POSITION(1.0);
	mat4 here = on_screen(mat4(field[0], field[1], field[2], field[3]), INV_PROJECTION_MATRIX);
	dividend_here = here[0];
	divisor_here = here[1];
}

void fragment() {
	float depth = textureLod(scene_depth, SCREEN_UV, 0.0).r;
	ALBEDO = vec3(0.0);
	ALPHA = sqrt(code_of(share_at(mat4(dividend_here, divisor_here, field[2], field[3]), SCREEN_UV, depth)));
}
