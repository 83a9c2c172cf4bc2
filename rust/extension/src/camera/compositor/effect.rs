//! Records one camera's passes, on the render thread.

use diorama_core::camera::pass_sources::{Pass, Variation};
use diorama_core::camera::passes::{Params, composite_groups, scale, tiles};
use diorama_core::camera::{BlurQuality, DebugView};
use diorama_core::choice::Choice;
use glam::{IVec2, UVec2};
use godot::classes::rendering_device::{DataFormat, TextureSamples};
use godot::classes::{
    FramebufferCacheRd, RenderData, RenderSceneBuffersRd, RenderSceneData, RenderingDevice,
};
use godot::prelude::*;

use super::buffers::{self, Binding, Buffers};
use super::depth_reader::{DepthReader, Depths};
use super::programs::{self, Target};
use super::refusal::{Refusal, made};
use crate::camera::render_path::Shot;
use crate::runtime::convert::mat4;
use crate::runtime::server::{Renderer, renderer, server};

#[derive(Clone, Copy, PartialEq)]
pub struct Job {
    pub shot: Shot,
    pub blurs: bool,
    pub transparent: bool,
}

impl Job {
    pub fn before_transparents(&self) -> bool {
        self.blurs && !self.shot.blurs_transparents
    }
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
    buffers: Option<Buffers>,
    passes: Vec<((Pass, Target), Bound)>,
}

/// A pipeline, and its uniform set.
type Bound = (Rid, Rid);

pub struct Effect {
    pub job: Option<Job>,
    depths: Depths,
    reader: Option<DepthReader>,
    prepared: Vec<Prepared>,
}

impl Effect {
    pub fn new(depths: Depths) -> Self {
        Self { job: None, depths, reader: None, prepared: vec![] }
    }

    pub fn release(&mut self) {
        self.job = None;
        if let Some(mut device) = server().get_rendering_device() {
            self.prepared
                .drain(..)
                .filter_map(|prepared| prepared.buffers)
                .for_each(|buffers| buffers.free(&mut device));
            self.reader.take().into_iter().for_each(|reader| reader.free(&mut device));
        }
    }

    pub fn render(&mut self, data: &Gd<RenderData>) {
        let target =
            data.get_render_scene_buffers().and_then(|target| target.try_cast::<RenderSceneBuffersRd>().ok());
        if let (Some(job), Some(device), Some(scene), Some(target)) =
            (self.job, server().get_rendering_device(), data.get_render_scene_data(), target)
        {
            self.record(job, device, &scene, &target).unwrap_or_else(Refusal::report);
        }
    }

    /// On a refusal, the picture is as it was.
    fn record(
        &mut self,
        job: Job,
        mut device: Gd<RenderingDevice>,
        scene: &RenderSceneData,
        target: &RenderSceneBuffersRd,
    ) -> Result<(), Refusal> {
        let size = IVec2::from(target.get_internal_size().to_array()).max(IVec2::ZERO).as_uvec2();
        if size.min_element() == 0 {
            return Ok(());
        }
        for view in 0..target.get_view_count() {
            let projection = mat4(scene.get_view_projection(view));
            let at = self.prepare(&mut device, Picture::of(target, view, &job));
            let (shot, prepared) = (&job.shot, &mut self.prepared[at]);
            let mut params =
                Params::new(shot.optics.field, &shot.bokeh, shot.quality, shot.debug_view, projection, size);
            params.white = prepared.white;
            params.keeps_alpha = job.transparent.into();

            if let Some(position) = shot.autofocus_at.filter(|_| view == 0) {
                let reader =
                    self.reader.get_or_insert_with(|| DepthReader::new(&mut device, self.depths.clone()));
                if reader.collect() {
                    params.patch_center = position * size.as_vec2();
                    let depth = prepared.picture.depth;
                    let pass =
                        prepared.pass(&mut device, Pass::DepthPatch, None, |_| reader.bindings(depth))?;
                    dispatch(&mut device, &[(pass, UVec2::ONE)], &params);
                    reader.read(&mut device, projection);
                }
            }
            if job.blurs {
                if prepared.buffers.is_none() {
                    prepared.buffers = Some(Buffers::new(&mut device, size, shot.quality)?);
                }
                if shot.debug_view == DebugView::None && params.largest_radius() <= 0.5 {
                    continue;
                }
                // Alpha goes first, since its weights come from the colours as they were drawn.
                let alpha = job.transparent.then_some(Params { blurs_alpha: 1, ..params });
                let rounds =
                    alpha.into_iter().chain([params]).map(|params| prepared.round(&mut device, params));
                rounds.collect::<Result<Vec<_>, _>>()?.iter().for_each(|round| round.record(&mut device));
            }
        }
        Ok(())
    }

