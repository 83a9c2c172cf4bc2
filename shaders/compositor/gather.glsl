// Spreads each bucket that reaches a tile over its aperture, and stacks the buckets front to back, at
// half size. Every splat is counted, so there is no sampling noise and light is kept.

#include "compositor/buckets.glslinc"
#include "compositor/storage.glslinc"

// The texels that one thread works out.
const ivec2 RUN = ivec2(2, 1);
const int TEXELS = RUN.x * RUN.y;
const ivec2 SIDES = TILE / 2 / RUN;
const int THREADS = SIDES.x * SIDES.y;
layout(local_size_x = SIDES.x, local_size_y = SIDES.y) in;

layout(set = 0, binding = 0, std430) restrict readonly buffer Buckets { uvec2 stored[]; };
layout(set = 0, binding = 1) uniform sampler2D hole_fill;
// What goes over every pixel, premultiplied. Where nothing is in focus, that is the whole result.
layout(set = 0, binding = 2, rgba16f) restrict writeonly uniform image2D foreground_image;
// What goes under it where a pixel is out of focus, as square roots in RGB9E5.
layout(set = 0, binding = 3, r32ui) restrict writeonly uniform uimage2D background_image;

// How many texels away a fine texel can reach.
const int APRON = int(sqrt(FINE_LIMIT * FINE_LIMIT - HALF_SIZE_BLUR * HALF_SIZE_BLUR) / 2.0 + 0.4);
const float FINE_REACH = float(APRON) + 1.0;
const int STAGED_SIDE = TILE / 2 + 2 * APRON;

// A fine texel takes one place. A splat takes one in each half: its colour, and its shape.
const int BATCH = 256;
shared vec4 staged[2 * BATCH];
// Pixels, from the middle of a staged splat's square. Each batch has its own, so none needs resetting.
shared uint batch_reach[2];
shared uint buckets_in_reach;
int batch_number = 0;

ivec2 tile_corner() {
	return ivec2(gl_WorkGroupID.xy) * TILE;
}

ivec2 run_offset(int i) {
	return ivec2(i % RUN.x, i / RUN.x);
}

// How far from its square a level's splat can show.
float level_reach(int level) {
	return min(splat_limit(level), largest_radius()) * aperture_reach(params.aperture_shape) + splat_size(level) / 4.0;
}

uint find_buckets() {
	if (gl_LocalInvocationIndex == 0u) {
		buckets_in_reach = 0u;
		batch_reach[0] = 0u;
	}
	barrier();
	int reach = int(min(level_reach(SPLAT_LEVELS), 1.25 * largest_radius() * aperture_reach(params.aperture_shape))) / TILE + 1;
	ivec2 first = max(ivec2(gl_WorkGroupID.xy) - reach, 0);
	ivec2 last = min(ivec2(gl_WorkGroupID.xy) + reach, tile_count() - 1);
	for (int y = first.y + int(gl_LocalInvocationID.y); y <= last.y; y += SIDES.y) {
		for (int x = first.x + int(gl_LocalInvocationID.x); x <= last.x; x += SIDES.x) {
			uvec2 words = stored[tile_address(ivec2(x, y))];
			uint buckets = words.x;
			ivec2 away = ivec2(x, y) - ivec2(gl_WorkGroupID.xy);
			float gap = length(vec2(max(abs(away) - 1, 0) * TILE));
			// A neighbour's finest buckets count only along the edges that face this tile.
			uint reaching = gap == 0.0 ? 15u : 0u;
			reaching &= (away.x == 0 ? 15u : words.y >> (away.x > 0 ? 0 : 4)) & (away.y == 0 ? 15u : words.y >> (away.y > 0 ? 8 : 12));
			reaching |= reaching != 0u ? HAS_VEIL_TEXELS : 0u;
			[[unroll]] for (int level = 0; level <= SPLAT_LEVELS; level++) {
				reaching |= gap < level_reach(level) ? level_bits(level) : 0u;
			}
			atomicOr(buckets_in_reach, buckets & reaching);
		}
	}
	barrier();
	return buckets_in_reach;
}

// Its coverage is 0 if there is none.
Splat fetch_splat(int level, int side, ivec2 square) {
	ivec2 inside = clamp(square, ivec2(0), tile_count() * (8 >> level) - 1);
	uvec2 words = stored[splat_address(level, side, inside)];
	Splat splat = unpack_splat(words);
	splat.coverage = words.y == 0u ? 0.0 : splat.coverage;
	if (inside != square) {
		// The edge repeats beyond the picture, but a lamp on it must not.
		float white = params.blurs_alpha ? 1.0 : params.white;
		splat.color = min(splat.color, splat.coverage == LEAST_COVERAGE ? white / LEAST_COVERAGE : white);
	}
	return splat;
}

