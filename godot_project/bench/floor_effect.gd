extends CompositorEffect
## The least that any blur must do: read colour and depth once, and write colour.

const SOURCE: String = """#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0, rgba16f) uniform image2D color;
layout(binding = 1) uniform sampler2D depth;
void main() {
	ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
	if (all(lessThan(pixel, imageSize(color)))) {
		imageStore(color, pixel, imageLoad(color, pixel) + texelFetch(depth, pixel, 0).r * 1e-3);
	}
}"""

var _device: RenderingDevice = RenderingServer.get_rendering_device()
var _shader: RID
var _pipeline: RID
var _sampler: RID


func _init() -> void:
	var source: RDShaderSource = RDShaderSource.new()
	source.source_compute = SOURCE
	_shader = _device.shader_create_from_spirv(_device.shader_compile_spirv_from_source(source))
	_pipeline = _device.compute_pipeline_create(_shader)
	_sampler = _device.sampler_create(RDSamplerState.new())


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_device.free_rid(_shader)
		_device.free_rid(_sampler)


func _render_callback(_type: int, data: RenderData) -> void:
	var buffers: RenderSceneBuffersRD = data.get_render_scene_buffers()
	var color: RDUniform = RDUniform.new()
	color.uniform_type = RenderingDevice.UNIFORM_TYPE_IMAGE
	color.add_id(buffers.get_color_layer(0))
	var depth: RDUniform = RDUniform.new()
	depth.uniform_type = RenderingDevice.UNIFORM_TYPE_SAMPLER_WITH_TEXTURE
	depth.binding = 1
	depth.add_id(_sampler)
	depth.add_id(buffers.get_depth_layer(0))
	var groups: Vector2i = (buffers.get_internal_size() + Vector2i(15, 15)) / 16
	var list: int = _device.compute_list_begin()
	_device.compute_list_bind_compute_pipeline(list, _pipeline)
	var uniforms: RID = UniformSetCacheRD.get_cache(_shader, 0, [color, depth])
	_device.compute_list_bind_uniform_set(list, uniforms, 0)
	_device.compute_list_dispatch(list, groups.x, groups.y, 1)
	_device.compute_list_end()
