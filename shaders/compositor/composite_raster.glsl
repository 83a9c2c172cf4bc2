// The composite, blended by a triangle, for colour buffers that compute cannot write.

#ifdef VERTEX_STAGE

void main() {
	gl_Position = vec4(float(gl_VertexIndex & 1) * 4.0 - 1.0, float(gl_VertexIndex >> 1) * 4.0 - 1.0, 0.0, 1.0);
}

#else

#include "compositor/composite.glslinc"

layout(location = 0) out vec4 blended;

void main() {
	blended = overlay_at(ivec2(gl_FragCoord.xy), cover_at(ivec2(gl_FragCoord.xy)));
	if (blended.a <= 0.0) {
		discard;
	}
#ifdef ADDS_ALPHA
	// Blending has one alpha, for both coverage and value, so blurred alpha takes two draws.
	blended.a = blended.r;
#endif
}

#endif
