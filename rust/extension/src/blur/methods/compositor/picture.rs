//! One view of the engine's own buffers. The engine makes new ones on any change of size or format.

use godot::classes::rendering_device::TextureSamples;
use godot::classes::rendering_server::ViewportScaling3DMode;
use godot::prelude::*;

use crate::blur::device::hook::Drawing;
use crate::runtime::server::{Renderer, renderer};

#[derive(Clone, Copy, PartialEq)]
pub struct Picture {
    pub color: Rid,
    /// With whether it is multisampled.
    pub depth: (Rid, bool),
    /// The buffers that things are drawn in. Without MSAA they are the two above.
    pub drawn_color: Rid,
    pub drawn_depth: Rid,
    pub samples: TextureSamples,
    /// Only while each frame is shifted a little, for TAA or an upscaler.
    pub velocities: Option<Rid>,
}

impl Picture {
    pub fn of(drawing: &Drawing, view: u32) -> Self {
        let (buffers, samples) = (&drawing.buffers, drawing.buffers.get_texture_samples());
        let multisampled = samples != TextureSamples::SAMPLES_1;
        // By name, since with no scaling it returns a number that the bindings' enum lacks.
        let scaling = buffers.clone().call("get_scaling_3d_mode", &[]);
        let upscalers = [ViewportScaling3DMode::FSR2, ViewportScaling3DMode::METALFX_TEMPORAL]
            .map(|mode| mode.to_variant());
        let is_jittered =
            renderer() == Renderer::ForwardPlus && (buffers.get_use_taa() || upscalers.contains(&scaling));
        Self {
            color: buffers.get_color_layer(view),
            depth: drawing.depth(view),
            drawn_color: buffers.get_color_layer_ex(view).msaa(multisampled).done(),
            drawn_depth: buffers.get_depth_layer_ex(view).msaa(multisampled).done(),
            samples,
            velocities: is_jittered.then(|| buffers.get_velocity_layer(view)).filter(Rid::is_valid),
        }
    }

    pub fn is_multisampled(&self) -> bool {
        self.samples != TextureSamples::SAMPLES_1
    }

    /// Where the result is blended, if compute cannot write it to `color`. A transparent pass that is yet to come goes
    /// on in the multisampled buffer, and its resolve would undo ours. Mobile leaves that pass out when it is empty.
    pub fn blend_targets(&self, before_transparents: bool) -> Vec<(Rid, TextureSamples)> {
        let unresolved =
            (self.is_multisampled() && before_transparents).then_some((self.drawn_color, self.samples));
        let resolved = (renderer() == Renderer::Mobile).then_some((self.color, TextureSamples::SAMPLES_1));
        unresolved.into_iter().chain(resolved).collect()
    }
}

/// The engine's copy of the opaque things' depth. There is none until a material has read it.
pub fn opaque_depth(drawing: &Drawing, view: u32) -> Option<Rid> {
    let (context, name) = (&StringName::from("render_buffers"), &StringName::from("back_depth"));
    let buffers = &drawing.buffers;
    buffers.has_texture(context, name).then(|| buffers.get_texture_slice(context, name, view, 0, 1, 1))
}
