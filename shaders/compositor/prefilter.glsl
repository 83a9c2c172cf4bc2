// Sorts a tile's pixels into buckets, and reduces each bucket to the size that its blur allows.
// A thread takes a square of 4x4, as four blocks; larger squares are summed through shared memory.

#include "compositor/buckets.glslinc"
#include "compositor/storage.glslinc"
#include "compositor/scene.glslinc"
#include "transparents/veil.glslinc"

layout(local_size_x = TILE / 4, local_size_y = TILE / 4) in;

layout(set = 0, binding = 1) uniform sampler2D scene_color;
layout(set = 0, binding = 2, std430) restrict writeonly buffer Buckets { uvec2 stored[]; };
// What lies behind the near side, from level 1 up, with its coverage as alpha. It stands in for
// what that side hides.
layout(set = 0, binding = 3, rgba16f) restrict writeonly uniform image2D hole_fill[SPLAT_LEVELS - 1];
#ifdef FULL_SIZE_FOCUS
layout(set = 0, binding = 4, rgba16f) restrict writeonly uniform image2D scene_copy;
#endif

// Radii that differ by less than about this share are taken as one.
const float ONE_SURFACE = QUALITY == 2 ? 0.03 : 0.1;

// A splat's sums, counting a block as 1. Its place and radius are weighted by `light`, so that a small
// lamp keeps its own.
struct Sums {
	vec4 color;
	// x, y, x * x + y * y and the radius, from the tile's corner.
	vec4 moments;
	float light;
};
const Sums NOTHING = Sums(vec4(0.0), vec4(0.0), 0.0);

// Each level's squares follow the finer level's: 64, 16 and 4 of them.
shared vec4 passed_color[2][84];
shared vec4 passed_moments[2][84];
shared float passed_light[2][84];
shared vec4 hole_fill_sums[84];
shared uint tile_buckets;
shared uint edge_buckets;

// This thread's share of the tile's word, and of the hole fill.
uint buckets = 0u;
vec4 behind = vec4(0.0);

float brightness_of(vec4 color) {
	return max(color.r, max(color.g, color.b)) / params.white;
}

// The edge repeats beyond the picture, but a lamp on it must not.
vec4 at_border(vec4 color, ivec2 pixel) {
	return any(greaterThanEqual(pixel * SCALE, params.size)) ? min(color, vec4(vec3(params.white), 1.0)) : color;
}

// How much say something has in where its splat lies.
float light_of(float brightness) {
	return max(16.0 * brightness - 3.0, 1.0);
}

uint bucket_bits(float radius) {
	return abs(radius) >= FOCUS_LIMIT ? band_bit(-1, radius < 0.0 ? 0 : 1) : (abs(radius) > SHARP_LIMIT ? HAS_FOCUS | HAS_SOFT_FOCUS : HAS_FOCUS);
}

ivec2 block_offset(int i) {
	return ivec2(i & 1, i >> 1);
}

// The scene's pixel that stands for pixel `i` of a block. Between them, they meet every row and column.
ivec2 scene_pixel(ivec2 block, int i) {
	return (block * 2 + block_offset(i)) * SCALE + block_offset(i).yx * (SCALE - 1);
}

// Of 2x2 of the scene's pixels.
vec4 four_depths(ivec2 corner) {
#ifdef MULTISAMPLED_DEPTH
	return vec4(depth_at(corner), depth_at(corner + ivec2(1, 0)), depth_at(corner + ivec2(0, 1)), depth_at(corner + 1));
#else
	return textureGather(scene_depth, vec2(corner + 1) / vec2(params.size)).wzxy;
#endif
}

vec4 block_depths(ivec2 block) {
#if SCALE == 1
	return four_depths(block * 2);
#else
	return vec4(depth_at(scene_pixel(block, 0)), depth_at(scene_pixel(block, 1)), depth_at(scene_pixel(block, 2)), depth_at(scene_pixel(block, 3)));
#endif
}

vec4 block_mean(ivec2 block) {
	vec4 sum = vec4(0.0);
	[[unroll]] for (int i = 0; i < SCALE * SCALE; i++) {
		sum += textureLod(scene_color, vec2((block * SCALE + block_offset(i)) * 2 + 1) / vec2(params.size), 0.0);
	}
	return sum / float(SCALE * SCALE);
}

