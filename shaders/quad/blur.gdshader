// The QUAD method: the whole blur in one pass over the screen and depth textures.
//
// Each pixel samples two discs: its own, for itself and what is behind it, and the near side's
// largest, for what spills over it. The pixels of a 2x2 block take turns along one spiral and
// pool their sums, which gives each of them three or four times the taps that it pays for.
shader_type spatial;
render_mode unshaded, cull_disabled, depth_test_disabled, depth_draw_never, shadows_disabled;

#include "common/fullscreen.gdshaderinc"
#include "common/output.gdshaderinc"
#include "quad/pixel_block.gdshaderinc"
#include "common/blur_radius.glslinc"
#include "common/aperture.glslinc"
#include "common/debug_view.glslinc"

uniform sampler2D scene_color : hint_screen_texture, filter_linear_mipmap, repeat_disable;
uniform sampler2D scene_depth : hint_depth_texture, filter_nearest, repeat_disable;
// A BlurField over view space, with radii as shares of the height.
uniform vec4 field[4];
// The aperture's frame and shape.
uniform vec4 aperture[2];
uniform int most_taps;
// The picture holds light well above white.
uniform bool has_bright_lights;
uniform int debug_view;

// The field over (u, v, raw depth), with radii in pixels.
varying flat vec4 dividend_here;
varying flat vec4 divisor_here;
varying flat vec2 radii_here;

const float SHARP_LIMIT = 0.5;
// Under this radius a pixel weighs each of its neighbours, since a few taps would show as ghosts.
const float POOLING_LIMIT = 2.5;
// One step of the golden angle, three and four.
const vec2 GOLDEN_TURN = vec2(-0.737369, 0.675490);
const vec2 THREE_TURNS = vec2(0.608439, 0.793601);
const vec2 FOUR_TURNS = vec2(-0.984713, -0.174182);

void vertex() {
	POSITION = FULLSCREEN_POSITION(1.0);
	mat4 to_ndc = mat4(vec4(2.0, 0.0, 0.0, 0.0), vec4(0.0, 2.0, 0.0, 0.0), vec4(0.0, 0.0, 1.0 - CLIP_SPACE_FAR, 0.0), vec4(-1.0, -1.0, CLIP_SPACE_FAR, 1.0));
	dividend_here = field[0] * INV_PROJECTION_MATRIX * to_ndc;
	divisor_here = field[1] * INV_PROJECTION_MATRIX * to_ndc;
	radii_here = vec2(field[2].z, field[3].z) * VIEWPORT_SIZE.y;
}

// The place, and its raw depth.
vec4 point_at(vec2 uv) {
	return vec4(uv, textureLod(scene_depth, uv, 0.0).r, 1.0);
}

vec2 radius_of(vec4 point) {
	return blur_radius(point.xyz, point.z == 0.0, dividend_here, divisor_here, vec4(field[2].xy, radii_here.x, field[2].w), vec4(field[3].xy, radii_here.y, field[3].w));
}

// Its dot product with a point is negative where that lies before the signed `radius`. Most taps
// need no more than this to be dealt with.
vec4 boundary_at(float radius) {
	vec3 ramp = radius < 0.0 ? vec3(field[2].xy, radii_here.x) : vec3(field[3].xy, radii_here.y);
	return dividend_here - divisor_here * (radius < 0.0 ? -1.0 : 1.0) * (ramp.x + abs(radius) / max(ramp.y * ramp.z, 1e-9));
}

// The texture is passed in because the engine rescales only lookups that it sees in fragment().
#define LIGHT_AT(uv, lod) finite_light(textureLod(scene_color, uv, lod))
// Filtering between pixels would mix in a surface that the depth knows nothing of.
#define WHOLE_PIXEL(uv) ((floor((uv) * VIEWPORT_SIZE) + 0.5) * pixel)
#ifdef BLURS_ALPHA
// Compatibility multiplies by alpha after it encodes, so there the sum is decoded, not each tap.
#define TAP_AS_LIGHT(color) (color)
#else
#define TAP_AS_LIGHT(color) AS_LIGHT(color)
#endif

// What is infinite or NaN comes back black, with an alpha under 0.
vec4 finite_light(vec4 scene) {
	bool finite = (floatBitsToUint(scene.r + scene.g + scene.b) & 0x7F800000u) != 0x7F800000u;
	return finite ? vec4(TAP_AS_LIGHT(max(scene.rgb, vec3(0.0))), scene.a) : vec4(0.0, 0.0, 0.0, -1e-6);
}

