// Turns the keys in the depth buffer into records, and works out the depths that they replaced.
//
// Keys tell of two layers at most. What more layers hide is found from the pictures: wherever the base has detail, the
// share of it that is left in the finished picture is the share that shows through. Each cell sums that up.

#include "transparents/record.glslinc"
#include "transparents/keys.glslinc"
#include "compositor/scene.glslinc"

layout(local_size_x = VEIL_CELL, local_size_y = VEIL_CELL) in;
layout(set = 0, binding = 1) uniform sampler2D scene_color;
layout(set = 0, binding = 2) uniform sampler2D opaque_depth;
layout(set = 0, binding = 8, rgba16f) restrict writeonly uniform image2D cells;
layout(set = 0, binding = 9, r32ui) restrict writeonly uniform uimage2D records;
layout(set = 0, binding = 10) uniform usampler2D bases;
#ifdef WRITES_RESOLVED_DEPTH
layout(set = 0, binding = 3, r32f) restrict uniform image2D resolved_depth;
#else
// For restore_depth.glsl. The veils take its place afterwards.
layout(set = 0, binding = 11, r32ui) restrict writeonly uniform uimage2D real_depths;
#endif

// From this strength up a thing leaves its depth, so that autofocus finds a sprite.
const uint SOLID_STRENGTH = 48u;
// Fragments this many steps of nearness apart, about 1%, are taken to be of different things.
const uint APART = 4u;
// Neighbours whose coverage differs by more lie across an edge of the veil, which would pass for the base's detail.
const float SAME_COVERAGE = 0.1;
// The cells' sums are whole numbers of this.
const float SUM_UNIT = 1.0 / 65536.0;

shared uint cell_flags;
shared int detail_left;
shared int detail;

// The fourth number is 1 if the fragment is a pre-pass's.
uvec4 fragment_at(ivec2 place) {
	ivec2 pixel = clamp(place, ivec2(0), params.size - 1);
	uvec3 found = fragment_of(depth_at(pixel), pixel);
	return found.x == FROM_PRE_PASS ? uvec4(nearness_of(texelFetch(opaque_depth, pixel, 0).r), found.y, FULL_STRENGTH, 1u) : uvec4(found, 0u);
}

float coverage_of(uvec4 fragment) {
	return fragment.y == ADDS ? 0.0 : float(fragment.z) / float(FULL_STRENGTH);
}

// The size of the blur, its side, what shows through, and 1 if it is to stay sharp.
vec4 describe(uvec4 fragment, ivec2 pixel) {
	float radius = radius_of(vec2(pixel), raw_depth(fragment.x)).y;
	return vec4(abs(radius), sign(radius), 1.0 - coverage_of(fragment), fragment.y == STAYS_SHARP ? 1.0 : 0.0);
}

// Each neighbour knows of the layer that this pixel does not. The weight of the nearer grows to 1 as it becomes the
// stronger too, so nothing jumps.
vec4 both_layers(uvec4 own, ivec2 pixel) {
	bool is_nearest = keeps_nearest(pixel);
	vec4 alone = describe(own, pixel);
	vec4 sum = vec4(0.0);
	float count = 0.0;
	[[unroll]] for (int i = 0; i < 4; i++) {
		uvec4 other = fragment_at(pixel + ((i & 1) == 0 ? ivec2(1, 0) : ivec2(0, 1)) * ((i & 2) - 1));
		uvec4 front = is_nearest ? own : other;
		uvec4 back = is_nearest ? other : own;
		uint strongest = min(back.z, HALF_STRENGTH);
		if (other.x > 0u && (back.w > 0u || (front.x > back.x + APART && front.z + 1u < strongest))) {
			vec4 theirs = describe(other, pixel);
			float weight = smoothstep(0.0, float(strongest), float(front.z));
			vec4 both = mix(theirs, alone, is_nearest ? weight : 1.0 - weight);
			sum += vec4(both.xy, alone.z * theirs.z, both.w);
			count += 1.0;
			alone.z = back.w > 0u ? 0.0 : alone.z;
		}
	}
	// Along the other layer's edge, three neighbours have it on the inside and one on the outside.
	return mix(alone, sum / max(count, 1.0), clamp((count - 1.0) / 2.0, 0.0, 1.0));
}

