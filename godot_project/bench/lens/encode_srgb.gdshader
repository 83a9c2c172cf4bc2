shader_type canvas_item;

void fragment() {
	vec3 light = clamp(COLOR.rgb, 0.0, 1.0);
	COLOR = vec4(mix(light * 12.92, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light)), 1.0);
}
