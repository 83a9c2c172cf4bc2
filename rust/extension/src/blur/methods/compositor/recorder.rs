//! Records one camera's passes, on the render thread.

use diorama_core::blur::DebugView;
use diorama_core::blur::pass_sources::{Pass, Variation};
use diorama_core::blur::passes::{Params, composite_groups, scale, tiles};
use glam::UVec2;
use godot::classes::rendering_device::{DataFormat, TextureSamples};
use godot::classes::{FramebufferCacheRd, RenderingDevice};
use godot::prelude::*;

use super::buffers::Buffers;
use crate::blur::device::hook::{Drawing, RenderWork};
use crate::blur::device::passes::{Bound, bind, dispatch};
use crate::blur::device::programs::Target;
use crate::blur::device::refusal::{Refusal, made};
use crate::blur::methods::method::Shot;
use crate::runtime::convert::mat4;
use crate::runtime::server::{Renderer, renderer};

#[derive(Clone, Copy, PartialEq)]
pub struct Job {
    pub shot: Shot,
    pub transparent: bool,
}

/// One view of the engine's own buffers. The engine makes new ones on any change of size or format.
#[derive(Clone, Copy, PartialEq)]
struct Picture {
    color: Rid,
    depth: Rid,
    /// Where the result is blended, if compute cannot write it to `color`.
    blend_targets: [Option<(Rid, TextureSamples)>; 2],
    variation: Variation,
}

/// What is made once for a picture. The editor can preview one camera in several at once.
struct Prepared {
    picture: Picture,
    white: f32,
    buffers: Buffers,
    passes: Vec<((Pass, Target), Bound)>,
}

#[derive(Default)]
pub struct Recorder {
    pub job: Option<Job>,
    prepared: Vec<Prepared>,
}

impl RenderWork for Recorder {
    fn record(&mut self, device: &mut RenderingDevice, drawing: &Drawing) -> Result<(), Refusal> {
        let Some(Job { shot, transparent }) = self.job else { return Ok(()) };
        for view in 0..drawing.buffers.get_view_count() {
            let projection = mat4(drawing.scene.get_view_projection(view));
            let at = self.prepare(device, Picture::of(drawing, view, &shot), drawing.size)?;
            let prepared = &mut self.prepared[at];
            let mut params = Params::new(
                shot.optics.field,
                &shot.optics.bokeh,
                shot.quality,
                shot.debug_view,
                projection,
                drawing.size,
            );
            params.white = prepared.white;
            params.keeps_alpha = transparent.into();
            // Bound even for a frame with no blur, so that compiling does not stall the first that has some.
            // Alpha goes first, since its weights come from the colours as they were drawn.
            let alpha = transparent.then_some(Params { blurs_alpha: 1, ..params });
            let rounds = alpha.into_iter().chain([params]).map(|params| prepared.round(device, params));
            let rounds = rounds.collect::<Result<Vec<_>, _>>()?;
            if shot.debug_view != DebugView::None || params.largest_radius() > 0.5 {
                rounds.iter().for_each(|round| round.record(device));
            }
        }
        Ok(())
    }

    fn free(self, device: &mut RenderingDevice) {
        self.prepared.into_iter().for_each(|prepared| prepared.buffers.free(device));
    }
}

impl Recorder {
    /// The index of what is prepared for `picture`. What it has replaced is freed first.
    fn prepare(
        &mut self,
        device: &mut RenderingDevice,
        picture: Picture,
        size: UVec2,
    ) -> Result<usize, Refusal> {
        if let Some(known) = self.prepared.iter().position(|prepared| prepared.picture == picture) {
            return Ok(known);
        }
        let is_stale = |old: &mut Prepared| {
            old.picture.color == picture.color || !device.texture_is_valid(old.picture.color)
        };
        let stale: Vec<Prepared> = self.prepared.extract_if(.., is_stale).collect();
        stale.into_iter().for_each(|prepared| prepared.buffers.free(device));

        // Mobile's 10-bit buffer holds light up to twice white.
        let is_float = device
            .texture_get_format(picture.color)
            .is_some_and(|format| format.get_format() == DataFormat::R16G16B16A16_SFLOAT);
        self.prepared.push(Prepared {
            picture,
            white: if is_float { 1.0 } else { 0.5 },
            buffers: Buffers::new(device, size, picture.variation.quality)?,
            passes: vec![],
        });
        Ok(self.prepared.len() - 1)
    }
}

