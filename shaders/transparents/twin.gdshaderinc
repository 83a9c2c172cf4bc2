// What `rewrite/twin.rs` adds to a copy of a user's shader. The copy draws no colour. It tells the blur how far away
// each fragment is, and how much of the pixel is its own. The rewriter defines:
//
//   BLEND     0 mixes, 1 adds or subtracts, 2 is premultiplied, 3 multiplies
//   KIND      the kind of a fragment that covers
//   SHOWN     where it shows: 0 before the opaque things, 1 behind them, 2 anywhere, 3 just on them
//   PRE_PASS  whether it has a depth pre-pass
//   SCREEN    what its screen texture holds in place of the picture, or 0 if it has none
//
// It then adds a method's own file, which defines IS_FOR_OTHERS and LEAVE, and prefixes every name that these declare.

#include "transparents/keys.glslinc"

uniform highp sampler2D opaque_depth : hint_depth_texture, filter_nearest, repeat_disable;

// Less than a step of an 8-bit picture, even on black.
const float FAINTEST = 0.0005;
// Light of this strength counts as fully as something solid does.
const float STRONG_LIGHT = 0.5;

// `slope` is the change of depth across the pixel. With MSAA, the opaque depth is from elsewhere in it.
bool is_shown(float depth, float opaque, float slope) {
	float margin = 0.5 * slope + 4e-7 + 6e-7 * depth;
	bool is_before = depth + margin >= opaque;
	bool is_behind = depth - margin <= opaque;
	return SHOWN == 2 || ((SHOWN == 1 || is_before) && (SHOWN == 0 || is_behind));
}

// The strength, and 1 if that is coverage. `light` is the colour before any lighting.
vec2 strength_of(vec3 light, float alpha) {
	vec3 change = BLEND == 3 ? abs(1.0 - light) : light;
	float added = max(change.r, max(change.g, change.b)) / STRONG_LIGHT;
	if (BLEND == 0 || (BLEND == 2 && added * STRONG_LIGHT < 2.0 * alpha)) {
		return vec2(alpha, 1.0);
	}
	return vec2(min(added * (BLEND == 1 ? alpha : 1.0), 1.0), 0.0);
}

// What a material reads from the screen lies as far away as what is behind it, however it is bent.
float seen_depth(float depth, float opaque, vec3 light) {
	float through = SCREEN > 0.0 ? dot(light, vec3(0.25, 0.5, 0.25)) / max(SCREEN, 1.0) : 0.0;
	return mix(depth, opaque, clamp(through, 0.0, 1.0));
}

// What lies on the near plane is an overlay, not a thing in the world.
#define TWIN_FRAGMENT(own_depth, own_light, own_alpha) \
	float behind = textureLod(opaque_depth, SCREEN_UV, 0.0).r; \
	vec2 share = strength_of(own_light, clamp(own_alpha, 0.0, 1.0)); \
	bool shows = is_shown(own_depth, behind, fwidth(FRAGCOORD.z)) && own_depth < 0.999999; \
	if (!(shows && share.x > FAINTEST) || IS_FOR_OTHERS) { discard; } \
	float seen = seen_depth(own_depth, behind, own_light); \
	uint kind = share.y > 0.0 || KIND == STAYS_SHARP ? KIND : ADDS; \
	uvec3 found = uvec3(nearness_of(seen), kind, uint(share.x * float(FULL_STRENGTH) + 0.5)); \
	ALBEDO = vec3(0.0); \
	LEAVE(found, seen, behind)
