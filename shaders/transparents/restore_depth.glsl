// Puts real depths back in place of the keys, for the game's own effects and the engine's.

#include "transparents/record.glslinc"

layout(set = 0, binding = 8) uniform sampler2D cells;
layout(set = 0, binding = 11) uniform usampler2D real_depths;

void main() {
	ivec2 pixel = ivec2(gl_FragCoord.xy);
	if (!LACKS_DEPTH(texelFetch(cells, pixel / VEIL_CELL, 0))) {
		discard;
	}
	gl_FragDepth = uintBitsToFloat(texelFetch(real_depths, pixel, 0).r);
}
