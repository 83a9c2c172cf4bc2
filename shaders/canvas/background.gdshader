// Stacks the far side front to back at half size, over the guess at what the near side hides.

#include "canvas/common.gdshaderinc"
#include "canvas/splats.gdshaderinc"
#include "canvas/levels.gdshaderinc"

void fragment() {
	vec2 here = FRAGCOORD.xy;
	vec4 buckets = buckets_near(here, 1);
	vec4 far = vec4(0.0);
	if (buckets.x > 0.0) {
		put_behind(far, sum_fine(ivec2(here), 1.0));
	}
	if (buckets.y > 0.0) {
		put_behind(far, level_at(here, 0, 1));
	}
	if (has_level(1, 1)) {
		for (int level = 1; level < LEVELS && has_level(level, 1); level++) {
			put_behind(far, level_at(here, level, 1));
		}
	}
	if (far.a < 0.999) {
		vec4 hidden = filtered(gathered, regions[HOLE_FILL], here / 4.0);
		if (hidden.a > 0.01 && far.a > 0.0) {
			far *= far_share_of_hole(hidden.a, 0.5 + filtered(reduced, regions[TILES + 1], here / 8.0).w);
		}
		far += hidden * (1.0 - far.a);
	}
	COLOR = vec4(unpremultiplied(far), 1.0);
}
