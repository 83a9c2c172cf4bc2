// Stacks the near side front to back at half size, over what is slightly out of focus. Where nothing is in focus, the
// background goes under that, and this is the whole result.

#include "canvas/common.gdshaderinc"
#include "canvas/splats.gdshaderinc"
#include "canvas/levels.gdshaderinc"

uniform highp sampler2D background : filter_linear, repeat_disable;

void fragment() {
	vec2 here = FRAGCOORD.xy;
	vec4 buckets = buckets_near(here, 0);
	vec4 near = vec4(0.0);
	int count = 0;
	while (count < LEVELS && has_level(count, 0)) {
		count++;
	}
	for (int level = count - 1; level >= 0; level--) {
		put_behind(near, level_at(here, level, 0), 0);
	}
	// A loop, since software drivers run both sides of a branch.
	for (bool has_fine = buckets.x > 0.0; has_fine; has_fine = false) {
		put_behind(near, sum_fine(ivec2(here), -1.0), 0);
	}
	vec4 own = fetch(sorted, regions[TEXELS], ivec2(here));
	vec4 behind = texelFetch(background, ivec2(here), 0);
	if (is_in_focus(own)) {
		// With what shows through its gaps, so that a dithered thing stays as it was.
		vec4 soft = near + vec4(own.rgb, 1.0) * min(focus_coverage(own), 1.0 - near.a);
		near = mix(near, over(soft, behind), focus_softness(own));
	}
	COLOR = buckets.w > 0.0 ? near : over(near, behind);
}
