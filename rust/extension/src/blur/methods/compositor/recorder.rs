//! Records one camera's passes, on the render thread.

use diorama_core::blur::pass_sources::{Pass, Variation};
use diorama_core::blur::passes::{Params, composite_groups, scale, tiles, veil_cells};
use diorama_core::blur::{BlurQuality, DebugView, View};
use glam::UVec2;
use godot::classes::RenderingDevice;
use godot::classes::rendering_device::DataFormat;
use godot::prelude::*;

use super::buffers::Buffers;
use super::picture::{self, Picture};
use crate::blur::device::hook::{Drawing, RenderWork, Step};
use crate::blur::device::passes::{Bound, bind, dispatch, draw, framebuffer};
use crate::blur::device::programs::{self, Target};
use crate::blur::device::refusal::Refusal;
use crate::blur::methods::method::Shot;
use crate::blur::transparents::Twins;
use crate::runtime::convert::mat4;

#[derive(Clone, Copy, PartialEq)]
pub struct Job {
    pub shot: Shot,
    pub twins: Twins,
    /// The viewport is transparent.
    pub keeps_alpha: bool,
}

impl Job {
    pub fn blur_step(&self) -> Step {
        let waits = self.shot.blurs_transparents || self.twins == Twins::InSight;
        if waits { Step::AfterUsersEffects } else { Step::BeforeTransparents }
    }
}

/// What is made once for a picture. The editor can preview one camera in several at once.
struct Prepared {
    picture: Picture,
    quality: BlurQuality,
    white: f32,
    buffers: Buffers,
    /// Known once the keys have been read.
    opaque_depth: Option<Rid>,
    /// The view that the specks were last seen from.
    steadied: Option<View>,
    passes: Vec<((Pass, Variation, Target), Bound)>,
}

#[derive(Default)]
pub struct Recorder {
    pub job: Option<Job>,
    prepared: Vec<Prepared>,
}

impl RenderWork for Recorder {
    fn record(&mut self, device: &mut RenderingDevice, drawing: &Drawing) -> Result<(), Refusal> {
        let Some(job) = self.job else { return Ok(()) };
        for view in 0..drawing.buffers.get_view_count() {
            let prepared = self.prepare(device, Picture::of(drawing, view), &job, drawing.size)?;
            let (Shot { optics, quality, debug_view, .. }, projection) =
                (job.shot, drawing.scene.get_view_projection(view));
            let params = Params {
                white: prepared.white,
                keeps_alpha: job.keeps_alpha.into(),
                veils_stay_sharp: (!job.shot.blurs_transparents).into(),
                ..Params::new(
                    optics.field,
                    &optics.bokeh,
                    quality,
                    debug_view,
                    mat4(projection),
                    drawing.size,
                )
            };
            match drawing.step {
                step if step == job.blur_step() => prepared.blur(device, &job, params)?,
                Step::BeforeTransparents => prepared.keep_opaque(device, params)?,
                _ => prepared.read_keys(device, picture::opaque_depth(drawing, view), params)?,
            }
        }
        Ok(())
    }

    fn free(self, device: &mut RenderingDevice) {
        self.prepared.into_iter().for_each(|prepared| prepared.buffers.free(device));
    }
}

impl Recorder {
    /// What it replaces is freed first. Room for veils, once made, is kept.
    fn prepare(
        &mut self,
        device: &mut RenderingDevice,
        picture: Picture,
        job: &Job,
        size: UVec2,
    ) -> Result<&mut Prepared, Refusal> {
        let (quality, needs_veils) =
            (job.shot.quality, job.twins != Twins::None || picture.velocities.is_some());
        let serves = |it: &Prepared| {
            it.picture == picture && it.quality == quality && (it.buffers.has_veils() || !needs_veils)
        };
        if let Some(known) = self.prepared.iter().position(serves) {
            return Ok(&mut self.prepared[known]);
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
        let (white, buffers) = (
            if is_float { 1.0 } else { 0.5 },
            Buffers::new(device, size, quality, needs_veils, picture.velocities.is_some())?,
        );
        let at = self.prepared.len();
        self.prepared.push(Prepared {
            picture,
            quality,
            white,
            buffers,
            opaque_depth: None,
            steadied: None,
            passes: vec![],
        });
        if job.twins != Twins::None {
            self.prepared[at].compile_for_veils(device)?;
        }
        Ok(&mut self.prepared[at])
    }
}

impl Prepared {
    fn variation(&self, pass: Pass, has_veils: bool) -> Variation {
        let multisampled_depth =
            if pass == Pass::ReadKeys { self.picture.is_multisampled() } else { self.picture.depth.1 };
        Variation { quality: self.quality, multisampled_depth, has_veils }
    }

