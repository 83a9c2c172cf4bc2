// The mean of some pictures. Summed here it is rounded once; blending would round each term.
shader_type canvas_item;

uniform sampler2DArray pictures : filter_nearest;
uniform bool decodes;
uniform bool encodes;

void fragment() {
	int count = textureSize(pictures, 0).z;
	vec3 light = vec3(0.0);
	for (int i = 0; i < count; i++) {
		vec3 color = texture(pictures, vec3(UV, float(i))).rgb;
		vec3 decoded = mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
		light += (decodes ? decoded : color) / float(count);
	}
	vec3 encoded = mix(light * 12.92, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
	COLOR = vec4(encodes ? encoded : light, 1.0);
}
