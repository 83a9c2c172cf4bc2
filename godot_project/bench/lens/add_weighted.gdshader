shader_type canvas_item;
render_mode blend_add;

uniform float weight;

void fragment() {
	COLOR = vec4(COLOR.rgb * weight, 1.0);
}
