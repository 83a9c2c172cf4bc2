// Sums the splats that belong to one level into its texels. Each then holds its colour times its weight, and its weight
// and reach. A weight is a coverage over the area that it spreads over, times WEIGHT_SCALE.

#include "canvas/common.gdshaderinc"
#include "canvas/splats.gdshaderinc"

// A rounded blur looks smaller than a disc of the same variance. Chosen to fit the `blur_size` suite.
const float SHRINKING = 0.8;

void fragment() {
	int region = REGION;
	int level = (region - BUCKETS) >> 1;
	int side = (region - BUCKETS) & 1;
	// Above the first level each splat is shared between two texels each way, so that a lamp moves evenly.
	int span = 1 << level;
	int apron = span / 2;
	ivec2 first = TEXEL_IN(region) * span;
	vec4 source = regions[SPLATS + side];
	vec4 sum = vec4(0.0);
	vec2 radii = vec2(0.0);
	for (int y = -apron; y < span + apron; y++) {
		for (int x = -apron; x < span + apron; x++) {
			ivec2 at = first + ivec2(x, y);
			vec4 splat = fetch(sorted, source, at);
			float radius = splat_radius(splat);
			vec2 tent = 1.0 - abs((vec2(ivec2(x, y)) + 0.5) / float(span) - 0.5);
			vec4 color = splat_color(splat) * (tent.x * tent.y * (share_above(level - 1, radius) - share_above(level, radius)));
			sum += color;
			radii += vec2(radius, 1.0) * max(16.0 * max(color.r, max(color.g, color.b)) - 3.0 * color.a, color.a);
		}
	}
	// The disc shrinks by the variance that summing, its own rim and enlarging add: in texels squared, 1/12 for a box and
	// 1/6 for a tent, against a quarter of the radius squared.
	float radius = radii.x / max(radii.y, 1e-9) / texel_size(level);
	radius = sqrt(max(radius * radius - SHRINKING * (level == 0 ? 4.0 / 3.0 : 5.0 / 3.0), 0.3));
	float farthest = level_reach(level, side);
	float reach = round(min((radius * aperture_reach(aperture[1]) + 0.5) / farthest, 1.0) * 63.0) / 63.0;
	float weight = rounded_weight(sum.a / float(span * span) * WEIGHT_SCALE / kernel_area(reach * farthest));
	COLOR = vec4(unpremultiplied(sum) * weight, pack_weight(weight, reach));
}
