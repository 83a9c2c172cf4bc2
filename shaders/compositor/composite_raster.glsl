// The composite, blended by a triangle, for colour buffers that compute cannot write.

#include "compositor/composite.glslinc"

layout(location = 0) out vec4 blended;

void main() {
	blended = overlay_at(ivec2(gl_FragCoord.xy), foreground_at(ivec2(gl_FragCoord.xy)));
	if (is_nothing(blended)) {
		discard;
	}
	// Some drivers round down into Mobile's 10 bits, which would darken flat colours by a step.
	blended.rgb += params.white < 1.0 ? blended.a * 0.4 / 1023.0 : 0.0;
#ifdef ADDS_ALPHA
	// Blending has one alpha, for both coverage and value, so blurred alpha takes two draws.
	blended.a = blended.r;
#endif
}
