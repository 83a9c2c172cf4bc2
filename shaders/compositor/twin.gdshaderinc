// The end of a twin, for the COMPOSITOR method. It leaves a key.

#define IS_FOR_OTHERS ((CAMERA_VISIBLE_LAYERS >> 20u) != TWINS_MARK)
#define LEAVE(what, at, before) \
	bool is_for_nearest = keeps_nearest(ivec2(FRAGCOORD.xy)); \
	bool is_pre_pass = PRE_PASS && !is_for_nearest && what.z + 1u >= FULL_STRENGTH && what.x <= nearness_of(before) + 1u; \
	DEPTH = key_of(uvec3(is_pre_pass ? FROM_PRE_PASS : what.x, what.yz), is_for_nearest); \
	ALPHA = 0.0;
