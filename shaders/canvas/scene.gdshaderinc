// Reading the scene's picture, which is tonemapped and encoded.

uniform highp sampler2D scene : filter_nearest, repeat_disable;
#ifdef CODES_APART
// A transparent viewport's alpha is taken, so a second picture holds the codes.
uniform highp sampler2D codes : filter_nearest, repeat_disable;
#endif

vec4 scene_at(ivec2 pixel) {
	return texelFetch(scene, min(pixel, textureSize(scene, 0) - 1), 0);
}

float code_at(ivec2 pixel, vec4 drawn) {
#ifdef CODES_APART
	return code_in(texelFetch(codes, min(pixel, textureSize(codes, 0) - 1), 0).a);
#else
	return code_in(drawn.a);
#endif
}

// A cubic within 1% of sRGB's curve. It is far quicker, and `encoded` undoes it.
vec3 decoded(vec3 color) {
	return color * (color * (color * 0.3053 + 0.6822) + 0.0125);
}

vec3 encoded(vec3 light) {
	vec3 color = sqrt(light);
	for (int i = 0; i < 2; i++) {
		color -= (decoded(color) - light) / (color * (color * 0.9159 + 1.3644) + 0.0125);
	}
	return color;
}

// What is infinite or NaN becomes black, before anything can spread it.
vec3 light_in(vec4 drawn) {
	bool is_finite = (floatBitsToUint(drawn.r + drawn.g + drawn.b) & 0x7F800000u) != 0x7F800000u;
	vec3 color = is_finite ? clamp(drawn.rgb, 0.0, 6.0) : vec3(0.0);
#ifdef CODES_APART
	// Compatibility multiplies by alpha after it encodes.
	return channels == 2 ? vec3(clamp(drawn.a, 0.0, 1.0)) : color;
#else
	return decoded(color);
#endif
}