// Four of the last stored level as one, counting those that are too large for that level.
Splat join_splats(int side, ivec2 square) {
	vec4 color = vec4(0.0);
	vec4 moments = vec4(0.0);
	float total = 1e-9;
	[[dont_unroll]] for (int i = 0; i < 4; i++) {
		Splat part = fetch_splat(SPLAT_LEVELS - 1, side, square * 2 + ivec2(i & 1, i >> 1));
		float coverage = part.radius > splat_limit(SPLAT_LEVELS - 1) ? part.coverage / 4.0 : 0.0;
		// Light that is less spread out than its square must be brighter than its mean.
		float light = coverage / (part.spread * part.spread * part.spread * part.spread);
		vec2 at = (vec2(i & 1, i >> 1) + part.center) / 2.0;
		color += vec4(part.color, 1.0) * coverage;
		moments += vec4(at, dot(at, at) + part.spread * part.spread / 24.0, part.radius) * light;
		total += light;
	}
	moments /= total;
	return Splat(color.rgb / max(color.a, 1e-9), color.a, moments.w, moments.xy, sqrt(6.0 * max(moments.z - dot(moments.xy, moments.xy), 1e-4)));
}

// Returns how far from the middle of `square` its splat shows. Only radii within `radii` count.
float stage_splat(int level, int side, vec2 radii, ivec2 square, int slot) {
	Splat splat = level == SPLAT_LEVELS ? join_splats(side, square) : fetch_splat(level, side, square);
	staged[slot] = staged[BATCH + slot] = vec4(0.0);
	if (splat.coverage == 0.0 || splat.radius <= radii.x || splat.radius > radii.y) {
		return 0.0;
	}
	float size = splat_size(level);
	vec2 center = (vec2(square) + splat.center) * size - vec2(tile_corner());

	// The rim is as soft as the splat is spread out. The radius then shrinks by what that, and
	// enlarging the result, add to the blur's variance.
	float spread = splat.spread * size;
	float rim = 0.52 * spread * inversesqrt(params.aperture_shape.z > 0.0 ? params.aperture_shape.z : 1.0);
	float radius = sqrt(max(splat.radius * splat.radius + spread * spread / 3.0 - 4.5 - 2.33 * rim * rim, rim * rim));
	float outer = max(radius + rim, radius * aperture_reach(params.aperture_shape));
	float inner = min(radius - rim, radius * (1.0 - params.aperture_shape.y));

	vec2 gap = max(abs(center - float(TILE / 2)) - float(TILE / 2 - 1), 0.0);
	if (dot(gap, gap) >= outer * outer) {
		return 0.0;
	}
	float ramp = outer * outer - inner * inner;
	float area = PI * (inner * inner + ramp / (2.0 + 2.0 * params.aperture_shape.y));
	staged[slot] = vec4(splat.color, 1.0) * (splat.coverage * size * size / area);
	staged[BATCH + slot] = vec4(center, -1.0 / ramp, outer * outer / ramp);
	return outer + dot(abs(splat.center - 0.5), vec2(size));
}

// `offset` is from the splat's centre.
float splat_weight(vec2 offset, vec4 shape, int side, const bool is_disc) {
	if (is_disc) {
		return clamp(offset.x * shape.z * offset.x + (offset.y * shape.z * offset.y + shape.w), 0.0, 1.0);
	}
	// A lens turns the aperture half round on the near side.
	float out_by = aperture_distance(side == 0 ? -offset : offset, params.aperture_frame, params.aperture_shape);
	float weight = clamp(out_by * out_by * shape.z + shape.w, 0.0, 1.0);
	return weight * pow(max(weight, 1e-6), 2.0 * params.aperture_shape.y) / params.aperture_shape.z;
}

void sum_row(int first, int last, vec2 here, int side, const bool is_disc, inout vec4 sums[TEXELS]) {
	for (int slot = first; slot <= last; slot++) {
		vec4 shape = staged[BATCH + slot];
		vec4 color = staged[slot];
		[[unroll]] for (int i = 0; i < TEXELS; i++) {
			sums[i] += color * splat_weight(here + 2.0 * vec2(run_offset(i)) - shape.xy, shape, side, is_disc);
		}
	}
}

