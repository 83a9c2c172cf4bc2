// FadingFoliage's fade. The node adds this to your materials by itself. To place it by hand:
//
//   #include "res://addons/diorama/shaders/foliage_fade.gdshaderinc"
//   void vertex() {
//       DIORAMA_FADE_VERTEX
//       DIORAMA_DEFORM(mat4(1.0)) // For SHRINK and FLATTEN. Takes mesh space to VERTEX's space.
//   }
//   void fragment() {
//       DIORAMA_FADE_FRAGMENT // For DITHER.
//   }
//
// Between those, diorama_fade holds what is left of the instance by dither, shrink and flatten,
// each from 0 to 1. The node drives the uniforms; with no node, nothing fades.

#ifndef DIORAMA_FOLIAGE_FADE
#define DIORAMA_FOLIAGE_FADE

group_uniforms diorama_driven;
// The bounds in mesh units: the base and the height, then the bottom and top radii.
uniform vec4 diorama_axis = vec4(0.0, 0.0, 0.0, 1.0);
uniform vec2 diorama_radii;
// The start distance, the length, the least opacity and the reveal radius.
uniform vec4 diorama_shape;
// The style, then flags: fade near the camera, dither shadows, fade in one view only.
uniform ivec4 diorama_options;
// The counts of targets, zones, slots of running fades and pages of hidden flags.
uniform ivec4 diorama_counts;
// Which running fades apply: 0 none, 1 child MultiMeshes', 2 the node's own, 3 child meshes'.
uniform int diorama_role;
// The position of the camera that the node follows, with 1 if orthographic, and its back axis.
uniform vec4 diorama_camera[2];
uniform vec4 diorama_targets[8];
// Each zone is its centre and radius, then its falloff, strength and style.
uniform vec4 diorama_zones[64];
group_uniforms;

// The fourth part shifts the dither: its whole part by instance, its fraction by frame.
varying flat vec4 diorama_fade;

// 0 within `start` metres of the instance's volume, rising to 1 over `span` more.
float diorama_ramp(mat4 model, vec3 point, float start, float span) {
	float stretch = max(length(model[1].xyz), 1e-5);
	float height = diorama_axis.w * stretch;
	vec3 up = model[1].xyz / stretch;
	vec3 from_base = point - model[3].xyz - mat3(model) * diorama_axis.xyz;
	float along = dot(from_base, up);
	vec3 outward = from_base - up * along;
	float across = length(outward);
	vec2 squared_scale = vec2(dot(model[0].xyz, model[0].xyz), dot(model[2].xyz, model[2].xyz));
	vec2 in_mesh_units = vec2(dot(outward, model[0].xyz), dot(outward, model[2].xyz)) / max(squared_scale, vec2(1e-10));
	float radius = mix(diorama_radii.x, diorama_radii.y, clamp(along / height, 0.0, 1.0));
	vec2 gap = vec2(across - radius * across / max(length(in_mesh_units), 1e-5), abs(along - height / 2.0) - height / 2.0);
	vec2 rise = clamp((gap - start) / max(span, 1e-5), vec2(0.0), vec2(1.0));
	return min(rise.x + rise.y, 1.0);
}

// Tries the line of sight where it passes closest to the axis, and level with each end.
float diorama_reveal(mat4 model, vec3 eye, vec3 target) {
	float stretch = max(length(model[1].xyz), 1e-5);
	float height = diorama_axis.w * stretch;
	vec3 up = model[1].xyz / stretch;
	vec3 from_base = eye - model[3].xyz - mat3(model) * diorama_axis.xyz;
	vec3 sight = target - eye;
	float climb = dot(sight, up);
	vec3 level = sight - up * climb;
	vec2 ends = (vec2(0.0, height) - dot(from_base, up)) / (abs(climb) < 1e-5 ? 1e-5 : climb);
	vec3 shares = clamp(vec3(-dot(from_base, level) / max(dot(level, level), 1e-5), ends), vec3(0.0), vec3(1.0));
	float soft = diorama_shape.w / 2.0;
	float lead = (dot(from_base + sight, sight) + max(-climb * height, 0.0)) / max(length(sight), 1e-5);
	float opacity = 1.0;
	for (int i = 0; i < 3; i++) {
		opacity = min(opacity, diorama_ramp(model, eye + sight * shares[i], soft, soft));
	}
	return max(opacity, 1.0 - clamp(lead / max(soft, 1e-5), 0.0, 1.0));
}

