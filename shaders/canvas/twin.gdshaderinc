// The end of a twin, for the CANVAS method. Nothing can read the keys there, so each material has two twins. The first
// leaves keys, and the second, with ADDS_CODE, adds a code to the alpha where its key is the one that was left.

#include "canvas/field.gdshaderinc"

// A row for each camera's number, which holds its BlurField if it draws twins.
uniform highp sampler2D camera_fields : filter_nearest, repeat_disable, hint_default_transparent;

// A pixel has one radius. Between these strengths it goes from that of what is behind to the fragment's own.
const vec2 TAKES_OVER = vec2(0.1, 0.7);

vec4 field_column(uint layers, int column) {
	bool is_listed = (layers & (1u << 20u)) != 0u && int(layers >> 21u) < textureSize(camera_fields, 0).y;
	return is_listed ? texelFetch(camera_fields, ivec2(column, int(layers >> 21u)), 0) : vec4(0.0);
}

float twin_code(uvec3 found, vec2 depths, vec2 uv, uint layers, mat4 to_view) {
	mat4 field = mat4(field_column(layers, 0), field_column(layers, 1), field_column(layers, 2), field_column(layers, 3));
	field = on_screen(field, to_view);
	float own = share_at(field, uv, depths.x);
	float other = share_at(field, uv, depths.y);
	float weight = smoothstep(TAKES_OVER.x, TAKES_OVER.y, float(found.z) / float(FULL_STRENGTH));
	if (found.y == STAYS_SHARP && weight > 0.2) {
		return own < 0.0 ? SHARP_AND_NEAR : SHARP_AND_FAR;
	}
	return code_of(mix(abs(other), abs(own), weight) * sign(weight * abs(own) > (1.0 - weight) * abs(other) ? own : other));
}

// A ramp's slope is never 0.
#define IS_FOR_OTHERS (field_column(CAMERA_VISIBLE_LAYERS, 2).y == 0.0)
#ifdef ADDS_CODE
// Two shaders may round differently, so this one's key is a step higher.
#define LEAVE(what, at, before) \
	DEPTH = key_of(min(what + uvec3(1u, 0u, 1u), uvec3(FROM_PRE_PASS, 3u, FULL_STRENGTH)), false); \
	ALPHA = sqrt(twin_code(what, vec2(at, before), SCREEN_UV, CAMERA_VISIBLE_LAYERS, INV_PROJECTION_MATRIX));
#else
#define LEAVE(what, at, before) DEPTH = key_of(what, false); ALPHA = 0.0;
#endif
