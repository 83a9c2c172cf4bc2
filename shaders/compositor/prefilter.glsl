// Sorts a tile's pixels into layers, and reduces each layer to the size that its blur allows.
// A thread takes 2x2 pixels; the splats are summed through shared memory.

#include "compositor/layers.glslinc"
#include "compositor/scene.glslinc"

const int SIDE = TILE / 2;
layout(local_size_x = SIDE, local_size_y = SIDE) in;

layout(set = 0, binding = 1) uniform sampler2D scene_color;
layout(set = 0, binding = 2, rg32ui) restrict writeonly uniform uimage2D texels;
layout(set = 0, binding = 3, std430) restrict writeonly buffer Splats { uint words[]; };
// What lies behind the near side, with its coverage as alpha. It stands in for what that side hides.
layout(set = 0, binding = 4, rgba16f) restrict writeonly uniform image2D backdrop[SPLAT_LEVELS];
#ifdef FULL_SIZE_FOCUS
layout(set = 0, binding = 5, rgba16f) restrict writeonly uniform image2D scene_copy;
#endif

// A splat's sums. Its place and radius are weighted by `light`, so that a small lamp keeps its own.
struct Sums {
	vec4 color;
	// x, y, x * x + y * y and the radius, in pixels from the tile's corner.
	vec4 moments;
	float light;
};
const Sums NOTHING = Sums(vec4(0.0), vec4(0.0), 0.0);

// Each thread's sums for each side, as halves: the colour, then the radius and the light.
shared uvec3 quad_sums[2][SIDE * SIDE];
// Each level's squares follow the finer level's: 64, 16 and 4 of them. The backdrop's begin with the threads'.
shared Sums passed_on[2][84];
shared uvec2 backdrop_sums[SIDE * SIDE + 84];
shared uint tile_layers;

uvec2 pack_color(vec4 color) {
	return uvec2(packHalf2x16(color.rg), packHalf2x16(color.ba));
}

vec4 unpack_color(uvec2 words) {
	return vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y));
}

bool is_needed(int level) {
	return largest_radius() > (level == 0 ? FINE_LIMIT : splat_limit(level - 1));
}

bool is_finite(float value) {
	return (floatBitsToUint(value) & 0x7F800000u) != 0x7F800000u;
}

// Each column is a pixel. What is infinite or NaN becomes black, before anything can spread it.
mat4 read_colors(ivec2 corner) {
	mat4 colors;
	[[unroll]] for (int i = 0; i < 4; i++) {
		colors[i] = texelFetch(scene_color, min(corner + ivec2(i & 1, i >> 1), params.size - 1), 0);
	}
	if (!is_finite(dot(colors * vec4(1.0), vec4(1.0))) || any(greaterThanEqual(corner, params.size))) {
		// The edge repeats beyond the picture, but a lamp on it must not.
		vec4 most = any(greaterThanEqual(corner, params.size)) ? vec4(vec3(params.white), 1.0) : vec4(65000.0);
		[[unroll]] for (int i = 0; i < 4; i++) {
			colors[i] = is_finite(dot(colors[i], vec4(1.0))) ? min(colors[i], most) : vec4(0.0, 0.0, 0.0, 1.0);
		}
	}
	return colors;
}

vec4 weighted_mean(mat4 colors, vec4 weights) {
	return vec4((colors * weights).rgb, dot(weights, vec4(1.0))) / 4.0;
}

// Returns the tile's bits for the focus and fine layers.
uint sort_pixels() {
	ivec2 corner = ivec2(gl_GlobalInvocationID.xy) * 2;
	vec4 radii = quad_radii(corner);
	mat4 colors = read_colors(corner);
	vec4 sizes = abs(radii);
	vec4 brightness;
	[[unroll]] for (int i = 0; i < 4; i++) {
		brightness[i] = max(colors[i].r, max(colors[i].g, colors[i].b)) / params.white;
		colors[i].rgb = params.blurs_alpha ? colors[i].aaa : colors[i].rgb;
#ifdef FULL_SIZE_FOCUS
		imageStore(scene_copy, corner + ivec2(i & 1, i >> 1), vec4(colors[i].rgb, radii[i]));
#endif
	}
	vec4 in_splats = vec4(greaterThan(sizes, vec4(FINE_LIMIT)));
	vec4 before_focus = step(radii, vec4(-FOCUS_LIMIT));

	// The more a near pixel blurs, the less it says about what is behind. Nor may a lamp show there.
	vec4 behind = weighted_mean(colors, vec4(1.0));
	if (in_splats + before_focus != vec4(0.0)) {
		vec4 nearness = FOCUS_LIMIT / max(sizes, FOCUS_LIMIT);
		behind = weighted_mean(colors, mix(vec4(1.0), 0.25 * nearness * nearness * nearness, before_focus));
		behind.rgb = min(behind.rgb, behind.a * params.white * 1.5);
	}
	backdrop_sums[gl_LocalInvocationIndex] = pack_color(behind);

	[[unroll]] for (int side = 0; side < 2; side++) {
		vec4 members = in_splats * (side == 0 ? before_focus : 1.0 - before_focus);
		uvec3 sums = uvec3(0u);
		if (members != vec4(0.0)) {
			vec4 light = members * (1.0 + 4.0 * clamp(brightness - 1.0, 0.0, 1000.0));
			if (params.aperture_shape.w > 0.0) {
				[[unroll]] for (int i = 0; i < 4; i++) {
					members[i] *= highlight_weight(brightness[i], params.aperture_shape);
				}
			}
			float total = dot(light, vec4(1.0));
			sums = uvec3(pack_color(min(weighted_mean(colors, members), 65000.0)), packHalf2x16(vec2(dot(light, sizes) / total, total)));
		}
		quad_sums[side][gl_LocalInvocationIndex] = sums;
	}

	uint layers = 0u;
	uvec2 texel = pack_texel(Texel(vec3(0.0), 0.0, 0.0));
	if (in_splats != vec4(1.0)) {
		vec4 near = before_focus * (1.0 - in_splats);
		vec4 focus = vec4(lessThan(sizes, vec4(FOCUS_LIMIT)));
		vec4 far = 1.0 - in_splats - near - focus;
		vec4 front = near != vec4(0.0) ? near : (focus != vec4(0.0) ? focus : far);
		vec4 mean = weighted_mean(colors, front);
		texel = pack_texel(Texel(mean.rgb / mean.a, dot(front, near != vec4(0.0) ? radii : sizes) / (4.0 * mean.a), mean.a));
		layers = (near != vec4(0.0) ? fine_bit(0) : 0u) | (far != vec4(0.0) ? fine_bit(1) : 0u) | (focus != vec4(0.0) ? HAS_FOCUS : 0u)
				| (any(greaterThan(focus * sizes, vec4(SHARP_LIMIT))) ? HAS_SOFT_FOCUS : 0u);
	}
	imageStore(texels, ivec2(gl_GlobalInvocationID.xy), uvec4(texel, 0u, 0u));
	return layers;
}

