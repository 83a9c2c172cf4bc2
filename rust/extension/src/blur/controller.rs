//! Takes a camera from a node's settings to a drawn frame, and holds all that lasts between frames.

use diorama_core::blur::View;
use diorama_core::blur::field::BlurModel;
use diorama_core::blur::focus::{Focus, Focused, Moment, Pull};
use diorama_core::blur::look::LookBlend;
use diorama_core::blur::method::BlurMethod;
use diorama_core::blur::optics::Optics;
use diorama_core::blur::plane::PlaneAlignment;
use godot::classes::{Camera3D, Engine};
use godot::prelude::*;

use super::autofocus::BestProbe;
use super::inspector::Choices;
use super::methods::method::{Method, Shot};
use super::overrides::Overrides;
use super::pull::PullReader;
use super::settings::Settings;
use super::stage::{Stage, view_of};
use super::{methods, warnings};
use crate::runtime::complaint::Complaint;
use crate::runtime::frame::Time;
use crate::runtime::server::{Renderer, Sent, in_editor, renderer};

/// What a frame's update leaves for the node to announce.
pub struct Outcome {
    pub optics: Optics,
    pub focused: Focused,
}

#[derive(Default)]
pub struct Controller {
    pub focus: Focus,
    blend: LookBlend,
    camera: Option<InstanceId>,
    /// None while the camera is a plain one.
    picture: Option<Picture>,
    is_asleep: bool,
    /// The frame in which the node left the tree.
    left_in: Option<i32>,
    /// Another node has the camera.
    pub yields: bool,
    pub pulls: PullReader,
    pub outside_tree: Complaint,
    warned: Vec<&'static str>,
    /// What the editor last heard of.
    pub inspector: Sent<(Choices, Vec<&'static str>)>,
    pub gizmo: Sent<(InstanceId, Optics, Choices, bool)>,
}

/// All that it holds in the server.
#[derive(Default)]
struct Picture {
    method: Option<(BlurMethod, Box<dyn Method>)>,
    probe: BestProbe,
    overrides: Overrides,
}

impl Controller {
    /// Lets go of any other camera. To the focus, that is a cut.
    pub fn attach(&mut self, camera: Option<&Gd<Camera3D>>) {
        let camera = camera.map(Gd::instance_id);
        let was_away =
            self.left_in.take().is_some_and(|frame| frame != Engine::singleton().get_frames_drawn());
        if self.camera != camera || was_away {
            self.set_drawing(false);
            if std::mem::replace(&mut self.camera, camera).is_some() {
                self.focus.cut();
            }
        }
    }

    /// A node that is back before the next frame, as when it is reparented, keeps its focus.
    pub fn leave_tree(&mut self) {
        self.set_drawing(false);
        self.left_in = Some(Engine::singleton().get_frames_drawn());
    }

    pub fn set_drawing(&mut self, draws: bool) {
        if draws && renderer() != Renderer::Headless {
            self.picture.get_or_insert_default();
        } else if let Some(mut picture) = self.picture.take()
            && let Some(mut camera) = self.camera.and_then(|id| Gd::<Camera3D>::try_from_instance_id(id).ok())
        {
            picture.overrides.restore(&camera);
            if in_editor() {
                camera.call_deferred("update_gizmos", &[]);
            }
        }
    }

    pub fn is_asleep(&self) -> bool {
        self.is_asleep
    }

    /// A sleeping controller gets no updates. Whatever changed meanwhile counts as a new subject.
    pub fn set_asleep(&mut self, sleeps: bool) {
        match (std::mem::replace(&mut self.is_asleep, sleeps), sleeps) {
            (false, true) => (self.focus, self.blend) = Default::default(),
            (true, false) => self.focus.set_off(),
            _ => {}
        }
    }

    pub fn update(&mut self, camera: &Gd<Camera3D>, settings: &Settings, time: Time) -> Option<Outcome> {
        let view = view_of(camera)?;
        if let Some(reading) = self.picture.as_mut().and_then(|picture| picture.probe.existing()?.take()) {
            self.focus.observe(reading, &settings.focus);
        }
        let has_probe = self.has_probe(settings);
        let (optics, focused) = step(&mut self.focus, &mut self.blend, view, settings, time, has_probe)?;
        Stage::of(camera).inspect(|stage| self.draw(stage, settings, optics));
        Some(Outcome { optics, focused })
    }

    /// What a frame would be drawn with, if no time passed first.
    pub fn peek(&self, view: View, settings: &Settings) -> Option<(Optics, Focused)> {
        step(
            &mut self.focus.clone(),
            &mut self.blend.clone(),
            view,
            settings,
            Time::default(),
            self.has_probe(settings),
        )
    }

    pub fn pull(&mut self, view: Option<View>, settings: &Settings, pull: Pull) {
        let has_probe = self.has_probe(settings);
        view.and_then(|view| {
            step(&mut self.focus, &mut self.blend, view, settings, Time::default(), has_probe)
        });
        self.focus.pull(pull);
    }

    fn has_probe(&self, settings: &Settings) -> bool {
        self.picture.is_some() && settings.method.follows_focus()
    }

    fn draw(&mut self, stage: &Stage, settings: &Settings, optics: Optics) {
        let reads_depth = self.has_probe(settings) && settings.focus.is_automatic();
        let Some(Picture { method, probe, overrides }) = &mut self.picture else { return };
        for warning in (!in_editor()).then(|| warnings::in_game(stage.camera, settings)).into_iter().flatten()
        {
            if !self.warned.contains(&warning) {
                godot_warn!("Diorama: {}: {warning}", stage.camera.get_path());
                self.warned.push(warning);
            }
        }
        let chosen = methods::resolve(settings, Some(&stage.viewport));
        if method.as_ref().is_none_or(|(held, _)| *held != chosen) {
            *method = methods::make(chosen).map(|made| (chosen, made));
        }
        let shot = Shot {
            optics,
            quality: settings.quality,
            blurs_transparents: settings.blurs_transparents,
            debug_view: settings.debug_view,
            slice_count: settings.slice_count,
            first_cut: settings.first_cut,
        };
        let claims = method.as_mut().map(|(_, method)| method.draw(stage, &shot)).unwrap_or_default();
        if !reads_depth {
            *probe = BestProbe::default();
        } else if let Some(probe) = probe.get() {
            probe.ask(stage, &self.focus.aim(&optics.view, &settings.focus));
        }
        overrides.apply(stage, claims, probe.existing().and_then(|probe| probe.effect()));
    }
}

fn step(
    focus: &mut Focus,
    blend: &mut LookBlend,
    view: View,
    settings: &Settings,
    time: Time,
    has_probe: bool,
) -> Option<(Optics, Focused)> {
    // A look that is chosen in a pause menu must show there.
    let blend_delta = if time.delta > 0.0 { time.delta } else { time.real_delta };
    let blend_time = if in_editor() { 0.0 } else { settings.look_blend_time };
    blend.step(settings.look_number, settings.look, blend_time, blend_delta);
    let moment = Moment {
        view,
        delta: time.delta,
        real_delta: time.real_delta,
        has_probe,
        is_instant: in_editor(),
        lens_weight: blend.weight_of(|look| look.blur.model == BlurModel::Lens),
        fits_targets: blend.weight_of(|look| look.plane.alignment == PlaneAlignment::Targets) > 0.0,
    };
    let focused = focus.step(&settings.focus, &moment);
    Some((Optics::blending(&blend.looks, &view, &focused)?, focused))
}
