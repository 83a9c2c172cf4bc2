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
	if (has_level(1, 0)) {
		for (int level = LEVELS - 1; level > 0; level--) {
			if (has_level(level, 0)) {
				put_behind(near, level_at(here, level, 0));
			}
		}
	}
	if (buckets.y > 0.0) {
		put_behind(near, level_at(here, 0, 0));
	}
	if (buckets.x > 0.0 && near.a < 0.999) {
		put_behind(near, sum_fine(ivec2(here), -1.0));
	}
	vec4 behind = texelFetch(background, ivec2(here), 0);
	COLOR = over(near, behind);
	if (buckets.w > 0.0) {
		vec4 own = fetch(sorted, regions[TEXELS], ivec2(here));
		// With what shows through its gaps, so that a dithered thing stays as it was.
		vec4 soft = over(near + vec4(own.rgb, 1.0) * min(focus_coverage(own), 1.0 - near.a), behind);
		COLOR = is_in_focus(own) ? mix(near, soft, focus_softness(own)) : near;
	}
}
