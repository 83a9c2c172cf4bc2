// TAA and FSR2 shift the picture a little in each frame, so a lamp of one pixel comes and goes. They would even that out,
// but cannot once it has become a disc. So this pass takes each such speck out of its square of 4x4 pixels, and puts it
// back as a veil, with as many pixels as it has had on average. Its colour is always the latest, and a speck that moves
// is left alone, so nothing trails.

#include "transparents/record.glslinc"
#include "compositor/scene.glslinc"

layout(local_size_x = VEIL_CELL, local_size_y = VEIL_CELL) in;
layout(set = 0, binding = 1) uniform sampler2D scene_color;
layout(set = 0, binding = 2) uniform sampler2D velocities;
layout(set = 0, binding = 3, rgba32ui) restrict uniform uimage2D specks;
layout(set = 0, binding = 8, rgba16f) restrict uniform image2D cells;
layout(set = 0, binding = 9, r32ui) restrict uniform uimage2D records;
layout(set = 0, binding = 10, r32ui) restrict writeonly uniform uimage2D bases;
layout(set = 0, binding = 11, r32ui) restrict writeonly uniform uimage2D veils;

// A speck is brighter than white, this many times brighter than the rest of its square, and has at most this many pixels.
const float CONTRAST = 4.0;
const float MOST_PIXELS = 6.0;
// The frames that the mean goes back.
const float MEMORY = 32.0;
// The shifts are spread evenly, so a speck that stays away this many times its usual gap has gone.
const float GAPS_UNTIL_GONE = 2.5;
// Pixels a frame.
const float STILL = 0.02;

struct Speck {
	vec3 color;
	float radius;
	// The mean, which is 0 if there is no speck.
	float pixels;
	float age;
	float frames_away;
	// The 2x2 pixels that it is drawn in.
	uint block;
};
const Speck NO_SPECK = Speck(vec3(0.0), 0.0, 0.0, 0.0, 0.0, 0u);

shared uint cells_with_specks;
shared uint has_changed;

uvec4 pack_speck(Speck speck) {
	return uvec4(pack_roots(speck.color), floatBitsToUint(speck.pixels), packHalf2x16(vec2(speck.age, speck.frames_away)),
			packHalf2x16(vec2(speck.radius, float(speck.block))));
}

Speck unpack_speck(uvec4 words) {
	vec2 frames = unpackHalf2x16(words.z);
	vec2 place = unpackHalf2x16(words.w);
	return Speck(unpack_roots(words.x), place.x, uintBitsToFloat(words.y), frames.x, frames.y, uint(place.y));
}

ivec2 pixel_of(int i) {
	return min(ivec2(gl_GlobalInvocationID.xy) * 4 + ivec2(i & 3, i >> 2), params.size - 1);
}

uint block_of(int i) {
	return uint((i >> 1 & 1) | (i >> 2 & 2));
}

vec4 color_of(int i) {
	vec4 color = texelFetch(scene_color, pixel_of(i), 0);
	return is_finite(color) ? color : vec4(0.0);
}

float brightness_of(vec4 color) {
	return max(color.r, max(color.g, color.b));
}

bool moves(ivec2 pixel) {
	vec2 velocity = texelFetch(velocities, pixel, 0).xy;
	// FSR2 marks what stands still in the world with -1.
	return velocity.x > -1.0 && length(velocity * vec2(params.size)) > STILL;
}

Speck remembered(Speck before, Speck now) {
	if (now.pixels == 0.0 && (before.frames_away + 1.0) * min(before.pixels, 1.0) > GAPS_UNTIL_GONE) {
		return NO_SPECK;
	}
	if (before.pixels == 0.0) {
		return now;
	}
	Speck speck = now.pixels > 0.0 ? now : before;
	speck.age = min(before.age + 1.0, MEMORY);
	speck.pixels = mix(before.pixels, now.pixels, 1.0 / speck.age);
	speck.frames_away = now.pixels > 0.0 ? 0.0 : before.frames_away + 1.0;
	speck.block = before.block;
	return speck.frames_away < MEMORY ? speck : NO_SPECK;
}

