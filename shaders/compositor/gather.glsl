// Spreads each layer that reaches a tile over its aperture, and stacks the layers front to back, at
// half size. Every splat is counted, so there is no sampling noise and light is kept.

#include "compositor/layers.glslinc"

// A thread works out 2x2 texels, held as the columns of a matrix.
const int SIDE = TILE / 4;
const int THREADS = SIDE * SIDE;
layout(local_size_x = SIDE, local_size_y = SIDE) in;

layout(set = 0, binding = 0) uniform usampler2D texels;
layout(set = 0, binding = 1, std430) restrict readonly buffer Splats { uint words[]; };
layout(set = 0, binding = 2) uniform sampler2D backdrop;
// What goes over every pixel, premultiplied. Where nothing is in focus, that is the whole result.
layout(set = 0, binding = 3, rgba16f) restrict writeonly uniform image2D cover_image;
// What goes under it where a pixel is out of focus, as RGB9E5.
layout(set = 0, binding = 4, r32ui) restrict writeonly uniform uimage2D ground_image;

// Halving the picture and enlarging it again blurs as much as a disc of this radius.
const float HALF_SIZE_BLUR = 2.0;
// How many texels away a fine texel can reach.
const int APRON = int(sqrt(FINE_LIMIT * FINE_LIMIT - HALF_SIZE_BLUR * HALF_SIZE_BLUR) / 2.0 + 0.4);
const float FINE_REACH = float(APRON) + 1.0;
const int STAGED_SIDE = TILE / 2 + 2 * APRON;
// Overlapping splats sum to a little over or under 1. This keeps solid things solid.
const float SOLIDITY = 1.04;

// A fine texel takes one place. A splat takes one in each half: its colour, and its shape.
const int BATCH = 256;
shared vec4 staged[2 * BATCH];
// Pixels, from the middle of a staged splat's square. Each batch has its own, so none needs resetting.
shared uint batch_reach[2];
shared uint layers_in_reach;
int batch_number = 0;

ivec2 tile_corner() {
	return ivec2(gl_WorkGroupID.xy) * TILE;
}

// How far from its square a level's splat can show.
float level_reach(int level) {
	return min(splat_limit(level), largest_radius()) * aperture_reach(params.aperture_shape) + splat_size(level) / 4.0;
}

uint find_layers() {
	if (gl_LocalInvocationIndex == 0u) {
		layers_in_reach = 0u;
		batch_reach[0] = 0u;
	}
	barrier();
	int reach = int(min(level_reach(SPLAT_LEVELS - 1), 1.25 * largest_radius() * aperture_reach(params.aperture_shape))) / TILE + 1;
	ivec2 first = max(ivec2(gl_WorkGroupID.xy) - reach, 0);
	ivec2 last = min(ivec2(gl_WorkGroupID.xy) + reach, tile_count() - 1);
	for (int y = first.y + int(gl_LocalInvocationID.y); y <= last.y; y += SIDE) {
		for (int x = first.x + int(gl_LocalInvocationID.x); x <= last.x; x += SIDE) {
			uint layers = words[y * tile_count().x + x];
			float gap = length(vec2(max(abs(ivec2(x, y) - ivec2(gl_WorkGroupID.xy)) - 1, 0) * TILE));
			uint reaching = gap == 0.0 ? HAS_FOCUS | HAS_SOFT_FOCUS | fine_bit(0) | fine_bit(1) : 0u;
			[[unroll]] for (int level = 0; level < SPLAT_LEVELS; level++) {
				reaching |= gap < level_reach(level) ? splat_bit(level, 0) | splat_bit(level, 1) : 0u;
			}
			atomicOr(layers_in_reach, layers & reaching);
		}
	}
	barrier();
	return layers_in_reach;
}