void sum_splats(int level, int side, vec2 radii, inout vec4 sums[TEXELS]) {
	float size = splat_size(level);
	int apron = int(ceil(level_reach(level) / size - 0.25));
	ivec2 first = (tile_corner() >> (2 + level)) - apron;
	int span = max(8 >> level, 1) + 2 * apron;
	int batch_rows = BATCH / span;
	vec2 here = vec2(ivec2(gl_LocalInvocationID.xy) * RUN * 2 + 1);
	// The middle of the thread's texels, in squares from the middle of the first.
	vec2 middle = (here + vec2(tile_corner() + RUN - 1)) / size - vec2(first) - 0.5;

	for (int top = 0; top < span; top += batch_rows) {
		int rows = min(batch_rows, span - top);
		barrier();
		float farthest = 0.0;
		for (int slot = int(gl_LocalInvocationIndex); slot < rows * span; slot += THREADS) {
			int row = int((float(slot) + 0.5) / float(span));
			farthest = max(farthest, stage_splat(level, side, radii, first + ivec2(slot - row * span, top + row), slot));
		}
		if (farthest > 0.0) {
			atomicMax(batch_reach[batch_number], floatBitsToUint(farthest));
		}
		batch_reach[1 - batch_number] = 0u;
		barrier();
		float reach = (uintBitsToFloat(batch_reach[batch_number]) + 1.0) / size;
		batch_number = 1 - batch_number;

		for (int y = max(int(ceil(middle.y - reach)), top); y <= min(int(middle.y + reach), top + rows - 1); y++) {
			float half_width = sqrt(max(reach * reach - (float(y) - middle.y) * (float(y) - middle.y), 0.0));
			int row = (y - top) * span;
			ivec2 ends = row + ivec2(max(int(ceil(middle.x - half_width)), 0), min(int(middle.x + half_width), span - 1));
			if (params.aperture_shape.z == 0.0) sum_row(ends.x, ends.y, here, side, true, sums); else sum_row(ends.x, ends.y, here, side, false, sums);
		}
	}
}

Texel fetch_texel(ivec2 at) {
	return unpack_texel(stored[texel_address(clamp(at, ivec2(0), tile_count() * (TILE / 2) - 1))]);
}

Texel fetch_veil_texel(ivec2 at) {
	return unpack_veil_texel(stored[veil_texel_address(clamp(at, ivec2(0), tile_count() * (TILE / 2) - 1))]);
}

bool has_veil_texels(uint buckets) {
#ifdef VEILS
	return (buckets & HAS_VEIL_TEXELS) != 0u;
#else
	return false;
#endif
}

// The share of a texel at `offset` that a fine blur reaching `reach` texels covers.
float fine_weight(float reach, ivec2 offset) {
	return length(vec2(offset)) < FINE_REACH ? clamp(reach - length(vec2(offset)), 0.0, 1.0) : 0.0;
}

// Fine blurs are only a few texels wide, so they are all round.
void sum_fine(int side, const bool of_veils, inout vec4 sums[TEXELS]) {
	barrier();
	for (int slot = int(gl_LocalInvocationIndex); slot < STAGED_SIDE * STAGED_SIDE; slot += THREADS) {
		ivec2 at = tile_corner() / 2 - APRON + ivec2(slot % STAGED_SIDE, slot / STAGED_SIDE);
		Texel texel = of_veils ? fetch_veil_texel(at) : fetch_texel(at);
		float radius = texel.radius * float(2 * side - 1);
		staged[slot] = vec4(0.0);
		if (radius >= FOCUS_LIMIT) {
			float reach = clamp(sqrt(radius * radius - HALF_SIZE_BLUR * HALF_SIZE_BLUR) / 2.0 + 0.52, 1.08, FINE_REACH);
			float area = 1.0;
			[[unroll]] for (int y = 0; y <= APRON; y++) {
				[[unroll]] for (int x = 1; x <= APRON; x++) {
					area += 4.0 * fine_weight(reach, ivec2(x, y));
				}
			}
			// Rounded first, so that the colour and the weight agree.
			float weight = unpackHalf2x16(packHalf2x16(vec2(texel.coverage / area))).x;
			staged[slot] = vec4(texel.color * (of_veils ? 1.0 / area : weight), uintBitsToFloat(packHalf2x16(vec2(weight, reach))));
		}
	}
	barrier();
	int corner = (int(gl_LocalInvocationID.y) * RUN.y + APRON) * STAGED_SIDE + int(gl_LocalInvocationID.x) * RUN.x + APRON;
	[[unroll]] for (int y = -APRON; y < APRON + RUN.y; y++) {
		[[unroll]] for (int x = -APRON; x < APRON + RUN.x; x++) {
			vec4 texel = staged[corner + y * STAGED_SIDE + x];
			vec2 weight_and_reach = unpackHalf2x16(floatBitsToUint(texel.a));
			[[unroll]] for (int i = 0; i < TEXELS; i++) {
				ivec2 offset = ivec2(x, y) - run_offset(i);
				if (length(vec2(offset)) < FINE_REACH) {
					sums[i] += vec4(texel.rgb, weight_and_reach.x) * fine_weight(weight_and_reach.y, offset);
				}
			}
		}
	}
}

