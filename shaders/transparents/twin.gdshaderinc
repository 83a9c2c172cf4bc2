// What `rewrite/twin.rs` adds to a copy of a user's shader. The copy draws no colour. It tells the blur how far away
// each fragment is, and how much of the pixel is its own. The rewriter defines:
//
//   DIORAMA_MARK      the mark of the cameras that draw twins
//   DIORAMA_BLEND     0 mixes, 1 adds or subtracts, 2 is premultiplied, 3 multiplies
//   DIORAMA_KIND      the kind of a fragment that covers
//   DIORAMA_SHOWN     where it shows: 0 before the opaque things, 1 behind them, 2 anywhere, 3 just on them
//   DIORAMA_SCREEN    what its screen texture holds in place of the picture, or 0 if it has none

#include "transparents/keys.glslinc"

uniform highp sampler2D diorama_opaque_depth : hint_depth_texture, filter_nearest, repeat_disable;

// Less than a step of an 8-bit picture, even on black.
const float DIORAMA_FAINTEST = 0.0005;
// Light of this strength counts as fully as something solid does. Tuned on `bench error`.
const float DIORAMA_STRONG_LIGHT = 0.5;

// `diorama_slope` is the change of depth across the pixel. With MSAA, the opaque depth is from elsewhere in it.
bool diorama_is_shown(float diorama_depth, float diorama_opaque, float diorama_slope) {
	float diorama_margin = 0.5 * diorama_slope + 2e-7;
	bool diorama_is_before = diorama_depth + diorama_margin >= diorama_opaque;
	bool diorama_is_behind = diorama_depth - diorama_margin <= diorama_opaque;
	return DIORAMA_SHOWN == 2 || ((DIORAMA_SHOWN == 1 || diorama_is_before) && (DIORAMA_SHOWN == 0 || diorama_is_behind));
}

// The strength, and 1 if that is coverage. `diorama_light` is the colour before any lighting.
vec2 diorama_strength(vec3 diorama_light, float diorama_alpha) {
	vec3 diorama_change = DIORAMA_BLEND == 3 ? abs(1.0 - diorama_light) : diorama_light;
	float diorama_added = max(diorama_change.r, max(diorama_change.g, diorama_change.b)) / DIORAMA_STRONG_LIGHT;
	if (DIORAMA_BLEND == 0 || (DIORAMA_BLEND == 2 && diorama_added * DIORAMA_STRONG_LIGHT < 2.0 * diorama_alpha)) {
		return vec2(diorama_alpha, 1.0);
	}
	return vec2(min(diorama_added * (DIORAMA_BLEND == 1 ? diorama_alpha : 1.0), 1.0), 0.0);
}

// What a material reads from the screen lies as far away as what is behind it, however it is bent.
float diorama_seen_depth(float diorama_depth, float diorama_opaque, vec3 diorama_light) {
	float diorama_through = DIORAMA_SCREEN > 0.0 ? dot(diorama_light, vec3(0.25, 0.5, 0.25)) / max(DIORAMA_SCREEN, 1.0) : 0.0;
	return mix(diorama_depth, diorama_opaque, clamp(diorama_through, 0.0, 1.0));
}

#define DIORAMA_IS_FOR_OTHERS ((CAMERA_VISIBLE_LAYERS >> 20u) != DIORAMA_MARK)

// What lies on the near plane is an overlay, not a thing in the world.
#define DIORAMA_TWIN_FRAGMENT(diorama_own_depth, diorama_own_light, diorama_own_alpha) \
	float diorama_z = diorama_own_depth; \
	float diorama_behind = textureLod(diorama_opaque_depth, SCREEN_UV, 0.0).r; \
	vec2 diorama_share = diorama_strength(diorama_own_light, clamp(diorama_own_alpha, 0.0, 1.0)); \
	bool diorama_shows = diorama_is_shown(diorama_z, diorama_behind, fwidth(FRAGCOORD.z)) && diorama_z < 0.999999; \
	if (!(diorama_shows && diorama_share.x > DIORAMA_FAINTEST) || DIORAMA_IS_FOR_OTHERS) { discard; } \
	uint diorama_kind = diorama_share.y > 0.0 || DIORAMA_KIND == DIORAMA_STAYS_SHARP ? DIORAMA_KIND : DIORAMA_ADDS; \
	uint diorama_near = diorama_nearness(diorama_seen_depth(diorama_z, diorama_behind, diorama_own_light)); \
	uint diorama_level = uint(diorama_share.x * float(DIORAMA_FULL_STRENGTH) + 0.5); \
	DEPTH = diorama_key(uvec3(diorama_near, diorama_kind, diorama_level), ivec2(FRAGCOORD.xy)); \
	ALBEDO = vec3(0.0); \
	ALPHA = 0.0;
