//! Binding a pass to its images, and dispatching it.

use bytemuck::Pod;
use diorama_core::blur::pass_sources::{Pass, Variation};
use diorama_core::choice::Choice;
use glam::UVec2;
use godot::classes::rendering_device::{SamplerFilter, SamplerRepeatMode, TextureSamples, UniformType};
use godot::classes::{FramebufferCacheRd, RdSamplerState, RdUniform, RenderingDevice};
use godot::prelude::*;

use super::programs::{self, Target};
use super::refusal::{Refusal, made};

pub type Binding = (i32, UniformType, Vec<Rid>);
/// A pipeline, and its uniform set. The set goes with whatever it was made from.
pub type Bound = (Rid, Rid);

pub fn bind(
    device: &mut RenderingDevice,
    pass: Pass,
    variation: Variation,
    target: Target,
    bindings: Vec<Binding>,
) -> Result<Bound, Refusal> {
    let program = programs::get(device, pass, variation, target)?;
    let uniform = |(number, kind, ids): Binding| {
        let mut uniform = RdUniform::new_gd();
        uniform.set_binding(number);
        uniform.set_uniform_type(kind);
        ids.into_iter().for_each(|id| uniform.add_id(id));
        uniform
    };
    let set = device.uniform_set_create(&bindings.into_iter().map(uniform).collect(), program.shader, 0);
    Ok((program.pipeline, made(set, || format!("the bindings of the {} pass", pass.label()))?))
}

pub fn sampler(device: &mut RenderingDevice, filter: SamplerFilter) -> Rid {
    let mut state = RdSamplerState::new_gd();
    state.set_min_filter(filter);
    state.set_mag_filter(filter);
    state.set_repeat_u(SamplerRepeatMode::CLAMP_TO_EDGE);
    state.set_repeat_v(SamplerRepeatMode::CLAMP_TO_EDGE);
    device.sampler_create(&state)
}

/// Runs each pass over its groups, one after the other.
pub fn dispatch(device: &mut RenderingDevice, steps: &[(Bound, UVec2)], params: &impl Pod) {
    let constants = PackedByteArray::from(bytemuck::bytes_of(params));
    for ((pipeline, set), groups) in steps {
        let list = device.compute_list_begin();
        device.compute_list_bind_compute_pipeline(list, *pipeline);
        device.compute_list_bind_uniform_set(list, *set, 0);
        device.compute_list_set_push_constant(list, &constants, constants.len() as u32);
        device.compute_list_dispatch(list, groups.x, groups.y, 1);
        device.compute_list_end();
    }
}

/// The framebuffer that holds just `attachment`.
pub fn framebuffer(
    device: &mut RenderingDevice,
    attachment: Rid,
    samples: TextureSamples,
) -> Result<(Rid, Target), Refusal> {
    let framebuffer = FramebufferCacheRd::get_cache_multipass(&array![attachment], &Array::new(), 1);
    made(framebuffer, || "to draw into the picture".into())?;
    Ok((framebuffer, Some((device.framebuffer_get_format(framebuffer), samples))))
}

/// Draws each pass as one triangle over the framebuffer.
pub fn draw(device: &mut RenderingDevice, framebuffer: Rid, passes: &[Bound], params: &impl Pod) {
    let constants = PackedByteArray::from(bytemuck::bytes_of(params));
    let list = device.draw_list_begin(framebuffer);
    for (pipeline, set) in passes {
        device.draw_list_bind_render_pipeline(list, *pipeline);
        device.draw_list_bind_uniform_set(list, *set, 0);
        device.draw_list_set_push_constant(list, &constants, constants.len() as u32);
        device.draw_list_draw_ex(list, false, 1).procedural_vertex_count(3).done();
    }
    device.draw_list_end();
}