    fn pass(
        &mut self,
        device: &mut RenderingDevice,
        pass: Pass,
        has_veils: bool,
        target: Target,
    ) -> Result<Bound, Refusal> {
        let key @ (_, variation, _) = (pass, self.variation(pass, has_veils), target);
        if let Some((_, bound)) = self.passes.iter().find(|(known, _)| *known == key) {
            return Ok(*bound);
        }
        let bindings = self.buffers.bindings(pass, has_veils, &self.picture, self.opaque_depth);
        let bound = bind(device, pass, variation, target, bindings)?;
        self.passes.push((key, bound));
        Ok(bound)
    }

    /// Forward+ resolves depth into an image that compute can write.
    fn key_reader(&self) -> Pass {
        if self.picture.drawn_depth == self.picture.depth.0 { Pass::ReadKeys } else { Pass::ResolveKeys }
    }

    /// So that the game does not stall when the first transparent thing comes into sight.
    fn compile_for_veils(&self, device: &mut RenderingDevice) -> Result<(), Refusal> {
        let composite = self.picture.blend_targets(false).is_empty().then_some(Pass::Composite);
        let mut passes = [Pass::Keep, self.key_reader(), Pass::Split, Pass::Prefilter, Pass::Gather]
            .into_iter()
            .chain(composite);
        passes.try_for_each(|pass| programs::get(device, pass, self.variation(pass, true), None).map(drop))
    }

    fn keep_opaque(&mut self, device: &mut RenderingDevice, params: Params) -> Result<(), Refusal> {
        let keep = self.pass(device, Pass::Keep, true, None)?;
        dispatch(device, &[(keep, composite_groups(params.size))], &params);
        Ok(())
    }

    fn read_keys(
        &mut self,
        device: &mut RenderingDevice,
        opaque_depth: Option<Rid>,
        params: Params,
    ) -> Result<(), Refusal> {
        self.opaque_depth = opaque_depth;
        if opaque_depth.is_some() {
            let reader = self.pass(device, self.key_reader(), true, None)?;
            dispatch(device, &[(reader, veil_cells(params.size))], &params);
            if self.key_reader() == Pass::ReadKeys {
                let (framebuffer, target) =
                    framebuffer(device, self.picture.drawn_depth, self.picture.samples)?;
                let restore = self.pass(device, Pass::RestoreDepth, true, target)?;
                draw(device, framebuffer, &[restore], &params);
            }
        }
        Ok(())
    }

    fn blur(&mut self, device: &mut RenderingDevice, job: &Job, params: Params) -> Result<(), Refusal> {
        let has_keys = job.twins == Twins::InSight && self.opaque_depth.is_some();
        let is_blurred = job.shot.debug_view != DebugView::None || params.largest_radius() > 0.5;
        let steadies = self.picture.velocities.is_some();
        let view = (steadies && is_blurred).then_some(job.shot.optics.view);
        let params = Params {
            is_still: (std::mem::replace(&mut self.steadied, view) == view && view.is_some()).into(),
            ..params
        };
        let mut veil_steps = vec![];
        if has_keys {
            veil_steps.push((self.pass(device, Pass::Split, true, None)?, veil_cells(params.size)));
        }
        if steadies {
            veil_steps.push((self.pass(device, Pass::Steady, has_keys, None)?, tiles(params.size, 1)));
        }
        let has_veils = !veil_steps.is_empty();
        // Bound even for a frame with no blur, so that compiling does not stall the first that has some.
        // Alpha goes first, since its weights come from the colours as they were drawn.
        let alpha = job.keeps_alpha.then_some(Params { blurs_alpha: 1, ..params });
        let rounds =
            alpha.into_iter().chain([params]).map(|params| self.round(device, job, has_veils, params));
        let rounds = rounds.collect::<Result<Vec<_>, _>>()?;
        if is_blurred {
            dispatch(device, &veil_steps, &params);
            rounds.iter().for_each(|round| round.record(device));
        }
        Ok(())
    }

    fn round(
        &mut self,
        device: &mut RenderingDevice,
        job: &Job,
        has_veils: bool,
        params: Params,
    ) -> Result<Round, Refusal> {
        let working_tiles = tiles(params.size, scale(self.quality));
        let mut steps = vec![
            (self.pass(device, Pass::Prefilter, has_veils, None)?, working_tiles),
            (self.pass(device, Pass::Gather, has_veils, None)?, working_tiles),
        ];
        let blend_targets = self.picture.blend_targets(job.blur_step() == Step::BeforeTransparents);
        if blend_targets.is_empty() {
            steps.push((self.pass(device, Pass::Composite, has_veils, None)?, composite_groups(params.size)));
        }
        let blends: &[Pass] =
            if params.blurs_alpha == 0 { &[Pass::BlendColor] } else { &[Pass::RemoveAlpha, Pass::AddAlpha] };
        let mut draws = vec![];
        for (attachment, samples) in blend_targets {
            let (framebuffer, target) = framebuffer(device, attachment, samples)?;
            let bound = blends.iter().map(|pass| self.pass(device, *pass, has_veils, target));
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
        self.draws.iter().for_each(|(framebuffer, passes)| draw(device, *framebuffer, passes, &self.params));
    }
}