// Returns how far from the middle of `square` its splat shows.
float stage_splat(int level, int side, ivec2 square, int slot) {
	ivec2 inside = clamp(square, ivec2(0), tile_count() * (8 >> level) - 1);
	int address = splat_address(level, side, inside);
	Splat splat = unpack_splat(uvec3(words[address], words[address + 1], words[address + 2]));
	staged[BATCH + slot] = vec4(0.0);
	if (splat.color.a == 0.0) {
		return 0.0;
	}
	if (inside != square) {
		// The edge repeats beyond the picture, but a lamp on it must not.
		splat.color.rgb = min(splat.color.rgb, splat.color.a * (params.blurs_alpha ? 1.0 : params.white));
	}
	float size = splat_size(level);
	vec2 center = (vec2(square) + splat.center) * size - vec2(tile_corner());

	// The rim is as soft as the splat is spread out. The radius then shrinks by what that, and
	// enlarging the result, add to the blur's variance.
	float spread = splat.spread * size;
	float rim = 0.6 * spread * inversesqrt(params.aperture_shape.z > 0.0 ? params.aperture_shape.z : 1.0);
	float radius = sqrt(max(splat.radius * splat.radius + spread * spread / 3.0 - 3.0 - 2.33 * rim * rim, rim * rim));
	float outer = max(radius + rim, radius * aperture_reach(params.aperture_shape));
	float inner = min(radius - rim, radius * (1.0 - params.aperture_shape.y));

	vec2 gap = max(abs(center - float(TILE / 2)) - float(TILE / 2 - 1), 0.0);
	if (dot(gap, gap) >= outer * outer) {
		return 0.0;
	}
	float ramp = outer * outer - inner * inner;
	float area = PI * (inner * inner + ramp / (2.0 + 2.0 * params.aperture_shape.y));
	staged[slot] = splat.color * (size * size / area);
	staged[BATCH + slot] = vec4(center, -1.0 / ramp, outer * outer / ramp);
	return outer + length(splat.center - 0.5) * size;
}

// The weights of a splat at the four texels from `here`.
vec4 disc_weights(vec2 here, vec4 shape) {
	vec4 offsets = here.xxyy + vec4(0.0, 2.0, 0.0, 2.0) - shape.xxyy;
	vec4 terms = offsets * shape.z * offsets + vec4(shape.ww, 0.0, 0.0);
	return clamp(terms.xyxy + terms.zzww, 0.0, 1.0);
}

vec4 shaped_weights(vec2 here, vec4 shape, int side) {
	vec4 out_by;
	[[unroll]] for (int i = 0; i < 4; i++) {
		// A lens turns the aperture half round on the near side.
		vec2 offset = (here + 2.0 * vec2(i & 1, i >> 1) - shape.xy) * float(2 * side - 1);
		out_by[i] = aperture_distance(offset, params.aperture_frame, params.aperture_shape);
	}
	vec4 weights = clamp(out_by * out_by * shape.z + shape.w, 0.0, 1.0);
	return weights * pow(max(weights, 1e-6), vec4(2.0 * params.aperture_shape.y)) / params.aperture_shape.z;
}

mat4 sum_splats(int level, int side) {
	float size = splat_size(level);
	int apron = int(ceil(level_reach(level) / size - 0.25));
	ivec2 first = ivec2(gl_WorkGroupID.xy) * (8 >> level) - apron;
	int span = (8 >> level) + 2 * apron;
	int batch_rows = BATCH / span;
	vec2 here = vec2(gl_LocalInvocationID.xy * 4u + 1u);
	// The middle of the thread's texels, in squares from the middle of the first.
	vec2 middle = (here + 1.0) / size + float(apron) - 0.5;

	mat4 sum = mat4(0.0);
	for (int top = 0; top < span; top += batch_rows) {
		int rows = min(batch_rows, span - top);
		barrier();
		float farthest = 0.0;
		for (int slot = int(gl_LocalInvocationIndex); slot < rows * span; slot += THREADS) {
			int row = int((float(slot) + 0.5) / float(span));
			farthest = max(farthest, stage_splat(level, side, first + ivec2(slot - row * span, top + row), slot));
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
			int last = row + min(int(middle.x + half_width), span - 1);
			for (int slot = row + max(int(ceil(middle.x - half_width)), 0); slot <= last; slot++) {
				vec4 shape = staged[BATCH + slot];
				if (shape.w > 0.0) {
					sum += outerProduct(staged[slot], params.aperture_shape.z == 0.0 ? disc_weights(here, shape) : shaped_weights(here, shape, side));
				}
			}
		}
	}
	return sum;
}

