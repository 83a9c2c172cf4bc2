//! Takes a camera from its settings to a drawn frame, and holds all that lasts between frames.

use diorama_core::blur::View;
use diorama_core::blur::autofocus::Autofocus;
use diorama_core::blur::focus::{Focus, Goal};
use diorama_core::blur::method::BlurMethod;
use diorama_core::blur::optics::Optics;
use glam::Vec3;
use godot::classes::Camera3D;
use godot::prelude::*;

use super::autofocus::BestProbe;
use super::methods::method::{Method, Shot};
use super::overrides::Overrides;
use super::raster::mark;
use super::settings::Settings;
use super::stage::{Stage, view_of};
use super::{methods, warnings};
use crate::runtime::complaint::Complaint;
use crate::runtime::server::{Renderer, in_editor, renderer};

/// What a frame's update leaves for the node to announce.
pub struct Outcome {
    pub optics: Optics,
    pub goal: Vec3,
    pub settled: bool,
    pub blurs_labels: bool,
}

#[derive(Default)]
pub struct Controller {
    pub focus: Focus,
    autofocus: Autofocus,
    fresh_readings: u8,
    method: Option<(BlurMethod, Box<dyn Method>)>,
    probe: BestProbe,
    overrides: Overrides,
    fallback: Complaint,
}

impl Controller {
    pub fn update(&mut self, camera: &Gd<Camera3D>, settings: &Settings, delta: f32) -> Option<Outcome> {
        let view = view_of(camera)?;
        if self.read_autofocus() && settings.focus.is_automatic() {
            self.focus.snap();
        }
        let goal = settings.focus.goal(&view, self.autofocus.depth());
        let settled = self.focus.step(goal, &view, settings.focus.smoothing, delta);
        let optics = self.optics(view, goal, settings);
        Some(Outcome { optics, goal: goal.point, settled, blurs_labels: self.draw(camera, settings, optics) })
    }

    /// With the camera and settings as they are this instant.
    pub fn optics_now(&self, camera: &Camera3D, settings: &Settings) -> Option<Optics> {
        let view = camera.is_inside_tree().then(|| view_of(camera)).flatten()?;
        Some(self.optics(view, settings.focus.goal(&view, self.autofocus.depth()), settings))
    }

    fn optics(&self, view: View, goal: Goal, Settings { focus, look, .. }: &Settings) -> Optics {
        let point = self.focus.point_after(goal, &view, focus.smoothing, 0.0);
        Optics::new(look, view, point, &focus.targets, focus.keeps_targets_sharp)
    }

    /// The next three readings forget the past, since two may be under way from before a cut.
    pub fn snap(&mut self) {
        self.fresh_readings = 3;
        self.focus.snap();
    }

    /// True if there is a new depth that owes nothing to the past, so that focus should jump to it.
    fn read_autofocus(&mut self) -> bool {
        let Some(depths) = self.probe.existing().and_then(|probe| probe.take()) else { return false };
        let is_fresh = self.fresh_readings > 0 || self.autofocus.depth().is_none();
        self.fresh_readings = self.fresh_readings.saturating_sub(1);
        let mut autofocus = if is_fresh { Autofocus::default() } else { self.autofocus };
        autofocus.observe(depths);
        if autofocus.depth().is_some() {
            self.autofocus = autofocus;
        }
        is_fresh && autofocus.depth().is_some()
    }

    /// True if the camera blurs labels and sprites, which then need depth.
    fn draw(&mut self, camera: &Gd<Camera3D>, settings: &Settings, optics: Optics) -> bool {
        // In the editor, any camera may be previewed.
        let draws =
            settings.enabled && renderer() != Renderer::Headless && (in_editor() || camera.is_current());
        let Some(stage) = draws.then(|| Stage::of(camera)).flatten() else {
            self.release(camera);
            return false;
        };
        if !in_editor() && self.fallback.is_new(warnings::falls_back(settings.method)) {
            godot_warn!("Diorama: {}: {}", camera.get_path(), warnings::FALLBACK);
        }
        let chosen = methods::resolve(settings.method);
        if self.method.as_ref().is_none_or(|(held, _)| *held != chosen) {
            self.method = methods::make(chosen).map(|method| (chosen, method));
        }
        let shot = Shot {
            optics,
            bokeh: settings.look.bokeh,
            quality: settings.quality,
            blurs_transparents: settings.blurs_transparents,
            debug_view: settings.debug_view,
            slice_count: settings.slice_count,
            first_cut: settings.first_cut,
        };
        let claims = self.method.as_mut().map(|(_, method)| method.draw(&stage, &shot)).unwrap_or_default();
        if !(settings.focus.is_automatic() && chosen.follows_focus()) {
            self.probe = BestProbe::default();
        } else if let Some(probe) = self.probe.get() {
            probe.ask(&stage, &optics.view, settings.focus.screen_position);
        }
        self.overrides.apply(&stage, claims, self.probe.existing().and_then(|probe| probe.effect()));
        claims.mark == Some(mark::BLURS_LABELS)
    }

    /// Leaves the camera as a plain one.
    pub fn release(&mut self, camera: &Camera3D) {
        self.overrides.restore(camera);
        (self.method, self.probe, self.autofocus) = Default::default();
    }
}
