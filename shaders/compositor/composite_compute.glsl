// The composite, written in place.

#include "compositor/composite.glslinc"

layout(local_size_x = TILE, local_size_y = COMPOSITE_ROWS / 4) in;
layout(set = 0, binding = 4, rgba16f) restrict uniform image2D scene_color;

void composite(ivec2 pixel, vec4 foreground) {
	if (any(greaterThanEqual(pixel, params.size))) {
		return;
	}
	vec4 overlay = overlay_at(pixel, foreground);
	if (is_nothing(overlay)) {
		return;
	}
	if (overlay.a == 1.0 && !params.keeps_alpha && !params.is_still) {
		imageStore(scene_color, pixel, overlay);
		return;
	}
	vec4 scene = imageLoad(scene_color, pixel);
	vec4 blended = overlay.a == 1.0 ? overlay.rgbr : overlay.rgbr + scene * (1.0 - overlay.a);
	imageStore(scene_color, pixel, params.blurs_alpha ? vec4(scene.rgb, blended.a) : vec4(blended.rgb, scene.a));
}

// A thread takes four pixels, so that it waits for their foregrounds together.
void main() {
	ivec2 first = ivec2(gl_WorkGroupID.xy) * ivec2(TILE, COMPOSITE_ROWS) + ivec2(gl_LocalInvocationID.xy);
	mat4 foregrounds;
	[[unroll]] for (int i = 0; i < 4; i++) {
		foregrounds[i] = foreground_at(first + ivec2(0, i * COMPOSITE_ROWS / 4));
	}
	[[unroll]] for (int i = 0; i < 4; i++) {
		composite(first + ivec2(0, i * COMPOSITE_ROWS / 4), foregrounds[i]);
	}
}
