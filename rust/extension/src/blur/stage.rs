//! Where a camera draws.

use diorama_core::blur::View;
use godot::classes::{Camera3D, SubViewport, Viewport, World3D};
use godot::prelude::*;

use crate::runtime::convert::{affine, mat4};
use crate::runtime::server::in_editor;

pub struct Stage<'a> {
    pub camera: &'a Gd<Camera3D>,
    pub viewport: Gd<Viewport>,
    pub world: Gd<World3D>,
}

impl<'a> Stage<'a> {
    pub fn of(camera: &'a Gd<Camera3D>) -> Option<Self> {
        Some(Self { camera, viewport: camera.get_viewport()?, world: camera.get_world_3d()? })
    }

    /// In pixels, which the visible rectangle is not when the window stretches its content.
    pub fn size(&self) -> Vector2i {
        match self.viewport.clone().try_cast::<SubViewport>() {
            Ok(viewport) if !in_editor() => viewport.get_size(),
            Ok(viewport) => viewport.get_visible_rect().size.round().to_vector2i(),
            Err(window) => (window.get_visible_rect().size * window.get_stretch_transform().scale())
                .round()
                .to_vector2i(),
        }
    }

    /// The size that 3D is drawn at.
    pub fn drawn_size(&self) -> Vector2i {
        (self.size().to_vector2() * self.viewport.get_scaling_3d_scale()).round().to_vector2i()
    }
}

/// None if the camera's transform or projection is degenerate, as in a viewport of no size.
pub fn view_of(camera: &Camera3D) -> Option<View> {
    let (transform, projection) =
        (affine(camera.get_camera_transform()), mat4(camera.get_camera_projection()));
    let usable =
        transform.is_finite() && projection.is_finite() && transform.matrix3.determinant().abs() > 0.5;
    usable.then(|| View { transform, projection, near: camera.get_near().max(1e-4), size: camera.get_size() })
}