float diorama_by_distance(mat4 model, mat4 camera, bool orthographic) {
	float opacity = diorama_options.y == 1 ? diorama_ramp(model, camera[3].xyz, diorama_shape.x, diorama_shape.y) : 1.0;
	for (int i = 0; i < diorama_counts.x; i++) {
		vec3 target = diorama_targets[i].xyz;
		vec3 level_with_camera = target + camera[2].xyz * max(dot(camera[3].xyz - target, camera[2].xyz), 0.0);
		opacity = min(opacity, diorama_reveal(model, orthographic ? level_with_camera : camera[3].xyz, target));
	}
	return opacity;
}

// A texel of the table of hidden flags and running fades. The node writes the lookup here only once it
// has a table, so that until then the material keeps all of its texture units.
vec4 diorama_table_texel(ivec3 at) {
	return vec4(0.0);
}

// Pages are 64 by 64.
uint diorama_table_word(int at) {
	uvec4 bytes = uvec4(diorama_table_texel(ivec3(at & 63, (at >> 6) & 63, at >> 12)) * 255.0 + 0.5);
	return bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | (bytes.w << 24u);
}

// The opacities that the clock has reached, for the camera and for hiding. The second is -1 at rest.
vec2 diorama_by_clock(int number, vec3 origin) {
	int slot = int((uint(number) * 2654435761u) >> 15u);
	uint wanted = uint(number + 1) | (diorama_role == 2 ? 1u << 31u : 0u);
	for (int probe = 0; probe < diorama_counts.z; probe++) {
		int at = (diorama_counts.w << 12) + ((slot + probe) & (diorama_counts.z - 1)) * 5;
		uint name = diorama_table_word(at);
		if (name == 0u) {
			break;
		}
		if (name == wanted) {
			vec3 its_origin = uintBitsToFloat(uvec3(diorama_table_word(at + 2), diorama_table_word(at + 3), diorama_table_word(at + 4)));
			if (diorama_role == 2 || distance(origin, its_origin) < 0.05) {
				uint both = diorama_table_word(at + 1);
				return vec2(float(both & 65535u), both >> 16u == 65535u ? -32768.0 : float(both >> 16u)) / 32768.0;
			}
		}
	}
	return vec2(1.0, -1.0);
}

bool diorama_is_hidden(int number) {
	if (diorama_role != 2 || (number >> 17) >= diorama_counts.w) {
		return false;
	}
	return ((diorama_table_word(number >> 5) >> uint(number & 31)) & 1u) == 1u;
}

vec3 diorama_in_style(int style, float opacity) {
	return vec3(style == 0 ? opacity : 1.0, style == 1 ? opacity : 1.0, style == 2 ? opacity : 1.0);
}

// `camera` is the viewer's even in a shadow pass, where `projection` is the light's.
vec3 diorama_fade_instance(mat4 model, int number, mat4 camera, mat4 projection, uint layers, bool in_shadow) {
	// Most instances are far from the camera with nothing else to fade them, and need no more than this.
	vec3 from_base = camera[3].xyz - model[3].xyz;
	float scale = sqrt(max(dot(model[1].xyz, model[1].xyz), max(dot(model[0].xyz, model[0].xyz), dot(model[2].xyz, model[2].xyz))));
	float reach = scale * (2.0 * length(diorama_axis.xyz) + diorama_axis.w + max(diorama_radii.x, diorama_radii.y)) + 2.0 * (diorama_shape.x + diorama_shape.y);
	if (diorama_counts == ivec4(0) && dot(from_base, from_base) > reach * reach) {
		return vec3(1.0);
	}
	bool followed = distance(camera[3].xyz, diorama_camera[0].xyz) < 0.1 && dot(camera[2].xyz, diorama_camera[1].xyz) > 0.999;
	// A reflection probe claims every layer, and sees a square of 90 degrees.
	bool in_probe = !in_shadow && layers == 0xFFFFFFFFu && abs(abs(projection[0][0]) - 1.0) + abs(abs(projection[1][1]) - 1.0) < 1e-3;
	bool timed = diorama_counts.z > 0 && diorama_role > 0;
	vec2 clock = timed ? diorama_by_clock(number, model[3].xyz) : vec2(1.0, -1.0);
	bool keeps_shadow = in_shadow && diorama_options.z == 0;

	float seen = 1.0;
	if (timed && followed) {
		seen = clock.x;
	} else if (!in_probe && (followed || diorama_options.w == 0) && !(keeps_shadow && diorama_options.x == 0)) {
		seen = diorama_by_distance(model, camera, in_shadow ? diorama_camera[0].w == 1.0 : projection[3][3] == 1.0);
	}
	vec3 left = diorama_in_style(diorama_options.x, max(seen, diorama_shape.z));
	for (int i = 0; i < diorama_counts.y; i++) {
		vec4 sphere = diorama_zones[i * 2];
		vec4 effect = diorama_zones[i * 2 + 1];
		float beyond = smoothstep(0.0, max(effect.x, 1e-5), distance(model[3].xyz, sphere.xyz) - sphere.w);
		left = min(left, diorama_in_style(int(effect.z), 1.0 - effect.y * (1.0 - beyond)));
	}
	if (keeps_shadow) {
		left.x = 1.0;
	}
	float shown = clock.y >= 0.0 ? clock.y : (diorama_is_hidden(number) ? 0.0 : 1.0);
	// What is hidden leaves nothing behind, not even a flat shape.
	return shown == 0.0 ? vec3(0.0) : min(left, diorama_in_style(diorama_options.x, shown));
}

