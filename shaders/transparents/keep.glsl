// Keeps the opaque picture, before transparent things are drawn on it.

#include "transparents/record.glslinc"

layout(local_size_x = TILE, local_size_y = COMPOSITE_ROWS / 4) in;
layout(set = 0, binding = 1) uniform sampler2D scene_color;
layout(set = 0, binding = 10, r32ui) restrict writeonly uniform uimage2D bases;

void main() {
	ivec2 first = ivec2(gl_WorkGroupID.xy) * ivec2(TILE, COMPOSITE_ROWS) + ivec2(gl_LocalInvocationID.xy);
	mat4 colors;
	[[unroll]] for (int i = 0; i < 4; i++) {
		colors[i] = texelFetch(scene_color, min(first + ivec2(0, i * COMPOSITE_ROWS / 4), params.size - 1), 0);
	}
	[[unroll]] for (int i = 0; i < 4; i++) {
		imageStore(bases, first + ivec2(0, i * COMPOSITE_ROWS / 4), uvec4(pack_base(colors[i])));
	}
}
