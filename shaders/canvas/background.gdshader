// Stacks the far side front to back at half size, over the guess at what the near side hides.

#include "canvas/common.gdshaderinc"
#include "canvas/splats.gdshaderinc"
#include "canvas/levels.gdshaderinc"

void fragment() {
	vec2 here = FRAGCOORD.xy;
	vec4 buckets = buckets_near(here, 1);
	vec4 far = vec4(0.0);
	// A loop, since software drivers run both sides of a branch.
	for (bool has_fine = buckets.x > 0.0; has_fine; has_fine = false) {
		put_behind(far, sum_fine(ivec2(here), 1.0), 1);
	}
	for (int level = 0; level < LEVELS && has_level(level, 1); level++) {
		put_behind(far, level_at(here, level, 1), 1);
	}
	vec4 hidden = filtered(gathered, regions[HOLE_FILL], here / 4.0);
	far *= far_share_of_hole(hidden.a, 0.5 + buckets.w);
	COLOR = vec4(unpremultiplied(far + hidden * max(1.0 - far.a, 0.0)), 1.0);
}