// Compares a pixel with one two away, which keeps the same kind of key.
void compare(ivec2 pixel, ivec2 away, uvec4 own, float through) {
	ivec2 other = min(pixel + away, params.size - 1);
	uvec4 fragment = fragment_at(other);
	vec4 ours = max(texelFetch(scene_color, pixel, 0), 0.0);
	vec4 theirs = max(texelFetch(scene_color, other, 0), 0.0);
	if (fragment.x > 0u && abs(coverage_of(own) - coverage_of(fragment)) < SAME_COVERAGE && is_finite(ours + theirs)) {
		// Roughly as the eye sees differences.
		vec3 scale = inversesqrt((ours.rgb + theirs.rgb + 0.1 * params.white) * params.white);
		vec3 expected = (unpack_roots(texelFetch(bases, other, 0).r) - unpack_roots(texelFetch(bases, pixel, 0).r)) * through * scale;
		float square = dot(expected, expected);
		// A spark must not outweigh its whole cell, and nor must a lamp.
		float left = clamp(dot(expected, (theirs.rgb - ours.rgb) * scale), -square, 3.0 * square);
		atomicAdd(detail_left, int(left / max(square, 1.0) / SUM_UNIT));
		atomicAdd(detail, int(min(square, 1.0) / SUM_UNIT));
	}
}

bool is_solid(uvec4 fragment) {
	return fragment.x > 0u && (fragment.y == COVERS_AND_WRITES_DEPTH || (fragment.y != ADDS && fragment.z >= SOLID_STRENGTH));
}

float real_depth(float depth, uvec4 own, ivec2 pixel) {
	float behind = texelFetch(opaque_depth, pixel, 0).r;
	if (own.x == 0u) {
		// What a screen effect writes is no depth either.
		return depth > KEY_FLOOR - 1e-6 ? behind : depth;
	}
	// A fainter fragment may have taken the solid one's place.
	if (!is_solid(own) && keeps_nearest(pixel) && is_solid(fragment_at(pixel - ivec2(1, 0)))) {
		own = fragment_at(pixel + ivec2(1, 0));
	}
	return is_solid(own) && own.x > nearness_of(behind) + 1u ? raw_depth(own.x) : behind;
}

void main() {
	ivec2 pixel = min(ivec2(gl_GlobalInvocationID.xy), params.size - 1);
	float depth = depth_at(pixel);
	uvec4 own = fragment_at(pixel);
	bool lacks_depth = depth > KEY_FLOOR - 1e-6;
#ifdef WRITES_RESOLVED_DEPTH
	// A key in any sample spoils their mean.
	if (imageLoad(resolved_depth, pixel).r != texelFetch(opaque_depth, pixel, 0).r && pixel == ivec2(gl_GlobalInvocationID.xy)) {
		imageStore(resolved_depth, pixel, vec4(real_depth(depth, own, pixel)));
	}
#endif
	if (gl_LocalInvocationIndex == 0u) {
		cell_flags = 0u;
		detail_left = 0;
		detail = 0;
	}
	barrier();
	if (lacks_depth) {
		atomicOr(cell_flags, own.x > 0u ? 3u : 1u);
	}
	barrier();
	uint flags = cell_flags;
#ifndef WRITES_RESOLVED_DEPTH
	if (flags != 0u) {
		imageStore(real_depths, ivec2(gl_GlobalInvocationID.xy), uvec4(floatBitsToUint(real_depth(depth, own, pixel))));
	}
#endif
	if (flags > 1u) {
		uint word = 0u;
		if (own.x > 0u) {
			vec4 veil = both_layers(own, pixel);
			float base_radius = radius_of(vec2(pixel), texelFetch(opaque_depth, pixel, 0).r).y;
			uint form = veil.w > 0.5 || params.veils_stay_sharp ? SHARP : SPLIT;
			word = pack_record(Record(form, 1.0 - veil.z, veil.y < 0.0 ? -veil.x : veil.x, base_radius));
			compare(pixel, ivec2(2, 0), own, veil.z);
			compare(pixel, ivec2(0, 2), own, veil.z);
		}
		imageStore(records, ivec2(gl_GlobalInvocationID.xy), uvec4(word));
		barrier();
	}
	if (gl_LocalInvocationIndex == 0u) {
		imageStore(cells, ivec2(gl_WorkGroupID.xy), vec4(vec2(detail_left, detail) * SUM_UNIT, flags >> 1, flags & 1u));
	}
}