Sums block_sums(int block, vec4 color, float radius, float light) {
	vec2 at = vec2(gl_LocalInvocationID.xy) * 4.0 + 1.0 + 2.0 * vec2(block_offset(block));
	return Sums(color, vec4(at, dot(at, at), radius) * light, light);
}

void add(inout Sums total, Sums more) {
	total.color += more.color;
	total.moments += more.moments;
	total.light += more.light;
}

// The margin keeps rounding from passing the largest radius on to a level that the gather leaves out.
void keep_or_pass(int level, Sums sums, inout Sums kept, inout Sums passed) {
	if (level < SPLAT_LEVELS - 1 && sums.moments.w > sums.light * splat_limit(level) * 1.001) add(passed, sums); else add(kept, sums);
}

// The usual case: the whole square is one surface, with one radius, and filtering can sum its blocks.
Sums sort_whole(mat4 means, float radius) {
	Sums sums = NOTHING;
	vec4 mean = to_blur(means * vec4(0.25));
	behind = mean * hole_fill_weight(radius, FOCUS_LIMIT);
	[[unroll]] for (int block = 0; block < 4; block++) {
		uvec2 texel = uvec2(0u);
		if (abs(radius) > FINE_LIMIT) {
			float brightness = brightness_of(means[block]);
			add(sums, block_sums(block, to_blur(means[block]) * highlight_weight(brightness, params.aperture_shape), abs(radius), light_of(brightness)));
		} else {
			texel = pack_texel(Texel(to_blur(means[block]).rgb, radius, 1.0));
		}
		stored[texel_address(ivec2(gl_GlobalInvocationID.xy) * 2 + block_offset(block))] = texel;
	}
	buckets |= abs(radius) > FINE_LIMIT ? 0u : bucket_bits(radius);
	return sums;
}

// The four pixels of a block, or their veils.
struct Pixels {
	// Each is multiplied by the share of its pixel that it fills, which is its alpha.
	mat4 colors;
	vec4 radii;
	vec4 brightness;
	// How much each counts toward the radius and place of what it is summed into.
	vec4 presence;
};

// Sums what goes into splats, and returns the front-most of the rest with its colour premultiplied.
Texel sort_pixels(int block, Pixels pixels, inout Sums kept[2], inout Sums passed[2]) {
	vec4 radii = pixels.radii;
	vec4 light, boost;
	[[unroll]] for (int i = 0; i < 4; i++) {
		light[i] = light_of(pixels.brightness[i]) * pixels.presence[i];
		boost[i] = highlight_weight(pixels.brightness[i], params.aperture_shape);
	}
	vec4 rest = 0.25 * sign(pixels.presence);
	[[unroll]] for (int side = 0; side < 2; side++) {
		vec4 inside = vec4(greaterThan(radii * float(2 * side - 1), vec4(FINE_LIMIT))) * rest;
		float radius = dot(inside * light, abs(radii)) / max(dot(inside, light), 1e-9);
		keep_or_pass(0, block_sums(block, pixels.colors * (inside * boost), radius, dot(inside, light)), kept[side], passed[side]);
		rest -= inside;
	}
	vec4 before = rest * step(radii, vec4(-FOCUS_LIMIT));
	vec4 after = rest * step(FOCUS_LIMIT, radii);
	vec4 focus = rest - before - after;
	vec3 shares = vec3(dot(before, vec4(1.0)), dot(focus, vec4(1.0)), dot(after, vec4(1.0)));
	buckets |= (shares.x > 0.0 ? band_bit(-1, 0) : 0u) | (shares.z > 0.0 ? band_bit(-1, 1) : 0u) | (shares.y > 0.0 ? HAS_FOCUS : 0u)
			| (dot(focus, step(SHARP_LIMIT, abs(radii))) > 0.0 ? HAS_SOFT_FOCUS : 0u);

	vec4 front = shares.x > 0.0 ? before : (shares.y > 0.0 ? focus : after);
	vec4 sum = pixels.colors * front;
	float radius = dot(front * pixels.presence, abs(radii)) / max(dot(front, pixels.presence), 1e-9);
	return Texel(sum.rgb, shares.x > 0.0 ? -radius : radius, sum.a);
}