Texel fetch_texel(ivec2 at) {
	return unpack_texel(texelFetch(texels, clamp(at, ivec2(0), tile_count() * (TILE / 2) - 1), 0).xy);
}

// The share of a texel at `offset` that a fine blur reaching `reach` texels covers.
float fine_weight(float reach, ivec2 offset) {
	return length(vec2(offset)) < FINE_REACH ? clamp(reach - length(vec2(offset)), 0.0, 1.0) : 0.0;
}

// Fine blurs are only a few texels wide, so they are all round.
mat4 sum_fine(int side) {
	barrier();
	[[unroll]] for (int start = 0; start < STAGED_SIDE * STAGED_SIDE; start += THREADS) {
		int slot = start + int(gl_LocalInvocationIndex);
		Texel texel = fetch_texel(tile_corner() / 2 - APRON + ivec2(slot % STAGED_SIDE, slot / STAGED_SIDE));
		float radius = texel.radius * float(2 * side - 1);
		staged[slot] = vec4(0.0);
		if (radius >= FOCUS_LIMIT) {
			float reach = clamp(sqrt(radius * radius - HALF_SIZE_BLUR * HALF_SIZE_BLUR) / 2.0 + 0.45, 1.02, FINE_REACH);
			float area = 1.0;
			[[unroll]] for (int y = 0; y <= APRON; y++) {
				[[unroll]] for (int x = 1; x <= APRON; x++) {
					area += 4.0 * fine_weight(reach, ivec2(x, y));
				}
			}
			// Rounded first, so that the colour and the weight agree.
			float weight = unpackHalf2x16(packHalf2x16(vec2(texel.coverage / area))).x;
			staged[slot] = vec4(texel.color * weight, uintBitsToFloat(packHalf2x16(vec2(weight, reach))));
		}
	}
	barrier();
	mat4 sum = mat4(0.0);
	int corner = (int(gl_LocalInvocationID.y) * 2 + APRON) * STAGED_SIDE + int(gl_LocalInvocationID.x) * 2 + APRON;
	[[unroll]] for (int y = -APRON; y <= APRON + 1; y++) {
		[[unroll]] for (int x = -APRON; x <= APRON + 1; x++) {
			vec4 texel = staged[corner + y * STAGED_SIDE + x];
			vec2 weight_and_reach = unpackHalf2x16(floatBitsToUint(texel.a));
			[[unroll]] for (int i = 0; i < 4; i++) {
				ivec2 offset = ivec2(x - (i & 1), y - (i >> 1));
				if (length(vec2(offset)) < FINE_REACH) {
					sum[i] += vec4(texel.rgb, weight_and_reach.x) * fine_weight(weight_and_reach.y, offset);
				}
			}
		}
	}
	return sum;
}

// Coverage adds up, since two layers are as often parts of one surface as one before the other.
void put_behind(inout mat4 stack, mat4 layer) {
	[[unroll]] for (int i = 0; i < 4; i++) {
		stack[i] += layer[i] * min(SOLIDITY, max(1.0 - stack[i].a, 0.0) / max(layer[i].a, 1e-9));
	}
}

vec3 unpremultiplied(vec4 color) {
	return color.rgb / max(color.a, 1e-20);
}

