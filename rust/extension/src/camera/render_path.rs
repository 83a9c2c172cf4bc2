//! Holds whatever the camera's method needs in the RenderingServer, and nothing more.

use diorama_core::camera::autofocus::Autofocus;
use diorama_core::camera::bokeh::Bokeh;
use diorama_core::camera::{BlurMethod, BlurQuality, DebugView};
use glam::Vec2;
use godot::classes::{Camera3D, SubViewport, Viewport, Window, World3D};
use godot::prelude::*;

use super::compositor::{self, Compositor};
use super::depth_viewport::DepthViewport;
use super::layers::Layers;
use super::mark;
use super::quad::Quad;
use super::settings::Optics;
use crate::runtime::complaint::Complaint;
use crate::runtime::server::{Renderer, Sent, in_editor, renderer, server};

pub const FALLBACK_WARNING: &str =
    "The Compatibility renderer has no compositor, so the Quad method is used. Set blur_method to Auto.";

/// Everything that one frame is drawn from.
#[derive(Clone, Copy, PartialEq)]
pub struct Shot {
    pub optics: Optics,
    pub enabled: bool,
    pub method: BlurMethod,
    pub quality: BlurQuality,
    pub blurs_transparents: bool,
    pub bokeh: Bokeh,
    pub debug_view: DebugView,
    pub autofocus_at: Option<Vec2>,
    pub slice_count: usize,
    pub first_cut: f32,
}

/// Where a camera draws.
pub struct Stage<'a> {
    pub camera: &'a Gd<Camera3D>,
    pub viewport: Gd<Viewport>,
    pub world: Gd<World3D>,
}

impl Stage<'_> {
    /// In pixels, which the visible rectangle is not when the window stretches its content.
    pub fn drawn_size(&self) -> Vector2i {
        let size = match self.viewport.clone().try_cast::<SubViewport>() {
            Ok(viewport) if !in_editor() => viewport.get_size().to_vector2(),
            Ok(viewport) => viewport.get_visible_rect().size,
            Err(viewport) => {
                let window = viewport.cast::<Window>();
                window.get_visible_rect().size * window.get_stretch_transform().scale()
            }
        };
        (size * self.viewport.get_scaling_3d_scale()).round().to_vector2i()
    }
}

pub fn falls_back(method: BlurMethod) -> bool {
    method == BlurMethod::Compositor && renderer() == Renderer::Compatibility
}

pub fn resolve(method: BlurMethod) -> BlurMethod {
    match method {
        BlurMethod::Auto | BlurMethod::Compositor if !compositor::is_available() => BlurMethod::Quad,
        BlurMethod::Auto => BlurMethod::Compositor,
        chosen => chosen,
    }
}

#[derive(Default)]
pub struct RenderPath {
    /// Blurs, reads depth for autofocus, or both.
    compositor: Option<Compositor>,
    quad: Option<Quad>,
    layers: Option<Layers>,
    depth_viewport: Option<DepthViewport>,
    autofocus: Autofocus,
    fresh_readings: u8,
    cull_mask: Sent<Option<u32>>,
    fallback: Complaint,
}

impl RenderPath {
    pub fn autofocus_depth(&self) -> Option<f32> {
        self.autofocus.depth()
    }

    /// Has the next readings forget the past. Three, since two may be under way from before a cut.
    pub fn look_afresh(&mut self) {
        self.fresh_readings = 3;
    }

    /// True if there is a new depth that owes nothing to the past, so that focus should jump to it.
    pub fn read_autofocus(&mut self) -> bool {
        let from_compositor = self.compositor.as_ref().and_then(Compositor::take_depths);
        let Some(depths) = from_compositor.or_else(|| self.depth_viewport.as_mut()?.take_depths()) else {
            return false;
        };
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
    pub fn draw(&mut self, camera: &Gd<Camera3D>, shot: &Shot) -> bool {
        // In the editor, any camera may be previewed.
        let draws = shot.enabled && renderer() != Renderer::Headless && (in_editor() || camera.is_current());
        let Some((viewport, world)) =
            draws.then(|| camera.get_viewport().zip(camera.get_world_3d())).flatten()
        else {
            self.release(camera);
            return false;
        };
        if !in_editor() && self.fallback.is_new(falls_back(shot.method)) {
            godot_warn!("Diorama: {}: {FALLBACK_WARNING}", camera.get_path());
        }
        let stage = Stage { camera, viewport, world };
        let method = resolve(shot.method);
        let autofocus_at = shot.autofocus_at.filter(|_| method != BlurMethod::Layers);
        let has_compositor = compositor::is_available();

        if has_compositor && (method == BlurMethod::Compositor || autofocus_at.is_some()) {
            self.compositor.get_or_insert_with(Compositor::new).draw(
                &stage,
                shot,
                method == BlurMethod::Compositor,
            );
        } else if let Some(compositor) = self.compositor.take() {
            compositor.detach(camera);
        }
        match autofocus_at.filter(|_| !has_compositor) {
            Some(at) => {
                self.depth_viewport.get_or_insert_with(DepthViewport::new).draw(&stage, &shot.optics.view, at)
            }
            None => self.depth_viewport = None,
        }
        let quad_mark = keep(&mut self.quad, method == BlurMethod::Quad && Quad::fits(&stage))
            .map(|quad| quad.draw(&stage, shot));
        if method != BlurMethod::Layers && self.layers.is_some() {
            Layers::restore_projection(camera);
        }
        let layers_mark =
            keep(&mut self.layers, method == BlurMethod::Layers).map(|layers| layers.draw(&stage, shot));

        let blurs_labels = method == BlurMethod::Compositor && shot.blurs_transparents;
        let mask = quad_mark
            .or(layers_mark)
            .or(blurs_labels.then_some(mark::BLURS_LABELS))
            .map(|bits| mark::cull_mask(camera, bits));
        // Setting the node's own mask, even to what it was, wipes ours.
        if self.cull_mask.update(mask).is_some() || !in_editor() {
            server().camera_set_cull_mask(
                camera.get_camera_rid(),
                mask.unwrap_or_else(|| camera.get_cull_mask()),
            );
        }
        blurs_labels
    }

    /// Leaves the camera as a plain one.
    pub fn release(&mut self, camera: &Gd<Camera3D>) {
        if let Some(compositor) = self.compositor.take() {
            compositor.detach(camera);
        }
        if self.layers.take().is_some() {
            Layers::restore_projection(camera);
        }
        (self.quad, self.depth_viewport, self.autofocus) = Default::default();
        if self.cull_mask.update(None).is_some() {
            server().camera_set_cull_mask(camera.get_camera_rid(), camera.get_cull_mask());
        }
    }
}

fn keep<T: Default>(part: &mut Option<T>, wanted: bool) -> Option<&mut T> {
    *part = wanted.then(|| part.take().unwrap_or_default());
    part.as_mut()
}