// How much of a tap at `offset` a blur of signed `radius` covers, with a rim `rim` pixels wide.
float coverage(vec2 offset, float radius, float rim) {
	if (aperture[1].z == 0.0) {
		return clamp((abs(radius) - length(offset)) / rim + 0.5, 0.0, 1.0);
	}
	float out_by = aperture_distance(offset * -sign(radius), aperture[0], aperture[1]);
	float crisp = clamp((abs(radius) - out_by) / rim + 0.5, 0.0, 1.0);
	float outer = max(abs(radius), SHARP_LIMIT) * 1.58;
	float soft = max(1.0 - out_by * out_by / (outer * outer), 0.0);
	return mix(crisp, 1.6 * soft * soft * soft, aperture[1].y * aperture[1].y) / aperture[1].z;
}

float brightness_weight(vec4 light) {
	return highlight_weight(max(light.r, max(light.g, light.b)), aperture[1]);
}

vec2 turned(vec2 heading, vec2 by) {
	return vec2(heading.x * by.x - heading.y * by.y, dot(heading, by.yx));
}

// What each member takes, for the block to have four times `taps`.
int taps_each(int taps, Block block) {
	return block.members == 4.0 ? taps : (4 * taps + 2) / 3;
}

void fragment() {
	vec2 pixel = 1.0 / VIEWPORT_SIZE;
	vec2 own_radii = radius_of(point_at(SCREEN_UV));
	float own = own_radii.y;
	float own_size = abs(own);
	// Radii further than this from the pixel's own belong to another surface.
	float tolerance = 1.0 + 0.25 * own_size;
	float reach = aperture[1].y > 0.0 ? 1.58 : 1.0;

	Block block = block_of(FRAGCOORD.xy);
	vec2 moments = pooled(vec4(own, own * own, 0.0, 0.0), block).xy;
	// The second term is for a pixel that the mean left out: none of four lies further from it.
	float variance = max(moments.y - moments.x * moments.x, (own - moments.x) * (own - moments.x) / 3.0);
	bool one_surface = variance < 0.2 + 0.005 * moments.y;
	bool pools_own = one_surface && abs(moments.x) > POOLING_LIMIT && own_size >= POOLING_LIMIT;
	float turn = block.turn;
	vec2 round_of_turns = block.members == 4.0 ? FOUR_TURNS : THREE_TURNS;
	vec2 first_heading = vec2(cos(turn * 2.399963), sin(turn * 2.399963));
	vec2 block_uv = SCREEN_UV + (0.5 - block.corner) * pixel;

	// Mipmaps spread a small lamp evenly between the taps, but smear anything sharp. So the spill's
	// taps look out for both.
	bool wants_mipmaps = has_bright_lights && pools_own && aperture[1].w == 0.0;
	int taps = clamp(int(own_size * 2.0) + 2, 4, most_taps);
	float spacing = own_size * reach * sqrt(PI / (4.0 * float(taps)));
	vec2 brightness_range = vec2(1e9, 0.0);
	float sharper = 0.0;

	// The near side's spill. Its taps crowd toward the middle, where small radii must be found.
	vec4 spill = vec4(0.0);
	float spill_coverage = 0.0;
	float spill_radius = max(radii_here.x * reach, wants_mipmaps ? own_size * reach * 1.4 : 0.0);
	int spill_count = wants_mipmaps || radii_here.x > max(POOLING_LIMIT, tolerance * 0.5 - own) ? taps_each(most_taps, block) : 0;
	float spill_rim = spill_radius / float(most_taps);
	float stride = spill_radius / float(taps_each(most_taps, block));
	float out_by = stride * (turn + 0.5) / block.members;
	vec4 spill_boundary = boundary_at(min(own - tolerance * 0.5, -POOLING_LIMIT));
	vec2 heading = first_heading;
	for (int i = 0; i < spill_count; i++) {
		vec2 offset = heading * out_by;
		vec4 point = point_at(block_uv + offset * pixel);
		if (wants_mipmaps) {
			vec3 spread = textureLod(scene_color, point.xy, log2(spacing) + 0.5).rgb;
			float brightness = max(spread.r, max(spread.g, spread.b));
			brightness_range = vec2(min(brightness_range.x, brightness), max(brightness_range.y, brightness));
			sharper += step(abs(radius_of(point).y), 0.5 * own_size);
		}
		if (dot(spill_boundary, point) < 0.0) {
			float radius = min(radius_of(point).y, -1e-3);
			float in_front = clamp((min(own, 0.0) - radius) / tolerance - 0.5, 0.0, 1.0) * step(radius, -POOLING_LIMIT);
			float share = in_front * coverage(offset, radius, clamp(spill_rim, 1.0, 1.0 - radius)) * 2.0 * out_by * stride / (radius * radius);
			spill += LIGHT_AT(WHOLE_PIXEL(point.xy), 0.0) * share;
			spill_coverage += share;
		}
		heading = turned(heading, round_of_turns);
		out_by += stride;
	}
	vec4 seen = pooled(vec4(sharper, step(0.4, brightness_range.y - brightness_range.x), 0.0, 0.0), block);

	// The pixel's own disc.
	vec4 sum = vec4(0.0);
	float total = 0.0;
	if (own_size > SHARP_LIMIT) {
		float rim = max(spacing, 1.0);
		float lod = wants_mipmaps && seen.x < 0.1 && seen.y > 0.1 ? max(log2(spacing), 0.0) : 0.0;
		// The disc shrinks by the variance that mipmaps add.
		vec2 to_uv = pixel * (lod > 0.0 ? sqrt(1.0 - 0.7 * spacing * spacing / (own_size * own_size)) : 1.0);
		int grid = own_size >= POOLING_LIMIT ? 0 : (own_size > 1.5 ? 5 : 3);
		taps = grid > 0 ? grid * grid : (pools_own ? taps_each(taps, block) : taps);
		bool is_plain = aperture[1].z == 0.0 && aperture[1].w == 0.0;
		vec2 center = pools_own ? block_uv : SCREEN_UV;
		vec2 step_by = pools_own ? round_of_turns : GOLDEN_TURN;
		vec4 own_boundary = is_plain && own == own_radii.x ? boundary_at(own - tolerance * 0.5) : vec4(0.0, 0.0, 0.0, -1.0);
		float area_each = own_size * own_size * reach * reach / float(taps);
		float area = area_each * (pools_own ? (turn + 0.5) / block.members : 0.5);
		heading = first_heading;
		vec2 cell = vec2(-float(grid / 2));
		for (int i = 0; i < taps; i++) {
			vec2 offset = grid > 0 ? cell : heading * sqrt(area);
			cell = cell.x < float(grid / 2) ? cell + vec2(1.0, 0.0) : vec2(-cell.x, cell.y + 1.0);
			vec4 point = point_at(center + offset * to_uv);
			vec2 uv = lod > 0.0 ? point.xy : WHOLE_PIXEL(point.xy);
			vec4 light = LIGHT_AT(uv, lod);
			float share = step(0.0, light.a) * (grid > 0 ? clamp(own_size + 0.5 - length(offset), 0.0, 1.0) : 1.0);
			if (dot(own_boundary, point) < 0.0) {
				// What is behind shows through this pixel's blur; what is in front, only through its own.
				float radius = radius_of(point).y;
				bool is_own = radius > own - tolerance * 0.5;
				float effective = is_own ? own : radius;
				float density = own_size / max(abs(effective), min(rim, own_size));
				share *= coverage(offset, effective * (is_own && (aperture[1].z == 0.0 || grid > 0) ? 4.0 : 1.0), clamp(abs(effective), 0.01, rim));
				share *= !is_own && radius < -POOLING_LIMIT ? 0.0 : density * density * brightness_weight(light);
			}
			sum += light * share;
			total += share;
			heading = turned(heading, step_by);
			area += area_each;
		}
	}

	vec4 weights = pooled(vec4(spill_coverage, total, 0.0, 0.0), block);
	vec4 pooled_spill = pooled(spill, block);
	vec4 pooled_sum = pooled(sum, block);
	if (one_surface) {
		spill = pooled_spill;
		spill_coverage = weights.x;
	}
	if (pools_own) {
		sum = pooled_sum;
		total = weights.y;
	}

#ifndef BLURS_ALPHA
	if (own_size <= SHARP_LIMIT && spill_coverage < 1e-3 && debug_view == 0) {
		discard;
	}
#endif
	vec4 light = (sum + LIGHT_AT(SCREEN_UV, 0.0) * (own_size > SHARP_LIMIT ? 1e-3 : 1.0)) / (total + (own_size > SHARP_LIMIT ? 1e-3 : 1.0));
	light = mix(light, spill / max(spill_coverage, 1e-6), min(spill_coverage, 1.0));
	if (debug_view != 0) {
		vec4 overlay = debug_overlay(debug_view, own_radii.x, max(radii_here.x, radii_here.y));
		light = overlay + LIGHT_AT(SCREEN_UV, 0.0) * (1.0 - overlay.a);
	}
#ifdef BLURS_ALPHA
	// This is blended over a picture that clear.gdshader has emptied.
	ALPHA = clamp(light.a, 0.0, 1.0);
	light.rgb = AS_LIGHT(max(light.rgb, vec3(0.0)) / max(light.a, 1e-4));
#endif
	WRITE_LIGHT(max(light.rgb, vec3(0.0)))
}