uint pack_rgb9e5(vec3 color) {
	color = clamp(color, 0.0, 65000.0);
	int exponent = max(int(floatBitsToUint(max(color.r, max(color.g, color.b)) * 1.001) >> 23) - 111, 0);
	uvec3 mantissas = uvec3(color * uintBitsToFloat(uint(151 - exponent) << 23) + 0.5);
	return uint(exponent) << 27 | mantissas.b << 18 | mantissas.g << 9 | mantissas.r;
}

// The far side, with a guess at what the near side hides, from the closest things behind that.
vec3 ground_at(ivec2 texel, vec4 far) {
	if (far.a > 0.999) {
		return far.rgb;
	}
	vec2 uv = (vec2(texel) + 0.5) / vec2(tile_count() * (TILE / 2));
	vec4 guess = textureLod(backdrop, uv, 0.0);
	float hidden = clamp((1.0 - guess.a) * 4.0, 0.0, 1.0);
	if (guess.a < 0.25) {
		[[unroll]] for (int level = 1; level < SPLAT_LEVELS; level++) {
			guess += textureLod(backdrop, uv, float(level)) * clamp(1.0 - guess.a * 4.0, 0.0, 1.0) / float(1 << level);
		}
	}
	return unpremultiplied(far + vec4(unpremultiplied(guess), 1.0) * (hidden * (1.0 - far.a) + 1e-5));
}

void finish(ivec2 texel, uint layers, vec4 near, vec4 far) {
	vec4 cover = near;
	vec3 ground = near.a > 0.999 && (layers & HAS_FOCUS) == 0u ? near.rgb : ground_at(texel, far);
#ifndef FULL_SIZE_FOCUS
	// A share of the half-size picture stands for a blur of under two pixels.
	if ((layers & HAS_SOFT_FOCUS) != 0u) {
		Texel own = fetch_texel(texel);
		float share = clamp((own.radius * own.radius - SHARP_LIMIT * SHARP_LIMIT) / 2.64, 0.0, 1.0);
		cover += vec4(own.color, 1.0) * (abs(own.radius) < FOCUS_LIMIT ? min(own.coverage, 1.0 - near.a) * share : 0.0);
	}
#endif
	if ((layers & HAS_FOCUS) == 0u) {
		cover = vec4(cover.rgb + ground * (1.0 - cover.a), 1.0);
	}
	imageStore(cover_image, texel, min(cover, 65000.0));
	imageStore(ground_image, texel, uvec4(pack_rgb9e5(ground)));
}

void main() {
	uint layers = find_layers();
	if (layers == HAS_FOCUS) {
		[[unroll]] for (int i = 0; i < 4; i++) {
			ivec2 texel = tile_corner() / 2 + ivec2(gl_LocalInvocationID.xy) + SIDE * ivec2(i & 1, i >> 1);
			imageStore(cover_image, texel, vec4(0.0, 0.0, 0.0, UNTOUCHED));
		}
		return;
	}

	mat4 near = mat4(0.0);
	mat4 far = mat4(0.0);
	// Front to back: the near side's splats from the largest, its fine layer, then the far side's.
	[[dont_unroll]] for (int order = 0; order < 2 * SPLAT_LEVELS + 2; order++) {
		int side = order > SPLAT_LEVELS ? 1 : 0;
		int level = side == 0 ? SPLAT_LEVELS - 1 - order : order - SPLAT_LEVELS - 2;
		if ((layers & (level < 0 ? fine_bit(side) : splat_bit(level, side))) != 0u) {
			mat4 layer = level < 0 ? sum_fine(side) : sum_splats(level, side);
			if (side == 0) put_behind(near, layer); else put_behind(far, layer);
		}
	}
	[[unroll]] for (int i = 0; i < 4; i++) {
		finish(ivec2(gl_GlobalInvocationID.xy) * 2 + ivec2(i & 1, i >> 1), layers, near[i], far[i]);
	}
}
