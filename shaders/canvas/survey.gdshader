// Says which buckets of one side each tile of 16x16 pixels holds, so that later passes can leave the rest out: the fine
// one, the first level, the higher ones, and the focus. For the far side, the last is how much more is in focus than far.

#include "canvas/common.gdshaderinc"
#include "canvas/splats.gdshaderinc"

void fragment() {
	int region = REGION;
	ivec2 first = TEXEL_IN(region) * 4;
	vec4 source = regions[SPLATS + region - TILES];
	vec4 found = vec4(0.0);
	float filled = 0.0;
	for (int i = 0; i < 16; i++) {
		vec4 splat = fetch(sorted, source, first + ivec2(i & 3, i >> 2));
		float above = share_above(0, splat_radius(splat));
		found += vec4(float(splat.a < 0.0), vec2(1.0 - above, above) * splat_color(splat).a, float(splat.r < 0.0));
		filled += max(float(splat.a < 0.0), sign(splat_color(splat).a));
	}
	COLOR = vec4(sign(found.xyz), region == TILES ? sign(found.w) : (found.w - filled) / 16.0);
}
