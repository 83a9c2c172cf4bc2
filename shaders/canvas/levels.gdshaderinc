// Reading the gathered levels at half size.

uniform highp sampler2D reduced : filter_linear, repeat_disable;
uniform highp sampler2D gathered : filter_linear, repeat_disable;

// Above 0 for each bucket that can show at a texel, except that the higher levels reach farther. See survey.gdshader.
vec4 buckets_near(vec2 texel, int side) {
	return fetch(gathered, regions[TILES + side], ivec2(texel) >> 3);
}

vec4 level_at(vec2 texel, int level, int side) {
	return filtered(gathered, regions[BUCKETS + 2 * level + side], texel * 2.0 / texel_size(level));
}
