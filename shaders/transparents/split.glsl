// Settles each record's coverage, takes the base out of the finished picture to leave the veil, and merges the two
// where blurring them apart would gain nothing.

#include "transparents/record.glslinc"

layout(local_size_x = VEIL_CELL, local_size_y = VEIL_CELL) in;
layout(set = 0, binding = 1) uniform sampler2D scene_color;
layout(set = 0, binding = 8) uniform sampler2D cells;
layout(set = 0, binding = 9, r32ui) restrict uniform uimage2D records;
layout(set = 0, binding = 10) uniform usampler2D bases;
layout(set = 0, binding = 11, r32ui) restrict writeonly uniform uimage2D veils;

// A cell with less detail than this goes by its keys alone, and one with at least this share of its detail left is
// taken to have all of it.
const float LEAST_DETAIL = 0.004;
const float ALL_LEFT = 0.92;

// The share of what the keys let through that really shows, over 3x3 cells.
float share_left(ivec2 pixel) {
	vec2 cell_size = 1.0 / vec2((params.size + VEIL_CELL - 1) / VEIL_CELL);
	vec2 sums = vec2(LEAST_DETAIL);
	[[unroll]] for (int i = 0; i < 4; i++) {
		sums += textureLod(cells, ((vec2(pixel) + 0.5) / float(VEIL_CELL) + vec2(i & 1, i >> 1) - 0.5) * cell_size, 0.0).xy / 4.0;
	}
	return clamp(sums.x / sums.y / ALL_LEFT, 0.0, 1.0);
}

// -2 to 2: near splats, near fine, focus, far fine, far splats.
int bucket_of(float radius) {
	return int(sign(radius)) * (abs(radius) > FINE_LIMIT ? 2 : (abs(radius) >= FOCUS_LIMIT ? 1 : 0));
}

void main() {
	ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
	if (!HAS_RECORDS(texelFetch(cells, ivec2(gl_WorkGroupID.xy), 0))) {
		return;
	}
	Record record = unpack_record(imageLoad(records, pixel).r);
	if (record.form == PLAIN) {
		return;
	}
	vec4 color = texelFetch(scene_color, min(pixel, params.size - 1), 0);
	vec3 finished = is_finite(color) ? max(color.rgb, 0.0) : vec3(0.0);
	vec3 base = unpack_base(texelFetch(bases, pixel, 0).r).rgb;

	// A veil's light is never less than none. The margin is for rounding.
	vec3 most = (finished + 0.002 * params.white) / max(base * 0.99, 1e-6);
	float through = min((1.0 - record.coverage) * share_left(pixel), min(most.r, min(most.g, most.b)));
	record.coverage = 1.0 - round(through * COVERAGE_STEPS) / COVERAGE_STEPS;
	vec3 veil = max(finished - (1.0 - record.coverage) * base, 0.0);

	int bucket = bucket_of(record.veil_radius);
	bool shares_a_texel = abs(bucket) < 2 && bucket == bucket_of(record.base_radius);
	if (record.form == SPLIT && (record.coverage == 1.0 || shares_a_texel || record.veil_radius >= record.base_radius)) {
		float share = max(record.coverage, dot(veil, vec3(1.0)) / max(dot(finished, vec3(1.0)), 1e-6));
		record.form = MERGED;
		record.base_radius = mix(record.base_radius, record.veil_radius, share);
	}
	imageStore(records, pixel, uvec4(pack_record(record)));
	imageStore(veils, pixel, uvec4(pack_roots(veil)));
}
