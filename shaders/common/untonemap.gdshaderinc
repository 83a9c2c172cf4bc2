// Compatibility exposes, tonemaps and encodes whatever a material writes. Colours that were read
// from a picture have been through that already, so they are taken back first. These are the
// inverses of the engine's curves; the constants are the engine's.

// 0 linear, 1 Reinhard, 2 filmic, 3 ACES, 4 AgX.
uniform int tonemapper;
uniform float tonemap_exposure = 1.0;
uniform float tonemap_white = 1.0;
uniform float tonemap_contrast = 1.25;

// The x >= 0 at which (n.x x^2 + n.y x + n.z) / (d.x x^2 + d.y x + d.z) is y.
vec3 solve_ratio(vec3 y, vec3 n, vec3 d) {
	vec3 a = n.x - y * d.x;
	vec3 b = n.y - y * d.y;
	vec3 c = n.z - y * d.z;
	return (sqrt(max(b * b - 4.0 * a * c, vec3(0.0))) - b) / (2.0 * max(a, vec3(1e-6)));
}

float ratio(float x, vec3 n, vec3 d) {
	return dot(n, vec3(x * x, x, 1.0)) / dot(d, vec3(x * x, x, 1.0));
}

vec3 undo_filmic(vec3 color) {
	vec3 n = vec3(0.88, 0.06, 0.002);
	vec3 d = vec3(0.88, 0.6, 0.06);
	return solve_ratio(color * (ratio(max(tonemap_white, 1.0), n, d) - 1.0 / 30.0) + 1.0 / 30.0, n, d);
}

vec3 undo_aces(vec3 color) {
	vec3 n = vec3(1.0, 0.0245786, -0.000090537);
	vec3 d = vec3(0.983729, 0.432951, 0.238081);
	mat3 into = mat3(vec3(0.59719, 0.35458, 0.04823), vec3(0.076, 0.90834, 0.01566), vec3(0.0284, 0.13383, 0.83777));
	mat3 out_of = mat3(vec3(1.60475, -0.53108, -0.07367), vec3(-0.10208, 1.10813, -0.00605), vec3(-0.00327, -0.07276, 1.07602));
	vec3 curved = color * ratio(1.8 * max(tonemap_white, 1.0), n, d) * inverse(out_of);
	return solve_ratio(curved, n, d) * inverse(into) / 1.8;
}

vec3 undo_agx(vec3 color) {
	mat3 inset = mat3(vec3(0.5448147, 0.1404169, 0.0888104), vec3(0.3737874, 0.7541376, 0.1788718), vec3(0.0813979, 0.1054455, 0.7323178));
	mat3 outset = mat3(vec3(1.9648874, -0.2993134, -0.1643527), vec3(-0.8559885, 1.326398, -0.238184), vec3(-0.1088989, -0.0270846, 1.4025367));
	vec3 curved = clamp(inverse(outset) * color, vec3(1e-7), vec3(1.0));
	// A power curve under middle grey, and a Reinhard shoulder over it.
	float grey = 0.18;
	float slope = tonemap_contrast * (1.0 - grey);
	float room = max(tonemap_white, 2.0) - grey;
	vec3 toe = grey * pow(curved / max(1.0 - curved, vec3(1e-6)) * (1.0 - grey) / grey, vec3(1.0 / tonemap_contrast));
	vec3 shoulder = grey + solve_ratio(curved - grey, vec3((1.0 - grey) / (room * room), slope, 0.0), vec3(0.0, tonemap_contrast, 1.0));
	return inverse(inset) * mix(toe, shoulder, step(grey, curved));
}

// The engine encodes with this power curve alone, without sRGB's straight toe.
vec3 decode_picture(vec3 encoded) {
	return pow((encoded + 0.055) / 1.055, vec3(2.4));
}

vec3 untonemap(vec3 color) {
	float white_squared = max(tonemap_white * tonemap_white, 1.0);
	if (tonemapper == 1) {
		color = solve_ratio(color, vec3(1.0, white_squared, 0.0), vec3(0.0, white_squared, white_squared));
	} else if (tonemapper == 2) {
		color = undo_filmic(color);
	} else if (tonemapper == 3) {
		color = undo_aces(color);
	} else if (tonemapper == 4) {
		color = undo_agx(color);
	}
	return color / max(tonemap_exposure, 1e-6);
}
