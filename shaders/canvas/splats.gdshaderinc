// Reading what the two sort passes left.

uniform highp sampler2D sorted : filter_linear, repeat_disable;

// Premultiplied.
vec4 splat_color(vec4 splat) {
	float coverage = weight_in(splat.a);
	return vec4(abs(splat.rgb), 1.0) * (coverage > LEAST_WEIGHT ? coverage : 0.0);
}

float splat_radius(vec4 splat) {
	return share_in(splat.a) * share_in(splat.a) * largest.z;
}

// Premultiplied.
vec4 texel_color(vec4 texel) {
	if (is_in_focus(texel)) {
		return vec4(texel.rgb, 1.0) * focus_coverage(texel);
	}
	return vec4(texel.rgb, weight_in(texel.a)) * disc_area(share_in(texel.a) * FINE_REACH);
}

// The fine bucket of one side, spread round a texel. `side` is -1 for the near one.
vec4 sum_fine(ivec2 here, float side) {
	vec4 sum = vec4(0.0);
	for (int y = -2; y <= 2; y++) {
		for (int x = -2; x <= 2; x++) {
			if (abs(x * y) < 4) {
				vec4 texel = fetch(sorted, regions[TEXELS], here + ivec2(x, y));
				float reach = texel.a * side > 0.0 ? share_in(texel.a) * FINE_REACH : 0.0;
				sum += vec4(texel.rgb, weight_in(texel.a)) * clamp(reach - length(vec2(ivec2(x, y))), 0.0, 1.0);
			}
		}
	}
	return sum;
}
