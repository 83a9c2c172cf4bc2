// A guess at what the near side hides, from the closest things behind it. Its alpha is how much is hidden.

#include "canvas/common.gdshaderinc"

uniform highp sampler2D reduced : filter_linear, repeat_disable;

void fragment() {
	vec4 source = regions[HOLE_FILL];
	vec2 here = vec2(TEXEL_IN(HOLE_FILL)) + 0.5;
	vec4 guess = filtered(reduced, source, here);
	float hidden = clamp((1.0 - guess.a) * 6.0, 1e-3, 1.0);
	// Rings that each are half as wide again, as far as the near side lets anything through.
	vec2 arm = vec2(1.2, 0.0);
	for (float weight = 1.0 / 8.0; guess.a < ENOUGH_BEHIND && length(arm) * 8.0 < 1.5 * largest.x + 16.0; weight /= 3.0) {
		vec4 sum = vec4(0.0);
		for (int i = 0; i < 8; i++) {
			sum += filtered(reduced, source, here + arm);
			arm = eighth_turned(arm);
		}
		guess += sum * (weight * (1.0 - guess.a / ENOUGH_BEHIND));
		arm *= 1.5;
	}
	COLOR = vec4(unpremultiplied(guess), 1.0) * hidden;
}
