// Copies the depths round the autofocus point to a buffer that the CPU reads a few frames later.

#include "compositor/scene.glslinc"

layout(local_size_x = PATCH_SIDE, local_size_y = PATCH_SIDE) in;
layout(set = 0, binding = 1, std430) restrict writeonly buffer Patch { float depths[]; };

void main() {
	vec2 offset = vec2(ivec2(gl_LocalInvocationID.xy) - PATCH_SIDE / 2) * PATCH_SPACING * float(params.size.y);
	ivec2 pixel = max(ivec2(params.patch_center + offset), 0);
	depths[gl_LocalInvocationIndex] = depth_at(pixel);
}
