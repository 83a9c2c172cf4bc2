// Spreads one level's texels over the aperture, at that level's own size. Every texel is counted, so there is no noise.

#include "canvas/common.gdshaderinc"

uniform highp sampler2D reduced : filter_linear, repeat_disable;

// Filtering a tile's flags takes in all tiles within half of one.
bool is_in_reach(int level, int side, vec2 pixel) {
	float away = max(level_reach(level, side) * texel_size(level) - 6.0, 0.0);
	float found = away > 16.0 ? 1.0 : 0.0;
	for (int i = 0; i < 4; i++) {
		vec4 tiles = filtered(reduced, regions[TILES + side], (pixel + (vec2(ivec2(i & 1, i >> 1)) * 2.0 - 1.0) * away) / 16.0);
		found += level == 0 ? tiles.y : tiles.z;
	}
	return found > 0.0;
}

vec4 spread_to(ivec2 here, int level, int side) {
	vec4 source = regions[BUCKETS + 2 * level + side];
	float farthest = level_reach(level, side);
	// On the far side, what is behind this texel shows only as far as this texel's own blur lets it.
	float own = fetch(reduced, source, here).a;
	float own_reach = share_in(own) * farthest;
	float longest = mix(farthest, own_reach, float(side) * min(weight_in(own) * kernel_area(own_reach) / WEIGHT_SCALE, 1.0));
	vec4 sum = vec4(0.0);
	int rows = int(farthest - 0.1);
	for (int y = -rows; y <= rows; y++) {
		int columns = int(sqrt(max((farthest - 0.1) * (farthest - 0.1) - float(y * y), 0.0)));
		for (int x = -columns; x <= columns; x++) {
			vec4 texel = fetch(reduced, source, here + ivec2(x, y));
			vec2 offset = vec2(ivec2(x, y));
			float spread = share_in(texel.a) * farthest;
			float reach = min(spread, longest);
#ifdef SHAPED
			// A lens turns the aperture half round on the near side.
			float weight = shaped_weight(aperture_distance(side == 0 ? offset : -offset, aperture[0], aperture[1]), reach);
#else
			float weight = clamp(reach - length(offset), 0.0, 1.0);
#endif
			sum += vec4(texel.rgb, weight_in(texel.a)) * (weight * spread * spread / max(reach * reach, 1e-6));
		}
	}
	return sum / WEIGHT_SCALE;
}

void fragment() {
	int region = REGION;
	int level = (region - BUCKETS) >> 1;
	int side = (region - BUCKETS) & 1;
	ivec2 here = TEXEL_IN(region);
	COLOR = vec4(0.0);
	if (is_in_reach(level, side, (vec2(here) + 0.5) * texel_size(level))) {
		COLOR = spread_to(here, level, side);
	}
}
