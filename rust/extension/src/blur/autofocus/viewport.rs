//! Autofocus where there is no compositor, as on Compatibility: a view of a few pixels draws the depth round
//! the focus point as colour. Reading it stalls, so it is read a frame late, and seldom.

use std::time::{Duration, Instant};

use diorama_core::blur::View;
use diorama_core::blur::autofocus::{PATCH_SIDE, PATCH_SPACING};
use glam::Vec2;
use godot::classes::Environment;
use godot::classes::image::Format;
use godot::classes::rendering_server::ViewportUpdateMode;
use godot::prelude::*;

use super::probe::Probe;
use crate::blur::raster::fullscreen::Fullscreen;
use crate::blur::raster::side_view::SideView;
use crate::blur::stage::Stage;
use crate::runtime::convert::vector3;
use crate::runtime::server::{OwnedRid, Renderer, Sent, in_editor, renderer, server};

const INTERVAL: Duration = Duration::from_millis(100);
/// The base-2 logarithms of the nearest depth that is told apart, and of the range: 1 mm to 4,000 km.
const LOG_DEPTHS: Vector2 = Vector2::new(-10.0, 32.0);
/// Code 0 is the sky, and 18 bits hold the rest.
const CODES: f32 = 262_142.0;

pub struct ViewportProbe {
    encoder: Fullscreen,
    side: SideView,
    /// No tonemapping, fog or sky.
    _environment: Gd<Environment>,
    /// Keep the world's exposure, blur and effects away.
    _blanks: [OwnedRid; 2],
    asked: Option<Instant>,
    is_unread: bool,
    aim: Sent<(View, Vec2)>,
}

impl Default for ViewportProbe {
    fn default() -> Self {
        let (side, encoder, environment) =
            (SideView::default(), Fullscreen::new(127, 0), Environment::new_gd());
        server().camera_set_environment(*side.camera, environment.get_rid());
        server().viewport_set_positional_shadow_atlas_size(*side.viewport, 0);
        let blanks = [server().camera_attributes_create(), server().compositor_create()].map(OwnedRid);
        server().camera_set_camera_attributes(*side.camera, *blanks[0]);
        server().camera_set_compositor(*side.camera, *blanks[1]);
        // The other renderers would encode the colours, and Mobile keep too few bits of them.
        server().viewport_set_use_hdr_2d(*side.viewport, renderer() != Renderer::Compatibility);
        encoder.set("log_depths", LOG_DEPTHS);
        Self {
            encoder,
            side,
            _environment: environment,
            _blanks: blanks,
            asked: None,
            is_unread: false,
            aim: Sent::default(),
        }
    }
}

impl Probe for ViewportProbe {
    fn ask(&mut self, stage: &Stage, view: &View, at: Vec2) {
        // Asking makes the editor redraw, so there it waits for the camera to move.
        if self.asked.is_some_and(|asked| asked.elapsed() < INTERVAL)
            || (in_editor() && self.aim.update((*view, at)).is_none())
        {
            return;
        }
        (self.asked, self.is_unread) = (Some(Instant::now()), true);
        self.side.follow(stage, view, stage.viewport.get_viewport_rid(), Vector2i::splat(PATCH_SIDE as i32));
        self.encoder.show(
            stage.world.get_scenario(),
            ("autofocus/depth_grid.gdshader", &[]),
            &self.side.mark,
        );

        let (near, far) = (view.near, stage.camera.get_far());
        let center = view.unproject(at, near);
        let size = center.distance(view.unproject(at + Vec2::Y * PATCH_SPACING * PATCH_SIDE as f32, near));
        let mut server = server();
        if view.is_orthographic() {
            let mut shifted = stage.camera.get_camera_transform();
            shifted.origin += vector3(view.right() * center.x + view.up() * center.y);
            server.camera_set_transform(*self.side.camera, shifted);
            server.camera_set_orthogonal(*self.side.camera, size, near, far);
        } else {
            server.camera_set_frustum(*self.side.camera, size, Vector2::new(center.x, center.y), near, far);
        }
        server.viewport_set_update_mode(*self.side.viewport, ViewportUpdateMode::ONCE);
    }

    fn take(&mut self) -> Option<Vec<f32>> {
        let drawn = self.is_unread
            && server().viewport_get_update_mode(*self.side.viewport) == ViewportUpdateMode::DISABLED;
        let mut image = drawn.then(|| server().texture_2d_get(self.side.texture())).flatten()?;
        self.is_unread = false;
        image.convert(Format::RGB8);
        let bytes = image.get_data();
        let codes = bytes
            .as_slice()
            .chunks_exact(3)
            .map(|pixel| pixel.iter().fold(0_u32, |code, byte| code << 6 | u32::from(byte / 4)));
        Some(
            codes
                .filter(|code| *code > 0)
                .map(|code| ((code as f32 - 0.5) / CODES * LOG_DEPTHS.y + LOG_DEPTHS.x).exp2())
                .collect(),
        )
    }
}