// Of what shows round a texel and is not near, the share that is in focus.
float focus_share_at(ivec2 texel) {
	vec2 place = (vec2(texel) + 0.5) / float(TILE / 2) - 0.5;
	vec2 counts = vec2(0.0);
	[[unroll]] for (int i = 0; i < 4; i++) {
		ivec2 tile = ivec2(floor(place)) + ivec2(i & 1, i >> 1);
		uint word = stored[tile_address(clamp(tile, ivec2(0), tile_count() - 1))].y;
		vec2 weights = 1.0 - abs(place - vec2(tile));
		counts += vec2((word >> FOCUS_COUNT_SHIFT) & 255u, word >> FAR_COUNT_SHIFT) * weights.x * weights.y;
	}
	return counts.x / (counts.x + counts.y + 1.0);
}

// Beyond the hole fill's coarsest level, in rings that each are twice as wide, as far as the near side lets anything through.
vec4 widen(vec4 guess, vec2 uv) {
	vec2 arm = vec2(1.5 * float(TILE), 0.0);
	[[dont_unroll]] for (float weight = 1.0 / 64.0; guess.a < ENOUGH_BEHIND && length(arm) < 2.5 * params.near_ramp.z; weight /= 4.0) {
		vec4 sum = vec4(0.0);
		[[dont_unroll]] for (int i = 0; i < 8; i++) {
			sum += textureLod(hole_fill, uv + arm / vec2(tile_count() * TILE), float(SPLAT_LEVELS - 2));
			arm = eighth_turned(arm);
		}
		guess += sum * (weight * (1.0 - guess.a / ENOUGH_BEHIND));
		arm *= 2.0;
	}
	return guess;
}

// A guess at what the near side hides, from the closest things behind it. Its alpha is how much is hidden.
vec4 hidden_at(ivec2 texel, bool near_focus, float near_coverage) {
	vec2 uv = (vec2(texel) + 0.5) / vec2(tile_count() * (TILE / 2));
	vec4 guess = textureLod(hole_fill, uv, 0.0);
	float hidden = clamp((1.0 - guess.a) * 6.0, 1e-5, 1.0);
#ifdef FULL_SIZE_FOCUS
	// Closer still are the texels in a cross round this one.
	if (near_focus && hidden > 0.01) {
		[[unroll]] for (int i = 0; i < 12; i++) {
			int away = 1 << (i / 4);
			Texel close = fetch_texel(texel + ((i & 1) == 0 ? ivec2(away, 0) : ivec2(0, away)) * ((i & 2) - 1));
			guess += vec4(close.color, 1.0) * (close.radius > -FOCUS_LIMIT ? close.coverage / float(away * away) : 0.0);
		}
	}
#endif
	[[unroll]] for (int mip = 1; mip < SPLAT_LEVELS - 1; mip++) {
		guess += textureLod(hole_fill, uv, float(mip)) * max(1.0 - guess.a / ENOUGH_BEHIND, 0.0) / float(1 << mip);
	}
	return vec4(unpremultiplied(near_coverage < 0.999 ? widen(guess, uv) : guess), 1.0) * hidden;
}

