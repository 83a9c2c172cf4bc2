// The scene's picture carries each pixel's blur radius in its alpha, as a code from 1.5 to 14.5. A driver that clamps alpha
// to 1 then gives no blur.

// What a pixel in `no_blur` has instead: one that the near side lies behind, and one that it lies before.
const float SHARP_AND_NEAR = 0.3;
const float SHARP_AND_FAR = 0.7;
// Clearing the alpha leaves a multiple of this where many lights were added.
const float CODE_PERIOD = 32.0;

// `share` is the radius over the largest.
float code_of(float share) {
	return 8.0 + 6.5 * sign(share) * sqrt(abs(share));
}

float code_in(float alpha) {
	return alpha - CODE_PERIOD * floor(alpha / CODE_PERIOD);
}

float share_of(float code) {
	float root = (code - 8.0) / 6.5;
	return abs(root) < 1.01 ? root * abs(root) : 0.0;
}
