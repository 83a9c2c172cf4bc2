// All that blurs by more than the fine bucket does, on one side, within each 4x4 pixels.
//
// A splat holds its colour, then its coverage and the root of its radius over the largest. That is negative where the
// square has something in its side's fine bucket. The red is negative where it has something in focus.

#include "canvas/common.gdshaderinc"
#include "canvas/scene.gdshaderinc"

void fragment() {
	int region = REGION;
	ivec2 first = TEXEL_IN(region) * 4;
	float side = region == SPLATS ? -largest.z : largest.z;
	vec4 sum = vec4(0.0);
	vec2 radii = vec2(0.0);
	vec2 finer = vec2(0.0);
	for (int i = 0; i < 16; i++) {
		ivec2 pixel = first + ivec2(i & 3, i >> 2);
		vec4 drawn = scene_at(pixel);
		float radius = share_of(code_at(pixel, drawn)) * side;
		vec3 light = light_in(drawn);
		float brightness = max(light.r, max(light.g, light.b));
		float inside = step(FINE_LIMIT, radius);
		sum += vec4(light, 1.0) * (inside * highlight_weight(brightness, aperture[1]));
		// A small lamp keeps its own radius.
		radii += vec2(radius, 1.0) * (inside * max(16.0 * brightness - 3.0, 1.0));
		finer += vec2(step(FOCUS_LIMIT, radius) - inside, step(abs(radius), FOCUS_LIMIT));
	}
	float word = pack_weight(rounded_weight(sum.a / 16.0), sqrt(radii.x / max(radii.y, 1.0) / largest.z));
	vec3 color = unpremultiplied(sum);
	COLOR = vec4(max(color.r, LEAST_WEIGHT) * (finer.y > 0.0 ? -1.0 : 1.0), color.gb, max(word, LEAST_WEIGHT) * (finer.x > 0.0 ? -1.0 : 1.0));
}
