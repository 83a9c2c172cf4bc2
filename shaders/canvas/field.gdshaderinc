// The blur's field in a spatial shader, with radii as shares of the largest.

#include "common/blur_radius.glslinc"
#include "canvas/code.gdshaderinc"

// Takes a BlurField over view space to one over (u, v, raw depth).
mat4 on_screen(mat4 field, mat4 to_view) {
	mat4 to_ndc = mat4(vec4(2.0, 0.0, 0.0, 0.0), vec4(0.0, 2.0, 0.0, 0.0), vec4(0.0, 0.0, 2.0, 0.0), vec4(-1.0, -1.0, -1.0, 1.0));
	return mat4(field[0] * to_view * to_ndc, field[1] * to_view * to_ndc, field[2], field[3]);
}

float share_at(mat4 field, vec2 uv, float depth) {
	return blur_radius(vec3(uv, depth), depth == 0.0, field[0], field[1], field[2], field[3]).y;
}
