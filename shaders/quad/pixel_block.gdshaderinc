// Lets the pixels of a 2x2 block share their work, through derivatives.
//
// Where each row has a derivative of its own, all four pixels take a turn. Direct3D and some other
// drivers take one row's for the whole block, and one pixel then cannot be heard. There the work is
// split three ways instead, so the sums, and the picture, come out the same.

struct Block {
	// This pixel's place, as 0 or 1 each way.
	vec2 corner;
	// The sign that this pixel has in each derivative.
	vec2 parity;
	// 1 if derivatives along x come from this pixel's own row.
	float in_row;
	// How many take a turn, and which is this pixel's.
	float members;
	float turn;
};

#ifdef COARSE_DERIVATIVES
// For the tests: the first row's, and the first column's, on any driver.
#define ALONG_X(value) (dFdx(value) - dFdy(dFdx(value)) * dFdy(corner.y) * corner.y)
#define ALONG_Y(value) (dFdy(value) - dFdx(dFdy(value)) * dFdx(corner.x) * corner.x)
#else
#define ALONG_X(value) dFdx(value)
#define ALONG_Y(value) dFdy(value)
#endif

Block block_of(vec2 pixel) {
	vec2 corner = mod(floor(pixel), 2.0);
	vec2 parity = (corner * 2.0 - 1.0) * vec2(ALONG_X(corner.x), ALONG_Y(corner.y));
	float row = abs(ALONG_X(corner.x * corner.y));
	bool is_fine = abs(ALONG_Y(row)) > 0.5;
	float in_row = 1.0 - abs(row - corner.y);
	float turn = is_fine ? corner.x + 2.0 * corner.y : mix(2.0, corner.x, in_row);
	return Block(corner, parity, in_row, is_fine ? 4.0 : 3.0, turn);
}

// The mean over the turns.
vec4 pooled(vec4 value, Block block) {
	vec2 corner = block.corner;
	vec4 row = ALONG_X(value * block.parity.x);
	bool is_fine = block.members == 4.0;
	vec4 rest = is_fine ? row : value * (1.0 - block.in_row);
	return ((is_fine ? vec4(0.0) : row) + ALONG_Y(rest * block.parity.y)) / block.members;
}