impl Picture {
    fn of(drawing: &Drawing, view: u32, shot: &Shot) -> Self {
        let target = &drawing.buffers;
        let samples = target.get_texture_samples();
        let (multisampled, mobile) = (samples != TextureSamples::SAMPLES_1, renderer() == Renderer::Mobile);
        let color = target.get_color_layer(view);
        // The transparent pass goes on in the multisampled buffer, and its resolve would undo ours.
        // Mobile leaves that pass out when it is empty.
        let unresolved = (multisampled && !shot.blurs_transparents)
            .then(|| (target.get_color_layer_ex(view).msaa(true).done(), samples));
        let blend_targets = [unresolved, mobile.then_some((color, TextureSamples::SAMPLES_1))];
        let (depth, multisampled_depth) = drawing.depth(view);
        Self {
            color,
            depth,
            blend_targets,
            variation: Variation { quality: shot.quality, multisampled_depth },
        }
    }
}

impl Prepared {
    fn pass(&mut self, device: &mut RenderingDevice, pass: Pass, target: Target) -> Result<Bound, Refusal> {
        if let Some((_, bound)) = self.passes.iter().find(|(known, _)| *known == (pass, target)) {
            return Ok(*bound);
        }
        let bindings = self.buffers.bindings(pass, self.picture.color, self.picture.depth);
        let bound = bind(device, pass, self.picture.variation, target, bindings)?;
        self.passes.push(((pass, target), bound));
        Ok(bound)
    }

    fn round(&mut self, device: &mut RenderingDevice, params: Params) -> Result<Round, Refusal> {
        let working_tiles = tiles(params.size, scale(self.picture.variation.quality));
        let mut steps = vec![
            (self.pass(device, Pass::Prefilter, None)?, working_tiles),
            (self.pass(device, Pass::Gather, None)?, working_tiles),
        ];
        if self.picture.blend_targets == [None; 2] {
            steps.push((self.pass(device, Pass::Composite, None)?, composite_groups(params.size)));
        }
        let blends: &[Pass] =
            if params.blurs_alpha == 0 { &[Pass::BlendColor] } else { &[Pass::RemoveAlpha, Pass::AddAlpha] };
        let mut draws = vec![];
        for (attachment, samples) in self.picture.blend_targets.into_iter().flatten() {
            let framebuffer = FramebufferCacheRd::get_cache_multipass(&array![attachment], &Array::new(), 1);
            made(framebuffer, || "to draw into the picture".into())?;
            let target = Some((device.framebuffer_get_format(framebuffer), samples));
            let bound = blends.iter().map(|pass| self.pass(device, *pass, target));
            draws.push((framebuffer, bound.collect::<Result<_, _>>()?));
        }
        Ok(Round { params, steps, draws })
    }
}

/// All that blurs colour, or alpha. Nothing in it can be refused any more.
struct Round {
    params: Params,
    steps: Vec<(Bound, UVec2)>,
    /// By framebuffer.
    draws: Vec<(Rid, Vec<Bound>)>,
}

impl Round {
    fn record(&self, device: &mut RenderingDevice) {
        dispatch(device, &self.steps, &self.params);
        for (framebuffer, draws) in &self.draws {
            let constants = PackedByteArray::from(bytemuck::bytes_of(&self.params));
            let list = device.draw_list_begin(*framebuffer);
            for (pipeline, set) in draws {
                device.draw_list_bind_render_pipeline(list, *pipeline);
                device.draw_list_bind_uniform_set(list, *set, 0);
                device.draw_list_set_push_constant(list, &constants, constants.len() as u32);
                device.draw_list_draw_ex(list, false, 1).procedural_vertex_count(3).done();
            }
            device.draw_list_end();
        }
    }
}