// What is infinite or NaN becomes black, before anything can spread it.
mat4 block_colors(ivec2 block) {
	mat4 colors;
	[[unroll]] for (int i = 0; i < 4; i++) {
		colors[i] = texelFetch(scene_color, min(scene_pixel(block, i), params.size - 1), 0);
	}
	if (any(greaterThanEqual(block * 2 * SCALE, params.size)) || !is_finite(colors * vec4(1.0))) {
		[[unroll]] for (int i = 0; i < 4; i++) {
			colors[i] = is_finite(colors[i]) ? at_border(colors[i], block * 2) : vec4(0.0, 0.0, 0.0, 1.0);
		}
	}
	return colors;
}

// The share that a base fills. Buckets hide each other, so it gives way only to a veil that may be in its own.
float base_share(Record record) {
	if (record.form == SHARP) {
		return record.coverage == 1.0 ? 0.0 : 1.0;
	}
	bool are_splats = min(abs(record.veil_radius), abs(record.base_radius)) > FINE_LIMIT;
	return are_splats && record.veil_radius * record.base_radius > 0.0 ? 1.0 - record.coverage : 1.0;
}

void sort_block(int number, bool is_veiled, inout Sums kept[2], inout Sums passed[2]) {
	ivec2 block = ivec2(gl_GlobalInvocationID.xy) * 2 + block_offset(number);
	vec4 depths = block_depths(block);
	mat4 colors = block_colors(block);
	Pixels bases;
	Pixels veils = Pixels(mat4(0.0), vec4(0.0), vec4(0.0), vec4(0.0));
	[[unroll]] for (int i = 0; i < 4; i++) {
		ivec2 pixel = scene_pixel(block, i);
		Record record = is_veiled ? known_record(pixel) : NO_RECORD;
		vec4 base = colors[i];
		vec4 behind_near = colors[i];
		bool is_behind_near = true;
		bases.radii[i] = record.form == PLAIN ? radius_of(vec2(pixel), depths[i]).y : record.base_radius;
		bases.presence[i] = 1.0;
		if (record.form >= SPLIT) {
			base = at_border(base_at(pixel), block * 2);
			bases.presence[i] = base_share(record);
			if (record.veil_radius <= -FOCUS_LIMIT) {
				behind_near = base;
				is_behind_near = bases.presence[i] > 0.0;
			}
			buckets |= record.form == SHARP ? HAS_FOCUS : 0u;
		}
		if (record.form == SPLIT) {
			vec4 veil = at_border(veil_at(pixel, record), block * 2);
			veils.colors[i] = vec4(to_blur(veil).rgb, record.coverage);
			veils.radii[i] = record.veil_radius;
			veils.brightness[i] = brightness_of(veil);
			veils.presence[i] = max(veil.a, LEAST_COVERAGE);
		}
		bases.brightness[i] = brightness_of(base);
		bases.colors[i] = to_blur(base) * bases.presence[i];
		behind += to_blur(behind_near) * (is_behind_near ? hole_fill_weight(bases.radii[i], FOCUS_LIMIT) / 16.0 : 0.0);
	}
	Texel texel = sort_pixels(number, bases, kept, passed);
	stored[texel_address(block)] = pack_texel(Texel(texel.color / max(texel.coverage, 1e-6), texel.radius, texel.coverage));
	if (is_veiled) {
		uvec2 words = pack_veil_texel(sort_pixels(number, veils, kept, passed));
		stored[veil_texel_address(block)] = words;
		buckets |= words.y != 0u ? HAS_VEIL_TEXELS : 0u;
	}
}

void finish_square(int level, int side, ivec2 square, int slot, Sums kept, Sums passed) {
	uvec2 splat = uvec2(0u);
	if (kept.light > 0.0) {
		float per_pixel = 1.0 / splat_size(level);
		vec4 mean = kept.moments / kept.light;
		// Each of the points that were summed stands for 2x2 pixels.
		float spread = sqrt(max(6.0 * (mean.z - dot(mean.xy, mean.xy)), 0.0) + 3.0);
		vec4 color = kept.color * (4.0 * per_pixel * per_pixel);
		float coverage = max(color.a, LEAST_COVERAGE);
		splat = pack_splat(Splat(color.rgb / coverage, coverage, mean.w, mean.xy * per_pixel - vec2(square), spread * per_pixel));
		float radius = unpack_splat(splat).radius;
		buckets |= band_bit(level * PARTS + (radius > band_limit(level) ? 1 : 0), side);
		// The gather joins these, and only then knows their band.
		buckets |= radius > splat_limit(SPLAT_LEVELS - 1) && level == SPLAT_LEVELS - 1 ? level_bits(SPLAT_LEVELS) & (HAS_NEAR << side) : 0u;
	}
	stored[splat_address(level, side, ivec2(gl_WorkGroupID.xy) * (8 >> level) + square)] = splat;
	if (level < SPLAT_LEVELS - 1) {
		passed_light[side][slot] = passed.light;
		if (passed.light > 0.0) {
			passed_color[side][slot] = passed.color;
			passed_moments[side][slot] = passed.moments;
		}
	}
}

