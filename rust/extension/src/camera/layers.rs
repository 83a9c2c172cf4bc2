//! The `LAYERS` method: each slice of depth is drawn at half the size of the one before, and becomes
//! its backdrop.

use diorama_core::camera::slices::{Slice, slices};
use glam::Vec2;
use godot::classes::Camera3D;
use godot::classes::camera_3d::{KeepAspect, ProjectionType};
use godot::classes::rendering_server::ViewportUpdateMode;
use godot::prelude::*;

use super::fullscreen::Fullscreen;
use super::mark::Mark;
use super::render_path::{Shot, Stage};
use super::side_view::SideView;
use super::slice_look::SliceLook;
use super::tonemap::Tonemap;
use crate::runtime::server::{Renderer, Sent, in_editor, renderer, server};

/// A slice past the first, and the wall that shows it to the slice before.
struct FarSlice {
    backdrop: Fullscreen,
    /// See `shaders/spatial/overlap.gdshader`.
    overlap: [Fullscreen; 2],
    side: SideView,
    lens: Sent<(Lens, Slice)>,
    settings: Sent<SliceSettings>,
}

/// The cut, the tonemap, the environment and attributes, transparency, and the shadow atlas's size.
type SliceSettings = (Option<f32>, Tonemap, [Rid; 2], bool, i32);

#[derive(Default)]
pub struct Layers {
    far_slices: Vec<FarSlice>,
    look: SliceLook,
    mark: Mark,
    lens: Sent<(Lens, Slice, f32)>,
}

#[derive(Clone, Copy, PartialEq)]
struct Lens {
    projection: ProjectionType,
    keeps_width: bool,
    fov: f32,
    size: f32,
    offset: Vector2,
    near: f32,
}

impl Lens {
    fn of(camera: &Camera3D) -> Self {
        Self {
            projection: camera.get_projection(),
            keeps_width: camera.get_keep_aspect_mode() == KeepAspect::WIDTH,
            fov: camera.get_fov(),
            size: camera.get_size(),
            offset: camera.get_frustum_offset(),
            near: camera.get_near(),
        }
    }

    fn send(&self, camera: Rid, near: f32, far: f32) {
        let mut server = server();
        server.camera_set_use_vertical_aspect(camera, self.keeps_width);
        // A frustum's size and offset are measured on its near plane.
        let growth = near / self.near;
        match self.projection {
            ProjectionType::ORTHOGONAL => server.camera_set_orthogonal(camera, self.size, near, far),
            ProjectionType::FRUSTUM => {
                server.camera_set_frustum(camera, self.size * growth, self.offset * growth, near, far)
            }
            _ => server.camera_set_perspective(camera, self.fov, near, far),
        }
    }
}

impl Layers {
    pub fn restore_projection(camera: &Camera3D) {
        Lens::of(camera).send(camera.get_camera_rid(), camera.get_near(), camera.get_far());
    }

    /// Returns the mark that the camera must have.
    pub fn draw(&mut self, stage: &Stage, shot: &Shot) -> u32 {
        let (lens, far) = (Lens::of(stage.camera), stage.camera.get_far());
        let slices = slices(lens.near, far, shot.first_cut, shot.slice_count);
        // Setting any of the node's own lens properties, even to what it was, wipes ours.
        if self.lens.update((lens, slices[0], far)).is_some() || !in_editor() {
            lens.send(stage.camera.get_camera_rid(), slices[0].near, slices[0].far);
        }
        self.far_slices.resize_with(slices.len() - 1, FarSlice::new);

        let tonemap =
            if renderer() == Renderer::Compatibility { Tonemap::of_materials(stage) } else { Tonemap::NONE };
        let look = self.look.follow(stage, &tonemap);
        let transparent = stage.viewport.has_transparent_background();
        let backdrop_shader =
            ("spatial/backdrop.gdshader", if transparent { &["BLURS_ALPHA"][..] } else { &[] });
        let scenario = stage.world.get_scenario();
        let atlas_size = stage.viewport.get_positional_shadow_atlas_size();
        let (mut nearer_viewport, mut nearer_mark, mut size) =
            (stage.viewport.get_viewport_rid(), &self.mark, stage.drawn_size());
        for (far_slice, [nearer, slice]) in self.far_slices.iter_mut().zip(slices.array_windows()) {
            size = ((size + Vector2i::ONE) / 2).coord_max(Vector2i::splat(2));
            far_slice.side.follow(stage, &shot.optics.view, nearer_viewport, size);
            far_slice.backdrop.show(scenario, backdrop_shader, nearer_mark);
            far_slice.overlap[0].show(scenario, ("spatial/overlap.gdshader", &["FINDS"]), nearer_mark);
            far_slice.overlap[1].show(scenario, ("spatial/overlap.gdshader", &[]), nearer_mark);
            // Out of the far slice's own sight, since a view must not bind the picture that it is drawing.
            let (view, extent) = (&shot.optics.view, slice.near / 10.0);
            let place =
                view.transform.transform_point3(view.unproject(Vec2::splat(0.5), nearer.near + extent));
            far_slice.backdrop.confine(place, extent);
            let (viewport, camera) = (*far_slice.side.viewport, *far_slice.side.camera);
            if far_slice.lens.update((lens, *slice)).is_some() {
                lens.send(camera, slice.near, slice.far);
            }
            if far_slice.settings.update((nearer.cut, tonemap, look, transparent, atlas_size)).is_some() {
                far_slice.backdrop.set("cut", nearer.cut.unwrap_or(far));
                far_slice.overlap[0].set("cut", nearer.cut.unwrap_or(far) * 0.999);
                far_slice.overlap[1].set("cut", slice.near);
                tonemap.send(&far_slice.backdrop);
                let mut server = server();
                server.camera_set_environment(camera, look[0]);
                server.camera_set_camera_attributes(camera, look[1]);
                server.viewport_set_transparent_background(viewport, transparent);
                server.viewport_set_positional_shadow_atlas_size(viewport, atlas_size / 2);
            }
            (nearer_viewport, nearer_mark) = (viewport, &far_slice.side.mark);
        }
        self.mark.bits()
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
            lens: Sent::default(),
            settings: Sent::default(),
        }
    }
}
