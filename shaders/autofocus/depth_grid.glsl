// Copies a grid of depths to a buffer that the CPU reads a few frames later.

#include "common/scene_depth.glslinc"

layout(local_size_x = GRID_SIDE / GRID_GROUPS, local_size_y = GRID_SIDE / GRID_GROUPS) in;
layout(set = 0, binding = 1, std430) restrict writeonly buffer Grid { float depths[]; };

void main() {
	ivec2 at = ivec2(gl_GlobalInvocationID.xy);
	ivec2 block = max(ivec2(params.center + vec2(at - GRID_SIDE / 2) * params.spacing), 0) & ~1;
	// The farthest is the least.
	float top = min(depth_at(block), depth_at(block + ivec2(1, 0)));
	depths[at.y * GRID_SIDE + at.x] = min(top, min(depth_at(block + ivec2(0, 1)), depth_at(block + 1)));
}