void sort_square() {
	ivec2 square = ivec2(gl_GlobalInvocationID.xy);
	mat4 means;
	vec4 nearest = vec4(0.0);
	vec4 farthest = vec4(1.0);
	[[unroll]] for (int block = 0; block < 4; block++) {
		means[block] = block_mean(square * 2 + block_offset(block));
		// Every pixel counts in the mean, so every depth must, or a lamp would take the blur of what is round it.
		[[unroll]] for (int i = 0; i < SCALE * SCALE; i++) {
			vec4 depths = four_depths(((square * 2 + block_offset(block)) * SCALE + block_offset(i)) * 2);
			nearest = max(nearest, depths);
			farthest = min(farthest, depths);
		}
	}
	// Along a ray the radius only ever grows, or shrinks, so the two ends bound all that is between.
	vec2 middle = vec2(square * 4 * SCALE) + 2.0 * float(SCALE) - 0.5;
	float front = radius_of(middle, max(max(nearest.x, nearest.y), max(nearest.z, nearest.w))).y;
	float back = radius_of(middle, min(min(farthest.x, farthest.y), min(farthest.z, farthest.w))).y;
	float radius = (front + back) / 2.0;
	bool is_veiled = has_records(square * 4 * SCALE);
	bool is_whole = !is_veiled && abs(back - front) < ONE_SURFACE * (3.0 + abs(radius)) && is_finite(means * vec4(1.0));

	Sums kept[2] = Sums[](NOTHING, NOTHING);
	Sums passed[2] = Sums[](NOTHING, NOTHING);
	if (is_whole) {
		[[unroll]] for (int block = 0; block < 4; block++) {
			means[block] = at_border(means[block], square * 4);
		}
		Sums sums = sort_whole(means, radius);
		if (radius < 0.0) keep_or_pass(0, sums, kept[0], passed[0]); else keep_or_pass(0, sums, kept[1], passed[1]);
	} else {
		[[dont_unroll]] for (int block = 0; block < 4; block++) {
			sort_block(block, is_veiled, kept, passed);
		}
	}
#ifdef VEILS
	[[unroll]] for (int block = 0; block < 4 && !is_veiled; block++) {
		stored[veil_texel_address(square * 2 + block_offset(block))] = uvec2(0u);
	}
#endif
	[[unroll]] for (int side = 0; side < 2; side++) {
		finish_square(0, side, ivec2(gl_LocalInvocationID.xy), int(gl_LocalInvocationIndex), kept[side], passed[side]);
	}
	// A lamp must not show through the near side unblurred.
	hole_fill_sums[gl_LocalInvocationIndex] = vec4(min(behind.rgb, behind.a * params.white * 1.5), behind.a);
}

