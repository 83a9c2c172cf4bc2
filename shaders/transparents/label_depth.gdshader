// A last pass for labels and sprites, which write no depth of their own and would take the blur of
// what is behind them. It writes depth where they are solid, and no colour.
shader_type spatial;
render_mode unshaded, cull_disabled, blend_add, depth_draw_always, fog_disabled, shadows_disabled, skip_vertex_transform;

uniform uint camera_mark;
uniform sampler2D shape : filter_linear, repeat_disable;
// 0 none, 1 facing the camera, 2 facing it while upright.
uniform int billboard;
uniform bool fixed_size;
uniform bool distance_field;

void vertex() {
	mat4 model = MODEL_MATRIX;
	vec3 scale = vec3(length(model[0].xyz), length(model[1].xyz), length(model[2].xyz));
	if (billboard != 0) {
		mat3 facing = mat3(MAIN_CAM_INV_VIEW_MATRIX);
		if (billboard == 2) {
			vec3 up = vec3(0.0, 1.0, 0.0);
			facing = mat3(normalize(cross(up, facing[2])), up, normalize(cross(facing[0], up)));
		}
		model = mat4(vec4(facing[0] * scale.x, 0.0), vec4(facing[1] * scale.y, 0.0), vec4(facing[2] * scale.z, 0.0), model[3]);
	}
	mat4 to_view = VIEW_MATRIX * model;
	float growth = PROJECTION_MATRIX[3][3] != 0.0 ? abs(1.0 / PROJECTION_MATRIX[1][1]) : -to_view[3].z;
	VERTEX = (to_view * vec4(VERTEX * (fixed_size ? growth : 1.0), 1.0)).xyz;
	// Only the cameras that blur labels get the depth.
	if ((CAMERA_VISIBLE_LAYERS >> 20u) != camera_mark) {
		VERTEX = vec3(0.0);
	}
}

void fragment() {
	vec4 texel = texture(shape, UV);
	float median = max(min(texel.r, texel.g), min(max(texel.r, texel.g), texel.b));
	if ((distance_field ? median * 0.7 : texel.a) * COLOR.a < 0.25) {
		discard;
	}
	ALBEDO = vec3(0.0);
	ALPHA = 0.0;
}
