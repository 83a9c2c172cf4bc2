// Gives each tile the buckets of one side that can show in it.

#include "canvas/common.gdshaderinc"

uniform highp sampler2D reduced : filter_linear, repeat_disable;

void fragment() {
	int region = REGION;
	vec2 here = vec2(TEXEL_IN(region)) + 0.5;
	vec4 close = vec4(0.0);
	float first_level = 0.0;
	// In tiles, with the texel that enlarging adds. Each tap takes in 2x2 of them.
	bool reaches_two = (level_reach(0, region - TILES) + 0.5) * texel_size(0) > 16.0;
	for (int i = 0; i < 4; i++) {
		vec2 corner = vec2(ivec2(i & 1, i >> 1)) - 0.5;
		close += filtered(reduced, regions[region], here + corner);
	}
	for (int i = 0; i < 9 && reaches_two; i++) {
		first_level += filtered(reduced, regions[region], here + 1.5 * vec2(ivec2(i % 3, i / 3) - 1)).y;
	}
	COLOR = vec4(close.x, close.y + first_level, close.zw);
}
