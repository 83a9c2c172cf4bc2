//! Finds out once whether the driver draws and blends half floats as the codes need. The engine has no way to ask.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use diorama_core::blur::DebugView;
use diorama_core::blur::field::{BlurField, Ramp};
use diorama_core::choice::Choice;
use glam::Vec4;
use godot::classes::image::Format;
use godot::classes::rendering_server::ViewportUpdateMode;
use godot::prelude::*;

use super::coder::Coder;
use super::hidden_view::HiddenView;
use super::paint::Paint;
use crate::blur::device::refusal::Refusal;
use crate::blur::raster::mark;
use crate::runtime::server::{OwnedRid, server};
use crate::runtime::services;

static IS_DONE: AtomicBool = AtomicBool::new(false);

/// An empty world with the largest blur everywhere, shown in the debug view that makes that white.
struct Trial {
    _coder: Coder,
    _paint: Paint,
    _scene: HiddenView,
    shown: HiddenView,
    _camera_and_scenario: [OwnedRid; 2],
}

/// Call in each frame. A refusal is reported in the second.
pub fn go_on() {
    if IS_DONE.load(Relaxed) {
        return;
    }
    services::with(|trial: &mut Option<Trial>| {
        let viewport = trial.get_or_insert_with(Trial::new).shown.viewport;
        if let Some(drawn) =
            trial.take_if(|_| server().viewport_get_update_mode(viewport) == ViewportUpdateMode::DISABLED)
        {
            IS_DONE.store(true, Relaxed);
            if !drawn.is_white() {
                Refusal("to blend half floats".into()).report();
            }
        }
    });
}

impl Trial {
    fn new() -> Self {
        let (mut server, mut coder, mut paint) = (server(), Coder::default(), Paint::default());
        let [camera, scenario] = [server.camera_create(), server.scenario_create()];
        let ramp = Ramp { range: 0.0, slope: 1.0, radius: 1.0, claims_sky: 1.0 };
        coder.show(scenario, BlurField { dividend: Vec4::W, divisor: Vec4::W, near: ramp, far: ramp }, false);
        server.camera_set_cull_mask(camera, mark::high_layers(coder.mark.bits()));

        let [mut scene, mut shown] = <[HiddenView; 2]>::default();
        server.viewport_set_scenario(scene.viewport, scenario);
        server.viewport_attach_camera(scene.viewport, camera);
        server.viewport_set_positional_shadow_atlas_size(scene.viewport, 0);
        server.viewport_set_use_hdr_2d(shown.viewport, false);
        server.viewport_attach_canvas(shown.viewport, *paint.canvas);
        for view in [&mut scene, &mut shown] {
            view.resize(Vector2i::splat(4));
            view.draw_last_before(Rid::Invalid);
            server.viewport_set_update_mode(view.viewport, ViewportUpdateMode::ONCE);
        }
        paint.use_shader(("canvas/composite.gdshader", &[]));
        paint.cover([(0, Rect2::from_components(0.0, 0.0, 4.0, 4.0))]);
        paint.set(&"scene".into(), &scene.texture().to_variant());
        paint.set(&"largest".into(), &Vector3::ONE.to_variant());
        paint.set(&"debug_view".into(), &DebugView::BlurSize.number().to_variant());
        Self {
            _coder: coder,
            _paint: paint,
            _scene: scene,
            shown,
            _camera_and_scenario: [camera, scenario].map(OwnedRid),
        }
    }

    fn is_white(&self) -> bool {
        server().texture_2d_get(self.shown.texture()).is_some_and(|mut image| {
            image.convert(Format::RGBA8);
            image.get_data().as_slice().iter().all(|level| *level > 250)
        })
    }
}