// Temporal anti-aliasing jitters the projection. Following that moves the dither just when
// something is there to average it.
float diorama_dither_shift(int number, vec3 node_position, mat4 projection, vec2 viewport_size) {
	float jitter = (projection[2][0] + projection[3][0] * projection[3][3]) * viewport_size.x / 2.0;
	int seed = number + int(dot(floor(node_position), vec3(7.0, 131.0, 1021.0)));
	return float(seed & 4095) + min(fract(jitter), 0.999);
}

// An even lattice of thresholds, restarted at random in each block and for each instance, so that
// two trees in line do not share their holes.
bool diorama_dithered_away(vec4 fade, vec2 pixel) {
	uvec2 at = uvec2(pixel);
	uint hash = (at.x >> 2u) * 1597334677u ^ (at.y >> 2u) * 3812015801u ^ uint(fade.w) * 2798796415u;
	hash = (hash ^ (hash >> 15u)) * 2246822519u;
	hash = (hash ^ (hash >> 13u)) * 3266489917u;
	uvec2 in_block = (at + uvec2(hash >> 8u, hash >> 10u)) & uvec2(3u);
	uint crossed = in_block.x ^ in_block.y;
	uint rank = ((crossed & 1u) << 3u) | ((in_block.y & 1u) << 2u) | (crossed & 2u) | (in_block.y >> 1u);
	return fract((float(rank) + float(hash >> 24u) / 256.0) / 16.0 + fract(fade.w)) >= fade.x;
}

// A flattened instance keeps a hundredth of its height, or it would flicker against the ground.
vec3 diorama_deformed(vec3 point, vec4 fade, mat4 space) {
	if (fade.y == 1.0 && fade.z == 1.0) {
		return point;
	}
	vec3 base = (space * vec4(diorama_axis.xyz, 1.0)).xyz;
	vec3 up = space[1].xyz / max(length(space[1].xyz), 1e-5);
	return base + (point - base - up * dot(point - base, up) * (1.0 - max(fade.z, 0.01))) * fade.y;
}

#define DIORAMA_NUMBER (diorama_role == 3 ? 0 : INSTANCE_ID)
#define DIORAMA_FADE_VERTEX diorama_fade = vec4(diorama_fade_instance(MODEL_MATRIX, DIORAMA_NUMBER, MAIN_CAM_INV_VIEW_MATRIX, PROJECTION_MATRIX, CAMERA_VISIBLE_LAYERS, IN_SHADOW_PASS), diorama_dither_shift(DIORAMA_NUMBER, MODEL_MATRIX[3].xyz, PROJECTION_MATRIX, VIEWPORT_SIZE));
#define DIORAMA_DEFORM(space) VERTEX = diorama_deformed(VERTEX, diorama_fade, space);
#define DIORAMA_FADE_FRAGMENT if (diorama_fade.x < 1.0) { if (diorama_dithered_away(diorama_fade, FRAGCOORD.xy)) { discard; } }

#endif