    /// The index of what is prepared for `picture`. What it has replaced is freed first.
    fn prepare(&mut self, device: &mut RenderingDevice, picture: Picture) -> usize {
        if let Some(known) = self.prepared.iter().position(|prepared| prepared.picture == picture) {
            return known;
        }
        let is_stale = |old: &mut Prepared| {
            old.picture.color == picture.color || !device.texture_is_valid(old.picture.color)
        };
        let stale: Vec<Prepared> = self.prepared.extract_if(.., is_stale).collect();
        stale.into_iter().filter_map(|prepared| prepared.buffers).for_each(|buffers| buffers.free(device));

        // Mobile's 10-bit buffer holds light up to twice white.
        let is_float = device
            .texture_get_format(picture.color)
            .is_some_and(|format| format.get_format() == DataFormat::R16G16B16A16_SFLOAT);
        self.prepared.push(Prepared {
            picture,
            white: if is_float { 1.0 } else { 0.5 },
            buffers: None,
            passes: vec![],
        });
        self.prepared.len() - 1
    }
}

impl Picture {
    fn of(target: &RenderSceneBuffersRd, view: u32, job: &Job) -> Self {
        let samples = target.get_texture_samples();
        let (multisampled, mobile) = (samples != TextureSamples::SAMPLES_1, renderer() == Renderer::Mobile);
        let color = target.get_color_layer(view);
        // The transparent pass goes on in the multisampled buffer, and its resolve would undo ours.
        // Mobile leaves that pass out when it is empty.
        let unresolved = (multisampled && job.before_transparents())
            .then(|| (target.get_color_layer_ex(view).msaa(true).done(), samples));
        let blend_targets = [unresolved, mobile.then_some((color, TextureSamples::SAMPLES_1))];
        // Mobile does not resolve depth.
        let multisampled_depth = multisampled && mobile;
        let depth = target.get_depth_layer_ex(view).msaa(multisampled_depth).done();
        let quality = if job.blurs { job.shot.quality } else { BlurQuality::Medium };
        Self { color, depth, blend_targets, variation: Variation { quality, multisampled_depth } }
    }
}

impl Prepared {
    fn pass(
        &mut self,
        device: &mut RenderingDevice,
        pass: Pass,
        target: Target,
        bindings: impl FnOnce(&Self) -> Vec<Binding>,
    ) -> Result<Bound, Refusal> {
        if let Some((_, bound)) = self.passes.iter().find(|(known, _)| *known == (pass, target)) {
            return Ok(*bound);
        }
        let program = programs::get(device, pass, self.picture.variation, target)?;
        let set = buffers::uniform_set(device, program.shader, bindings(self));
        let bound = (program.pipeline, made(set, || format!("the bindings of the {} pass", pass.label()))?);
        self.passes.push(((pass, target), bound));
        Ok(bound)
    }

    fn blur_pass(
        &mut self,
        device: &mut RenderingDevice,
        pass: Pass,
        target: Target,
    ) -> Result<Bound, Refusal> {
        self.pass(device, pass, target, |this| {
            this.buffers
                .iter()
                .flat_map(|buffers| buffers.bindings(pass, this.picture.color, this.picture.depth))
                .collect()
        })
    }

    fn round(&mut self, device: &mut RenderingDevice, params: Params) -> Result<Round, Refusal> {
        let working_tiles = tiles(params.size, scale(self.picture.variation.quality));
        let mut steps = vec![
            (self.blur_pass(device, Pass::Prefilter, None)?, working_tiles),
            (self.blur_pass(device, Pass::Gather, None)?, working_tiles),
        ];
        if self.picture.blend_targets == [None; 2] {
            steps.push((self.blur_pass(device, Pass::Composite, None)?, composite_groups(params.size)));
        }
        let blends: &[Pass] =
            if params.blurs_alpha == 0 { &[Pass::BlendColor] } else { &[Pass::RemoveAlpha, Pass::AddAlpha] };
        let mut draws = vec![];
        for (attachment, samples) in self.picture.blend_targets.into_iter().flatten() {
            let framebuffer = FramebufferCacheRd::get_cache_multipass(&array![attachment], &Array::new(), 1);
            made(framebuffer, || "to draw into the picture".into())?;
            let target = Some((device.framebuffer_get_format(framebuffer), samples));
            let bound = blends.iter().map(|pass| self.blur_pass(device, *pass, target));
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

/// Runs each pass over its groups, one after the other.
fn dispatch(device: &mut RenderingDevice, steps: &[(Bound, UVec2)], params: &Params) {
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
