// A triangle over the whole picture of one camera. Other cameras lack its mark, and draw nothing.

uniform uint camera_mark;
// Metres ahead.
uniform float cut;

// The depth buffer's value, as the z of normalised device coordinates.
#define NDC_DEPTH(depth) mix(CLIP_SPACE_FAR, 1.0, depth)
#define FULLSCREEN_POSITION(z) ((CAMERA_VISIBLE_LAYERS >> 20u) == camera_mark ? vec4(VERTEX.xy, z, 1.0) : vec4(2.0, 2.0, 2.0, 1.0))
#define POSITION_AT_CUT FULLSCREEN_POSITION((PROJECTION_MATRIX[3].z - cut * PROJECTION_MATRIX[2].z) / (PROJECTION_MATRIX[3].w - cut * PROJECTION_MATRIX[2].w))
