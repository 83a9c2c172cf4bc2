// Draws the scene as one point of a lens sees it. Averaged over the aperture, that is the true blur.
// Shading does not depend on the view, so only the geometry moves.
shader_type spatial;
render_mode unshaded, skip_vertex_transform, cull_disabled;

// Metres from the middle of the aperture.
uniform vec2 lens_point;
// dot(focal_plane, p) is 1 for a view-space point p on the plane.
uniform vec3 focal_plane;
uniform sampler2D patterns : filter_linear_mipmap, repeat_enable;

varying vec3 light;
varying vec2 pattern_uv;
varying flat vec2 pattern_mix;

// INSTANCE_CUSTOM holds: repeats per metre, the share of windows, the share of mottling, the glow.
void vertex() {
	vec3 world = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	vec3 normal = normalize(transpose(inverse(mat3(MODEL_MATRIX))) * NORMAL);
	float sun = 0.3 + 0.8 * max(dot(normal, normalize(vec3(0.5, 0.7, 0.5))), 0.0);
	light = pow(COLOR.rgb, vec3(2.2)) * (INSTANCE_CUSTOM.w > 0.0 ? INSTANCE_CUSTOM.w : sun);
	bool level = abs(normal.y) > 0.99;
	pattern_uv = (level ? world.xz : vec2(world.x + world.z, world.y)) * INSTANCE_CUSTOM.x;
	pattern_mix = vec2(level ? 0.0 : INSTANCE_CUSTOM.y, INSTANCE_CUSTOM.z);

	VERTEX = (VIEW_MATRIX * vec4(world, 1.0)).xyz;
	VERTEX.xy += lens_point * (dot(focal_plane, VERTEX) - 1.0);
}

void fragment() {
	vec2 shade = mix(vec2(1.0), texture(patterns, pattern_uv).rg, pattern_mix);
	ALBEDO = light * shade.x * shade.y;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	// It takes colours to be sRGB.
	ALBEDO = pow(ALBEDO, vec3(1.0 / 2.2));
#endif
}
