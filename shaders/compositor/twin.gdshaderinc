// The end of a twin, for the COMPOSITOR method. It leaves a key.

#define IS_FOR_OTHERS ((CAMERA_VISIBLE_LAYERS >> 20u) != TWINS_MARK)
#define LEAVE(what, at, before) DEPTH = key_of(what, keeps_nearest(ivec2(FRAGCOORD.xy))); ALPHA = 0.0;