void store_splat(int level, int side, ivec2 square, Sums sums) {
	int address = splat_address(level, side, ivec2(gl_WorkGroupID.xy) * (8 >> level) + square);
	uvec3 stored = uvec3(0u);
	if (sums.light > 0.0) {
		float size = splat_size(level);
		vec4 mean = sums.moments / sums.light;
		// Each of the points that were summed stands for 2x2 pixels.
		float spread = sqrt(max(6.0 * (mean.z - dot(mean.xy, mean.xy)), 0.0) + 4.0);
		stored = pack_splat(Splat(sums.color * (4.0 / (size * size)), mean.w, mean.xy / size - vec2(square), spread / size));
		atomicOr(tile_layers, splat_bit(level, side));
	}
	words[address] = stored.x;
	words[address + 1] = stored.y;
	words[address + 2] = stored.z;
}

Sums sums_of_quad(int side, int quad) {
	uvec3 stored = quad_sums[side][quad];
	vec2 radius_and_light = unpackHalf2x16(stored.z);
	vec2 at = vec2(quad % SIDE, quad / SIDE) * 2.0 + 1.0;
	return Sums(unpack_color(stored.xy), vec4(at, dot(at, at), radius_and_light.x) * radius_and_light.y, radius_and_light.y);
}

void add(inout Sums total, Sums more) {
	total.color += more.color;
	total.moments += more.moments;
	total.light += more.light;
}

// Sums each four squares of the finer level, which begin at `first` in `passed_on`. The first 64
// threads take the near side, the next the far side, and the next the backdrop, which is returned.
bool reduce(const int level, const int first, out ivec2 square, out vec4 behind) {
	int per_side = 8 >> level;
	int count = per_side * per_side;
	int job = int(gl_LocalInvocationIndex) / 64;
	int own = int(gl_LocalInvocationIndex) % 64;
	square = ivec2(own % per_side, own / per_side);
	ivec4 children = first + square.y * 4 * per_side + square.x * 2 + ivec4(0, 1, 2 * per_side, 2 * per_side + 1);
	int parent = first + 4 * count + own;
	bool is_last = level == SPLAT_LEVELS - 1;

	if (own < count && job == 2) {
		behind = vec4(0.0);
		[[unroll]] for (int i = 0; i < 4; i++) {
			behind += unpack_color(backdrop_sums[children[i] + SIDE * SIDE]) / 4.0;
		}
		if (!is_last) {
			backdrop_sums[parent + SIDE * SIDE] = pack_color(behind);
		}
		return true;
	}
	if (own < count && job < 2 && is_needed(level)) {
		Sums kept = NOTHING;
		Sums larger = NOTHING;
		[[unroll]] for (int i = 0; i < 4; i++) {
			Sums child = level == 0 ? sums_of_quad(job, children[i] - first) : passed_on[job][max(children[i], 0)];
			// The margin keeps rounding from passing the largest radius to a level that is not run.
			if (child.moments.w > child.light * splat_limit(level) * 1.002) add(larger, child); else add(kept, child);
		}
		store_splat(level, job, square, kept);
		if (!is_last) {
			passed_on[job][parent] = larger;
		}
	}
	return false;
}

// Not every GPU can index an array of images by a variable.
#define REDUCE(level, first) \
	if (reduce(level, first, square, behind)) imageStore(backdrop[level], ivec2(gl_WorkGroupID.xy) * (8 >> level) + square, behind); \
	barrier();

void main() {
	if (gl_LocalInvocationIndex == 0u) {
		tile_layers = 0u;
	}
	uint layers = sort_pixels();
	barrier();
	if ((layers & ~tile_layers) != 0u) {
		atomicOr(tile_layers, layers);
	}

	ivec2 square;
	vec4 behind;
	REDUCE(0, -SIDE * SIDE)
	REDUCE(1, 0)
	REDUCE(2, 64)
	REDUCE(3, 80)
	if (gl_LocalInvocationIndex == 0u) {
		words[gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x] = tile_layers;
	}
}
