// What lies behind the near side within each 8x8 pixels, premultiplied. It stands in for what that side hides.

#include "canvas/common.gdshaderinc"
#include "canvas/splats.gdshaderinc"

void fragment() {
	ivec2 square = TEXEL_IN(HOLE_FILL);
	vec4 sum = vec4(0.0);
	for (int i = 0; i < 16; i++) {
		vec4 texel = fetch(sorted, regions[TEXELS], square * 4 + ivec2(i & 3, i >> 2));
		sum += texel_color(texel) * (texel.a < 0.0 ? hole_fill_weight(-2.0 * share_in(texel.a) * FINE_REACH - 0.2, FOCUS_LIMIT) : 1.0) / 16.0;
	}
	for (int i = 0; i < 4; i++) {
		ivec2 at = square * 2 + ivec2(i & 1, i >> 1);
		vec4 near = fetch(sorted, regions[SPLATS], at);
		sum += (splat_color(near) * hole_fill_weight(-splat_radius(near), FOCUS_LIMIT) + splat_color(fetch(sorted, regions[SPLATS + 1], at))) / 4.0;
	}
	// A lamp must not show through the near side unblurred.
	COLOR = vec4(min(sum.rgb, vec3(1.5 * sum.a)), sum.a) / max(sum.a, 1.0);
}
