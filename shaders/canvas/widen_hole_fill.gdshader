// A guess at what the near side hides, from the closest things behind it. Its alpha is how much is hidden.

#include "canvas/common.gdshaderinc"

uniform highp sampler2D reduced : filter_linear, repeat_disable;

void fragment() {
	vec4 source = regions[HOLE_FILL];
	vec2 here = vec2(TEXEL_IN(HOLE_FILL)) + 0.5;
	vec4 guess = filtered(reduced, source, here);
	float hidden = clamp((1.0 - guess.a) * 6.0, 1e-3, 1.0);
	// Rings of four, each twice as wide and turned by half a right angle, until enough is found.
	vec2 arm = vec2(0.75);
	for (int ring = 1; ring <= 4 && guess.a < 0.25; ring++) {
		vec4 sum = filtered(reduced, source, here + arm) + filtered(reduced, source, here - arm);
		sum += filtered(reduced, source, here + vec2(-arm.y, arm.x)) + filtered(reduced, source, here + vec2(arm.y, -arm.x));
		guess += sum * (1.0 - guess.a * 4.0) / float(4 << ring);
		arm = vec2(arm.x - arm.y, arm.x + arm.y) * sqrt(2.0);
	}
	COLOR = vec4(unpremultiplied(guess), 1.0) * hidden;
}