// Sums each four squares of the finer level, which begin at `first`. The first 16 threads take the
// near side, the next the far side, and the next the hole fill.
void reduce(int level, int first) {
	int per_side = 8 >> level;
	int job = int(gl_LocalInvocationIndex) >> 4;
	int own = int(gl_LocalInvocationIndex) & 15;
	ivec2 square = ivec2(own & (per_side - 1), own >> (3 - level));
	ivec4 children = first + square.y * 4 * per_side + square.x * 2 + ivec4(0, 1, 2 * per_side, 2 * per_side + 1);
	int slot = first + 4 * per_side * per_side + own;
	if (square.y >= per_side) {
		return;
	}
	if (job == 2) {
		vec4 mean = (hole_fill_sums[children.x] + hole_fill_sums[children.y] + hole_fill_sums[children.z] + hole_fill_sums[children.w]) / 4.0;
		ivec2 at = ivec2(gl_WorkGroupID.xy) * per_side + square;
		// Not every GPU can index an array of images by a variable.
		if (level == 1) imageStore(hole_fill[0], at, mean); else if (level == 2) imageStore(hole_fill[1], at, mean); else imageStore(hole_fill[2], at, mean);
		if (level < SPLAT_LEVELS - 1) {
			hole_fill_sums[slot] = mean;
		}
	} else if (job < 2 && largest_radius() > splat_limit(level - 1)) {
		Sums kept = NOTHING;
		Sums passed = NOTHING;
		[[unroll]] for (int i = 0; i < 4; i++) {
			float light = passed_light[job][children[i]];
			if (light > 0.0) {
				keep_or_pass(level, Sums(passed_color[job][children[i]], passed_moments[job][children[i]], light), kept, passed);
			}
		}
		finish_square(level, job, square, slot, kept, passed);
	}
}

#ifdef FULL_SIZE_FOCUS
vec4 copy_of(ivec2 pixel) {
	Record record = record_at(pixel);
	vec4 color = record.form >= SPLIT ? base_at(pixel) : texelFetch(scene_color, pixel, 0);
	vec3 light = is_finite(color) ? to_blur(color).rgb : vec3(0.0);
	if (is_veil_in_focus(record)) {
		float word = pack_copy(record.veil_radius, record.coverage);
		// The base makes up for rounding the coverage.
		return vec4(to_blur(veil_at(pixel, record)).rgb + light * (unpack_copy(word).y - record.coverage), word);
	}
	float radius = record.form == PLAIN ? radius_at(pixel).y : record.base_radius;
	return vec4(light, pack_copy(record.form != SHARP || record.coverage < 1.0 ? radius : FINE_LIMIT, 1.0));
}

// The composite writes in place, so it reads neighbours from a copy. Whole rows are written at once,
// which is several times quicker than each thread writing its own square.
void copy_tile(bool has_focus) {
	[[dont_unroll]] for (int rows = 0; rows < TILE; rows += 8) {
		ivec2 first = ivec2(gl_WorkGroupID.xy) * TILE + ivec2(gl_LocalInvocationIndex % TILE, rows + gl_LocalInvocationIndex / TILE);
		mat4 copies;
		[[unroll]] for (int i = 0; i < 4; i++) {
			copies[i] = vec4(0.0, 0.0, 0.0, pack_copy(FINE_LIMIT, 1.0));
			if (has_focus) {
				ivec2 pixel = min(first + ivec2(0, 2 * i), params.size - 1);
				copies[i] = copy_of(pixel);
			}
		}
		[[unroll]] for (int i = 0; i < 4; i++) {
			imageStore(scene_copy, first + ivec2(0, 2 * i), copies[i]);
		}
	}
}
#endif

void main() {
	if (gl_LocalInvocationIndex == 0u) {
		tile_buckets = 0u;
		edge_buckets = 0u;
	}
	sort_square();
	bool has_far = (buckets & HAS_FAR) != 0u;
	uint counts = (buckets & HAS_FOCUS) << FOCUS_COUNT_SHIFT | (has_far || passed_light[1][gl_LocalInvocationIndex] > 0.0 ? 1u << FAR_COUNT_SHIFT : 0u);
	int first = 0;
	[[dont_unroll]] for (int level = 1; level < SPLAT_LEVELS; level++) {
		barrier();
		reduce(level, first);
		first += 256 >> (2 * level);
	}
	uvec2 place = gl_LocalInvocationID.xy / 2u;
	atomicOr(tile_buckets, buckets);
	atomicOr(edge_buckets, (buckets & 15u) * ((place.x == 0u ? 0x1u : place.x == 3u ? 0x10u : 0u) | (place.y == 0u ? 0x100u : place.y == 3u ? 0x1000u : 0u)));
	atomicAdd(edge_buckets, counts);
	barrier();
	if (gl_LocalInvocationIndex == 0u) {
		stored[tile_address(ivec2(gl_WorkGroupID.xy))] = uvec2(tile_buckets, edge_buckets);
	}
#ifdef FULL_SIZE_FOCUS
	copy_tile((tile_buckets & HAS_FOCUS) != 0u);
#endif
}
