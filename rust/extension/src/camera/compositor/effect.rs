//! Records one camera's passes, on the render thread.

use diorama_core::camera::passes::{Params, scale, tiles};
use diorama_core::camera::{BlurQuality, DebugView};
use glam::UVec2;
use godot::classes::rendering_device::{DataFormat, TextureSamples};
use godot::classes::{FramebufferCacheRd, RenderData, RenderSceneBuffersRd, RenderingDevice};
use godot::prelude::*;

use super::buffers::{self, Binding, Buffers};
use super::depth_reader::{DepthReader, Depths};
use super::programs::{self, Blend, Pass, Program, Variation};
use crate::camera::render_path::Shot;
use crate::convert::mat4;
use crate::server::{Renderer, renderer, server};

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
    passes: Vec<(Pass, Program, Rid)>,
}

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
        self.try_render(data);
    }

    fn try_render(&mut self, data: &Gd<RenderData>) -> Option<()> {
        let (job, mut device, scene) =
            (self.job?, server().get_rendering_device()?, data.get_render_scene_data()?);
        let target = data.get_render_scene_buffers()?.try_cast::<RenderSceneBuffersRd>().ok()?;
        let size = UVec2::try_from(glam::IVec2::from(target.get_internal_size().to_array()))
            .ok()
            .filter(|size| size.min_element() > 0)?;

        for view in 0..target.get_view_count() {
            let projection = mat4(scene.get_view_projection(view));
            let at = self.prepare(&mut device, Picture::of(&target, view, &job));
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
                    let pass = prepared.pass(&mut device, Pass::DepthPatch, |_| reader.bindings(depth))?;
                    dispatch(&mut device, &[(pass, UVec2::ONE)], &params);
                    reader.read(&mut device, projection);
                }
            }
            if job.blurs {
                prepared.buffers.get_or_insert_with(|| Buffers::new(&mut device, size, shot.quality));
                if shot.debug_view == DebugView::None && params.largest_radius() <= 0.5 {
                    continue;
                }
                // Alpha goes first, since its weights come from the colours as they were drawn.
                if job.transparent {
                    prepared.blur(&mut device, &Params { blurs_alpha: 1, ..params })?;
                }
                prepared.blur(&mut device, &params)?;
            }
        }
        Some(())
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
    /// The pipeline and uniform set of `pass`.
    fn pass(
        &mut self,
        device: &mut RenderingDevice,
        pass: Pass,
        bindings: impl FnOnce(&Self) -> Vec<Binding>,
    ) -> Option<(Rid, Rid)> {
        if let Some((_, program, set)) = self.passes.iter().find(|(known, ..)| *known == pass) {
            return Some((program.pipeline, *set));
        }
        let program = programs::get(device, pass, self.picture.variation)?;
        let set = buffers::uniform_set(device, program.shader, bindings(self));
        self.passes.push((pass, program, set));
        Some((program.pipeline, set))
    }

    fn blur_pass(&mut self, device: &mut RenderingDevice, pass: Pass) -> Option<(Rid, Rid)> {
        self.pass(device, pass, |this| {
            this.buffers
                .iter()
                .flat_map(|buffers| buffers.bindings(pass, this.picture.color, this.picture.depth))
                .collect()
        })
    }

    fn blur(&mut self, device: &mut RenderingDevice, params: &Params) -> Option<()> {
        let working_tiles = tiles(params.size, scale(self.picture.variation.quality));
        let mut steps = vec![
            (self.blur_pass(device, Pass::Prefilter)?, working_tiles),
            (self.blur_pass(device, Pass::Gather)?, working_tiles),
        ];
        if self.picture.blend_targets == [None; 2] {
            steps.push((self.blur_pass(device, Pass::Composite)?, tiles(params.size, 1)));
            dispatch(device, &steps, params);
            return Some(());
        }
        dispatch(device, &steps, params);
        self.picture
            .blend_targets
            .into_iter()
            .flatten()
            .try_for_each(|target| self.blend(device, target, params))
    }

    fn blend(
        &mut self,
        device: &mut RenderingDevice,
        (attachment, samples): (Rid, TextureSamples),
        params: &Params,
    ) -> Option<()> {
        let framebuffer = FramebufferCacheRd::get_cache_multipass(&array![attachment], &Array::new(), 1);
        let format = device.framebuffer_get_format(framebuffer);
        let blends = if params.blurs_alpha == 0 {
            &[Blend::Color][..]
        } else {
            &[Blend::RemoveAlpha, Blend::AddAlpha]
        };
        let draws = blends
            .iter()
            .map(|blend| self.blur_pass(device, Pass::Blend(*blend, format, samples)))
            .collect::<Option<Vec<_>>>()?;
        let constants = PackedByteArray::from(bytemuck::bytes_of(params));
        let list = device.draw_list_begin(framebuffer);
        for (pipeline, set) in draws {
            device.draw_list_bind_render_pipeline(list, pipeline);
            device.draw_list_bind_uniform_set(list, set, 0);
            device.draw_list_set_push_constant(list, &constants, constants.len() as u32);
            device.draw_list_draw_ex(list, false, 1).procedural_vertex_count(3).done();
        }
        device.draw_list_end();
        Some(())
    }
}

/// Runs each (pipeline, uniform set) over its groups, one after the other.
fn dispatch(device: &mut RenderingDevice, steps: &[((Rid, Rid), UVec2)], params: &Params) {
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
