//! The `LAYERS` method: each slice of depth is drawn at half the size of the one before, and becomes
//! its backdrop.

mod slice_environment;

use diorama_core::blur::slices::{Slice, slices};
use glam::Vec2;
use godot::classes::rendering_server::ViewportUpdateMode;
use godot::prelude::*;

use self::slice_environment::SliceEnvironment;
use super::method::{Method, Shot};
use crate::blur::overrides::Claims;
use crate::blur::raster::frustum::Frustum;
use crate::blur::raster::fullscreen::Fullscreen;
use crate::blur::raster::mark::Mark;
use crate::blur::raster::side_view::SideView;
use crate::blur::raster::tonemap::Tonemap;
use crate::blur::stage::Stage;
use crate::runtime::server::{Renderer, Sent, renderer, server};

/// A slice past the first, and the wall that shows it to the slice before.
struct FarSlice {
    backdrop: Fullscreen,
    /// See `shaders/layers/overlap.gdshader`.
    overlap: [Fullscreen; 2],
    side: SideView,
    frustum: Sent<(Frustum, Slice)>,
    settings: Sent<SliceSettings>,
}

/// The cut, the tonemap, the environment and attributes, transparency, and the shadow atlas's size.
type SliceSettings = (Option<f32>, Tonemap, [Rid; 2], bool, i32);

#[derive(Default)]
pub struct Layers {
    far_slices: Vec<FarSlice>,
    environment: SliceEnvironment,
    mark: Mark,
}

impl Method for Layers {
    fn draw(&mut self, stage: &Stage, shot: &Shot) -> Claims {
        let (frustum, far) = (Frustum::of(stage.camera), stage.camera.get_far());
        let slices = slices(frustum.near, far, shot.first_cut, shot.slice_count);
        self.far_slices.resize_with(slices.len() - 1, FarSlice::new);

        let tonemap =
            if renderer() == Renderer::Compatibility { Tonemap::of_materials(stage) } else { Tonemap::NONE };
        let environment = self.environment.follow(stage, &tonemap);
        let transparent = stage.viewport.has_transparent_background();
        let backdrop_shader =
            ("layers/backdrop.gdshader", if transparent { &["BLURS_ALPHA"][..] } else { &[] });
        let scenario = stage.world.get_scenario();
        let atlas_size = stage.viewport.get_positional_shadow_atlas_size();
        let (mut nearer_viewport, mut nearer_mark, mut size) =
            (stage.viewport.get_viewport_rid(), &self.mark, stage.drawn_size());
        for (far_slice, [nearer, slice]) in self.far_slices.iter_mut().zip(slices.array_windows()) {
            size = ((size + Vector2i::ONE) / 2).coord_max(Vector2i::splat(2));
            far_slice.side.follow(stage, &shot.optics.view, nearer_viewport, size);
            far_slice.backdrop.show(scenario, backdrop_shader, nearer_mark.bits());
            far_slice.overlap[0].show(scenario, ("layers/overlap.gdshader", &["FINDS"]), nearer_mark.bits());
            far_slice.overlap[1].show(scenario, ("layers/overlap.gdshader", &[]), nearer_mark.bits());
            // Out of the far slice's own sight, since a view must not bind the picture that it is drawing.
            let (view, extent) = (&shot.optics.view, slice.near / 10.0);
            let place =
                view.transform.transform_point3(view.unproject(Vec2::splat(0.5), nearer.near + extent));
            far_slice.backdrop.confine(place, extent);
            let (viewport, camera) = (*far_slice.side.viewport, *far_slice.side.camera);
            if far_slice.frustum.update((frustum, *slice)).is_some() {
                frustum.send(camera, slice.near, slice.far);
            }
            if far_slice
                .settings
                .update((nearer.cut, tonemap, environment, transparent, atlas_size))
                .is_some()
            {
                far_slice.backdrop.set("cut", nearer.cut.unwrap_or(far));
                far_slice.overlap[0].set("cut", nearer.cut.unwrap_or(far) * 0.999);
                far_slice.overlap[1].set("cut", slice.near);
                tonemap.send(&far_slice.backdrop);
                let mut server = server();
                server.camera_set_environment(camera, environment[0]);
                server.camera_set_camera_attributes(camera, environment[1]);
                server.viewport_set_transparent_background(viewport, transparent);
                server.viewport_set_positional_shadow_atlas_size(viewport, atlas_size / 2);
            }
            (nearer_viewport, nearer_mark) = (viewport, &far_slice.side.mark);
        }
        Claims {
            mark: Some(self.mark.bits()),
            clip: Some([slices[0].near, slices[0].far]),
            ..Claims::default()
        }
    }
}

impl FarSlice {
    fn new() -> Self {
        let (side, backdrop) = (SideView::default(), Fullscreen::new(-128, 0));
        let mut server = server();
        // Linear light, unclipped, for the camera's own view to tonemap once.
        server.viewport_set_use_hdr_2d(*side.viewport, true);
        server.viewport_set_update_mode(*side.viewport, ViewportUpdateMode::WHEN_PARENT_VISIBLE);
        for (quadrant, lights) in [(0, 4), (1, 4), (2, 16), (3, 64)] {
            server.viewport_set_positional_shadow_atlas_quadrant_subdivision(
                *side.viewport,
                quadrant,
                lights,
            );
        }
        backdrop.set("next_slice", side.texture());
        Self {
            backdrop,
            overlap: [Fullscreen::new(-128, 2), Fullscreen::new(-128, 1)],
            side,
            frustum: Sent::default(),
            settings: Sent::default(),
        }
    }
}
