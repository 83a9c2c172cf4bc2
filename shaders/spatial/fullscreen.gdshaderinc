// A triangle over the whole picture of one camera. Other cameras lack its mark, and draw nothing.

uniform uint camera_mark;

// The depth buffer's value, as the z of normalised device coordinates.
#define NDC_DEPTH(depth) mix(CLIP_SPACE_FAR, 1.0, depth)
#define FULLSCREEN_POSITION(z) ((CAMERA_VISIBLE_LAYERS >> 20u) == camera_mark ? vec4(VERTEX.xy, z, 1.0) : vec4(2.0, 2.0, 2.0, 1.0))
