//! A camera's projection, to be sent to the server with other near and far planes.

use godot::classes::Camera3D;
use godot::classes::camera_3d::{KeepAspect, ProjectionType};
use godot::prelude::*;

use crate::runtime::server::server;

#[derive(Clone, Copy, PartialEq)]
pub struct Frustum {
    projection: ProjectionType,
    keeps_width: bool,
    fov: f32,
    size: f32,
    offset: Vector2,
    pub near: f32,
}

impl Frustum {
    pub fn of(camera: &Camera3D) -> Self {
        Self {
            projection: camera.get_projection(),
            keeps_width: camera.get_keep_aspect_mode() == KeepAspect::WIDTH,
            fov: camera.get_fov(),
            size: camera.get_size(),
            offset: camera.get_frustum_offset(),
            near: camera.get_near(),
        }
    }

    pub fn send(&self, camera: Rid, near: f32, far: f32) {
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
