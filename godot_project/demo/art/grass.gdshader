// An ordinary wind shader, which knows nothing of the fade.
shader_type spatial;
render_mode cull_disabled, world_vertex_coords, specular_disabled;

void vertex() {
	VERTEX.x += sin(TIME * 1.7 + VERTEX.x * 0.5 + VERTEX.z * 0.3) * 0.08 * UV.y;
}

void fragment() {
	vec3 color = pow(COLOR.rgb, vec3(2.2)) * mix(0.55, 1.2, UV.y);
	ALBEDO = OUTPUT_IS_SRGB ? pow(color, vec3(1.0 / 2.2)) : color;
	NORMAL = VIEW_MATRIX[1].xyz;
}
