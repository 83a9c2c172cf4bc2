// What the CANVAS method's passes share. `rust/core/src/blur/sheets.rs` lays out their pictures, and defines the names
// of the regions in them. Pixels are sorted into buckets much as `compositor/buckets.glslinc` says.

shader_type canvas_item;
render_mode unshaded, blend_disabled;

#include "common/aperture.glslinc"
#include "common/stacking.glslinc"
#include "canvas/code.gdshaderinc"

// The corner and the size of each, in its own sheet.
uniform vec4 regions[REGION_COUNT];
// In pixels: the near side's largest radius, the far side's, and the larger of those.
uniform vec3 largest;
// The aperture's frame and shape.
uniform vec4 aperture[2];
// The largest radius that a level holds, in its own texels.
uniform float level_limit;
// 0 blurs colour. In a transparent viewport, 1 blurs colour as it is stored and 2 blurs alpha.
uniform int channels;

const float FOCUS_LIMIT = 2.3;
const float FINE_LIMIT = 5.5;
// In texels of 2 pixels. That of the 21 nearest.
const float FINE_REACH = 2.82;

// The rectangle that is being drawn says which region it is in its colour.
#define REGION int(COLOR.r * 32.0 + 0.5)
#define TEXEL_IN(region) (ivec2(FRAGCOORD.xy) - ivec2(regions[region].xy))

vec4 fetch(sampler2D sheet, vec4 region, ivec2 texel) {
	return texelFetch(sheet, ivec2(region.xy) + clamp(texel, ivec2(0), ivec2(region.zw) - 1), 0);
}

// `place` is in the region's texels.
vec4 filtered(sampler2D sheet, vec4 region, vec2 place) {
	return textureLod(sheet, (region.xy + clamp(place, vec2(0.5), region.zw - 0.5)) / vec2(textureSize(sheet, 0)), 0.0);
}

// A weight and a whole number under 64 share one half float, which has four bits of mantissa left for the weight.
const uint WEIGHT_BITS = 0x7FF80000u;
const float LEAST_WEIGHT = 1.0 / 16384.0;

float rounded_weight(float weight) {
	return weight < LEAST_WEIGHT ? 0.0 : uintBitsToFloat((floatBitsToUint(weight) + 0x40000u) & WEIGHT_BITS);
}

// `weight` has been rounded. `share` is from 0 to 1.
float pack_weight(float weight, float share) {
	return weight == 0.0 ? 0.0 : uintBitsToFloat(floatBitsToUint(weight) | (uint(clamp(share, 0.0, 1.0) * 63.0 + 0.5) << 13u));
}

float weight_in(float word) {
	return uintBitsToFloat(floatBitsToUint(word) & WEIGHT_BITS);
}

float share_in(float word) {
	return float(int(floatBitsToUint(word) >> 13u) & 63) / 63.0;
}

// The sum over the grid of clamp(reach - distance, 0, 1): by rings of texels, and beyond those as a cone's frustum.
float disc_area(float reach) {
	float rings = 1.0 + dot(clamp(reach - sqrt(vec4(1.0, 2.0, 4.0, 5.0)), 0.0, 1.0), vec4(4.0, 4.0, 4.0, 8.0));
	return reach < 2.83 ? rings : PI * (reach * reach - reach + 1.0 / 3.0);
}

// Level 0 has texels of 4 pixels.
float texel_size(int level) {
	return float(4 << level);
}

// How much of something that blurs by `radius` is left to the levels above `level`. Neighbouring levels share some
// radii, so that no seam shows between them.
float share_above(int level, float radius) {
	float limit = level_limit * texel_size(level) / aperture_reach(aperture[1]);
	return level < 0 ? 1.0 : (level == LEVELS - 1 ? 0.0 : smoothstep(0.85 * limit, limit, radius));
}

bool has_level(int level, int side) {
	float most = side == 0 ? largest.x : largest.y;
	return most > FINE_LIMIT && share_above(level - 1, most) > 0.0;
}

// How far from its texel anything of a level shows, in texels.
float level_reach(int level, int side) {
	float most = (side == 0 ? largest.x : largest.y) * aperture_reach(aperture[1]) / texel_size(level);
	return (level == LEVELS - 1 ? most : min(most, level_limit)) + 0.6;
}

// See sort_texels.gdshader.
bool is_in_focus(vec4 texel) {
	return texel.a >= 2.0;
}

float focus_coverage(vec4 texel) {
	return float(int(floatBitsToUint(texel.a) >> 23u) - 127) / 4.0;
}

float focus_softness(vec4 texel) {
	return float(int(floatBitsToUint(texel.a) >> 19u) & 15) / 15.0;
}

// Keeps the weight of a thin thing that spreads far within a half float's range, and that of a lamp too.
const float WEIGHT_SCALE = 32.0;

// Where the rim of a shaped or soft aperture begins, in texels. A soft one falls off all the way from its middle.
float inner_reach(float reach) {
	return max(reach - 1.0, 0.0) * (1.0 - aperture[1].y);
}

// The weight at `out_by` of something that reaches `reach` texels through such an aperture.
float shaped_weight(float out_by, float reach) {
	float inner = inner_reach(reach);
	float weight = clamp((reach * reach - out_by * out_by) / max(reach * reach - inner * inner, 1e-6), 0.0, 1.0);
	return weight * pow(max(weight, 1e-6), 2.0 * aperture[1].y);
}

float kernel_area(float reach) {
	if (aperture[1].z == 0.0) {
		return disc_area(reach);
	}
	float inner = inner_reach(reach);
	return max(PI * (inner * inner + (reach * reach - inner * inner) / (2.0 + 2.0 * aperture[1].y)) * aperture[1].z, 1.0);
}
