// The front-most of the focus and fine buckets within each 2x2 pixels.
//
// A fine texel holds its colour times its weight, then its weight and reach, negative on the near side. One that is in
// focus holds its plain colour, and has a reach of 0, so that no gather takes it. Its weight is 2 to the power of its
// pixels, times 1 and its soft share.

#include "canvas/common.gdshaderinc"
#include "canvas/scene.gdshaderinc"

void fragment() {
	ivec2 first = TEXEL_IN(TEXELS) * 2;
	mat4 colors;
	vec4 radii;
	vec4 spreads;
	for (int i = 0; i < 4; i++) {
		ivec2 pixel = first + ivec2(i & 1, i >> 1);
		vec4 drawn = scene_at(pixel);
		float code = code_at(pixel, drawn);
		colors[i] = vec4(light_in(drawn), 1.0);
		radii[i] = share_of(code) * largest.z;
		spreads[i] = step(0.9, code);
	}
	vec4 rest = step(abs(radii), vec4(FINE_LIMIT)) * spreads;
	vec4 before = rest * step(radii, vec4(-FOCUS_LIMIT));
	vec4 after = rest * step(vec4(FOCUS_LIMIT), radii);
	vec4 focus = rest - before - after;
	bool is_near = dot(before, before) > 0.0;
	vec4 front = is_near ? before : (dot(focus, focus) > 0.0 ? focus : after);
	vec4 sum = colors * front;
	float radius = dot(front, abs(radii)) / max(sum.a, 1.0);
	if (radius < FOCUS_LIMIT) {
		COLOR = vec4(unpremultiplied(sum), sum.a > 0.0 ? rounded_weight(exp2(sum.a) * (1.0 + soft_share(radius) * 15.0 / 16.0)) : 0.0);
	} else {
		float reach = clamp(sqrt(radius * radius - HALF_SIZE_BLUR * HALF_SIZE_BLUR) / 2.0 + 0.52, 1.08, FINE_REACH);
		reach = round(reach / FINE_REACH * 63.0) / 63.0;
		float weight = rounded_weight(sum.a / 4.0 / disc_area(reach * FINE_REACH));
		COLOR = vec4(unpremultiplied(sum) * weight, pack_weight(weight, reach) * (is_near ? -1.0 : 1.0));
	}
}