void main() {
	ivec2 square = ivec2(gl_GlobalInvocationID.xy);
	float brightness[16];
	int brightest = 0;
	int darkest = 0;
	vec2 extremes = vec2(-1.0, 1e9);
	[[unroll]] for (int i = 0; i < 16; i++) {
		brightness[i] = brightness_of(color_of(i));
		brightest = brightness[i] > extremes.x ? i : brightest;
		darkest = brightness[i] < extremes.y ? i : darkest;
		extremes = vec2(max(extremes.x, brightness[i]), min(extremes.y, brightness[i]));
	}
	float threshold = max(extremes.x / CONTRAST, params.white);
	float count = 0.0;
	[[unroll]] for (int i = 0; i < 16; i++) {
		count += float(brightness[i] > threshold);
	}

	bool had_records = false;
#ifdef VEILS
	had_records = HAS_RECORDS(imageLoad(cells, min(square / 2, (params.size - 1) / VEIL_CELL)));
#endif
	// Transparent things do not say whether they move.
	bool is_steady = params.is_still && count <= MOST_PIXELS && !had_records && all(lessThan(square * 4, params.size));
	Speck now = NO_SPECK;
	bool is_moving = is_steady && count > 0.0 && moves(pixel_of(brightest));
	if (is_steady && count > 0.0) {
		now = Speck(color_of(brightest).rgb, radius_at(pixel_of(brightest)).y, 0.0, 1.0, 0.0, block_of(brightest));
		[[unroll]] for (int i = 0; i < 16; i++) {
			now.pixels += brightness[i] > threshold ? brightness[i] / extremes.x : 0.0;
		}
		is_steady = abs(now.radius) >= FOCUS_LIMIT;
	}
	Speck before = is_steady ? unpack_speck(imageLoad(specks, square)) : NO_SPECK;
	Speck speck = is_steady ? remembered(before, now) : NO_SPECK;

	if (gl_LocalInvocationIndex == 0u) {
		cells_with_specks = 0u;
		has_changed = 0u;
	}
	barrier();
	// A lamp is also in the squares that it seldom reaches, which would be slow to miss it.
	if (is_moving || (before.pixels > 0.5 && before.age == MEMORY && speck.pixels == 0.0)) {
		atomicOr(has_changed, 1u);
	}
	barrier();
	speck = has_changed != 0u ? NO_SPECK : speck;
	imageStore(specks, square, pack_speck(speck));
	uint cell_bit = 1u << (gl_LocalInvocationID.y / 2u * 4u + gl_LocalInvocationID.x / 2u);
	if (speck.pixels > 0.0) {
		atomicOr(cells_with_specks, cell_bit);
	}
	barrier();
	bool has_specks = (cells_with_specks & cell_bit) != 0u;
	if (!had_records && ((square.x | square.y) & 1) == 0) {
		imageStore(cells, square / 2, vec4(0.0, 0.0, float(has_specks), 0.0));
	}
	[[dont_unroll]] for (int i = 0; i < 16 && has_specks; i++) {
		ivec2 pixel = square * 4 + ivec2(i & 3, i >> 2);
		bool is_lit = brightness_of(color_of(i)) > threshold;
		bool holds_veil = block_of(i) == speck.block;
		uint word = 0u;
		if (speck.pixels > 0.0 && (is_lit || holds_veil)) {
			int behind = is_lit ? darkest : i;
			word = pack_record(Record(SPLIT, 0.0, speck.radius, radius_at(pixel_of(behind)).y));
			imageStore(bases, pixel, uvec4(pack_base(color_of(behind))));
			imageStore(veils, pixel, uvec4(pack_roots(holds_veil ? speck.color * speck.pixels / 4.0 : vec3(0.0))));
		}
		imageStore(records, pixel, uvec4(word));
	}
}
