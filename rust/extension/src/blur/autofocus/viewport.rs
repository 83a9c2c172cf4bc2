//! Reads depth without the compositor: a small view draws it as colour. Reading that back stalls, so it is
//! done a frame late, and seldom.

use diorama_core::blur::autofocus::grid::{Aim, Reading, SIDE};
use glam::Vec2;
use godot::classes::image::Format;
use godot::classes::rendering_server::ViewportUpdateMode;
use godot::classes::{Engine, Environment};
use godot::prelude::*;

use super::probe::Probe;
use crate::blur::raster::fullscreen::Fullscreen;
use crate::blur::raster::side_view::SideView;
use crate::blur::stage::Stage;
use crate::runtime::convert::vector3;
use crate::runtime::server::{CompositorRid, OwnedRid, Renderer, in_editor, renderer, server};

/// The least seconds between readings, and between urgent ones. Each is just under a number of frames at 60 Hz.
const INTERVALS: [f64; 2] = [0.095, 0.03];
/// Each sample is a block of 2x2 pixels.
const PIXELS: usize = SIDE * 2;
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
    _blanks: (OwnedRid, CompositorRid),
    /// When it last asked: by the aim's clock, and in frames drawn.
    asked: Option<(f64, i64)>,
    unread: Option<Aim>,
}

impl Default for ViewportProbe {
    fn default() -> Self {
        let (side, encoder, environment) =
            (SideView::default(), Fullscreen::new(127, 0), Environment::new_gd());
        server().camera_set_environment(*side.camera, environment.get_rid());
        server().viewport_set_positional_shadow_atlas_size(*side.viewport, 0);
        let blanks =
            (OwnedRid(server().camera_attributes_create()), CompositorRid(server().compositor_create()));
        server().camera_set_camera_attributes(*side.camera, *blanks.0);
        server().camera_set_compositor(*side.camera, blanks.1.0);
        // The other renderers would encode the colours, and Mobile keep too few bits of them.
        server().viewport_set_use_hdr_2d(*side.viewport, renderer() != Renderer::Compatibility);
        encoder.set("log_depths", LOG_DEPTHS);
        Self { encoder, side, _environment: environment, _blanks: blanks, asked: None, unread: None }
    }
}

impl Probe for ViewportProbe {
    fn ask(&mut self, stage: &Stage, aim: &Aim) {
        let (view, at, frames) = (&aim.view, aim.center, i64::from(Engine::singleton().get_frames_drawn()));
        // Asking makes the editor draw a frame, so there it waits until something else has too.
        let is_due = |(time, frame): (f64, i64)| {
            aim.time - time >= INTERVALS[usize::from(aim.is_urgent)]
                && (!in_editor() || aim.is_whole || frames > frame + 1)
        };
        // One that was never drawn is asked again, since its aim has gone stale.
        if !(self.asked.is_none_or(is_due) || self.unread.is_some()) {
            return;
        }
        (self.asked, self.unread) = (Some((aim.time, frames)), Some(*aim));
        self.side.follow(stage, view, stage.viewport.get_viewport_rid(), Vector2i::splat(PIXELS as i32));
        self.encoder.show(
            stage.world.get_scenario(),
            ("autofocus/depth_grid.gdshader", &[]),
            self.side.mark.bits(),
        );

        let (near, far) = (view.near, stage.camera.get_far());
        let center = view.unproject(at, near);
        let size = center.distance(view.unproject(at + Vec2::Y * aim.spacing * SIDE as f32, near));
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

    fn take(&mut self) -> Option<Reading> {
        let is_drawn = |_: &mut Aim| {
            server().viewport_get_update_mode(*self.side.viewport) == ViewportUpdateMode::DISABLED
        };
        let aim = self.unread.take_if(is_drawn)?;
        let mut image = server().texture_2d_get(self.side.texture())?;
        image.convert(Format::RGBA8);
        let bytes = image.get_data();
        let mut farthest = [0_u32; SIDE * SIDE];
        for (pixels, y) in bytes.as_slice().as_chunks::<4>().0.chunks_exact(PIXELS).zip(0..PIXELS) {
            for (x, [red, green, blue, _]) in pixels.iter().enumerate() {
                let code = u32::from(red / 4) << 12 | u32::from(green / 4) << 6 | u32::from(blue / 4);
                let block = &mut farthest[y / 2 * SIDE + x / 2];
                // The sky wraps round to be the farthest.
                *block = code.wrapping_sub(1).max(*block);
            }
        }
        let depth = |step: u32| ((step as f32 + 0.5) / CODES * LOG_DEPTHS.y + LOG_DEPTHS.x).exp2();
        Some(Reading { aim, depths: farthest.into_iter().map(depth).collect() })
    }
}