void finish(ivec2 texel, uint buckets, vec4 near, vec4 far, Texel own, Texel veil, vec4 hidden) {
	// The texel itself is the last resort.
	vec3 background = unpremultiplied(far + hidden * max(1.0 - far.a, 0.0) + vec4(own.color, 1.0) * (own.coverage * 1e-4));
	vec4 foreground = near;
#ifndef FULL_SIZE_FOCUS
	vec4 focused_veil = abs(veil.radius) < FOCUS_LIMIT ? vec4(veil.color, veil.coverage) : vec4(0.0);
	foreground = over(near, focused_veil * soft_share(veil.radius));
	if (abs(own.radius) < FOCUS_LIMIT && own.coverage > 0.0) {
		// With what shows through its gaps, so that a dithered thing stays as it was.
		vec4 soft = over(near, focused_veil);
		soft += vec4(own.color, 1.0) * min(own.coverage, 1.0 - soft.a);
		foreground = mix(foreground, over(soft, vec4(background, 1.0)), soft_share(own.radius));
	}
#endif
	if ((buckets & HAS_FOCUS) == 0u) {
		foreground = vec4(foreground.rgb + background * (1.0 - foreground.a), 1.0);
	}
	imageStore(foreground_image, texel, min(foreground, 65000.0));
	imageStore(background_image, texel, uvec4(pack_roots(background)));
}

// The least and the greatest radius in one part of a level.
vec2 radii_of(int level, int part) {
	float most = level == SPLAT_LEVELS - 1 ? splat_limit(level) : 1e6;
	return part == 0 ? vec2(0.0, min(band_limit(level), most)) : vec2(band_limit(level), most);
}

void main() {
	ivec2 first = ivec2(gl_GlobalInvocationID.xy) * RUN;
	uint buckets = find_buckets();
	if ((buckets & ~HAS_VEIL_TEXELS) == HAS_FOCUS) {
		[[unroll]] for (int i = 0; i < TEXELS; i++) {
			imageStore(foreground_image, first + run_offset(i), vec4(0.0, 0.0, 0.0, UNTOUCHED));
		}
		return;
	}

	vec4 near[TEXELS], far[TEXELS];
	[[unroll]] for (int i = 0; i < TEXELS; i++) {
		near[i] = far[i] = vec4(0.0);
	}
	// Front to back: the near side's splats from the largest, its fine bucket, then the far side's.
	const int PER_SIDE = PARTS * (SPLAT_LEVELS + 1) + 1;
	[[dont_unroll]] for (int order = 0; order < 2 * PER_SIDE; order++) {
		int side = order < PER_SIDE ? 0 : 1;
		int band = side == 0 ? PER_SIDE - 2 - order : order - PER_SIDE - 1;
		int level = band >> (PARTS - 1);
		if ((buckets & band_bit(band, side)) == 0u) {
			continue;
		}
		vec4 sums[TEXELS];
		[[unroll]] for (int i = 0; i < TEXELS; i++) {
			sums[i] = vec4(0.0);
		}
		if (level < 0 && has_veil_texels(buckets)) {
			sum_fine(side, true, sums);
			[[unroll]] for (int i = 0; i < TEXELS; i++) {
				if (side == 0) put_behind(near[i], sums[i]); else put_behind(far[i], sums[i]);
				sums[i] = vec4(0.0);
			}
		}
		if (level < 0) sum_fine(side, false, sums); else sum_splats(level, side, radii_of(level, band & (PARTS - 1)), sums);
		[[unroll]] for (int i = 0; i < TEXELS; i++) {
			if (side == 0) put_behind(near[i], sums[i]); else put_behind(far[i], sums[i]);
		}
	}

	// Everything is fetched before anything is stored, so that the waits overlap.
	Texel own[TEXELS], veils[TEXELS];
	vec4 hidden[TEXELS];
	[[unroll]] for (int i = 0; i < TEXELS; i++) {
		own[i] = (buckets & HAS_FOCUS) != 0u ? fetch_texel(first + run_offset(i)) : Texel(vec3(0.0), 0.0, 0.0);
		veils[i] = has_veil_texels(buckets) ? fetch_veil_texel(first + run_offset(i)) : Texel(vec3(0.0), 0.0, 0.0);
		hidden[i] = (buckets & HAS_NEAR) != 0u ? hidden_at(first + run_offset(i), (buckets & HAS_FOCUS) != 0u, near[i].a) : vec4(0.0);
		if (hidden[i].a > 0.01 && far[i].a > 0.0) {
			far[i] *= far_share_of_hole(hidden[i].a, focus_share_at(first + run_offset(i)));
		}
	}
	[[unroll]] for (int i = 0; i < TEXELS; i++) {
		finish(first + run_offset(i), buckets, near[i], far[i], own[i], veils[i], hidden[i]);
	}
}
