//! A viewport and camera that exist only in the server, and draw before the camera's own viewport.

use diorama_core::blur::View;
use godot::prelude::*;

use super::mark::{self, Mark};
use crate::blur::stage::Stage;
use crate::runtime::convert::vector3;
use crate::runtime::server::{OwnedRid, Sent, server};

pub struct SideView {
    pub viewport: OwnedRid,
    pub camera: OwnedRid,
    pub mark: Mark,
    placement: Sent<(Rid, Rid, Vector2i, u32)>,
    transform: Sent<glam::Affine3A>,
}

impl Default for SideView {
    fn default() -> Self {
        let mut server = server();
        let (viewport, camera) = (OwnedRid(server.viewport_create()), OwnedRid(server.camera_create()));
        server.viewport_attach_camera(*viewport, *camera);
        server.viewport_set_disable_2d(*viewport, true);
        server.viewport_set_active(*viewport, true);
        Self {
            viewport,
            camera,
            mark: Mark::default(),
            placement: Sent::default(),
            transform: Sent::default(),
        }
    }
}

impl SideView {
    /// Stands where the camera does, and draws before `parent`.
    pub fn follow(&mut self, stage: &Stage, view: &View, parent: Rid, size: Vector2i) {
        let placement =
            (stage.world.get_scenario(), parent, size, mark::cull_mask(stage.camera, self.mark.bits()));
        let mut server = server();
        if let Some(&(scenario, parent, size, cull_mask)) = self.placement.update(placement) {
            server.viewport_set_scenario(*self.viewport, scenario);
            server.viewport_set_parent_viewport(*self.viewport, parent);
            server.viewport_set_size(*self.viewport, size.x, size.y);
            server.camera_set_cull_mask(*self.camera, cull_mask);
            // Only a change of activity makes the server sort its viewports again.
            server.viewport_set_active(*self.viewport, false);
            server.viewport_set_active(*self.viewport, true);
        }
        if self.transform.update(view.transform).is_some() {
            let [x, y, z, origin] = [view.right(), view.up(), -view.forward(), view.position()].map(vector3);
            server.camera_set_transform(*self.camera, Transform3D::from_cols(x, y, z, origin));
        }
    }

    pub fn texture(&self) -> Rid {
        server().viewport_get_texture(*self.viewport)
    }
}
