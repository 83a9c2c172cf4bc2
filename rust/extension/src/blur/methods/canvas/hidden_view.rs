//! A viewport of half floats that is never in the tree, and is drawn whenever the user's is, just before it.

use godot::classes::SubViewport;
use godot::classes::rendering_server::ViewportUpdateMode;
use godot::prelude::*;

use crate::runtime::faults;
use crate::runtime::server::{Sent, server};

pub struct HiddenView {
    /// Only a node can set the threshold for levels of detail.
    pub node: Gd<SubViewport>,
    pub viewport: Rid,
    size: Sent<Vector2i>,
}

impl Default for HiddenView {
    fn default() -> Self {
        let mut server = server();
        let node = SubViewport::new_alloc();
        let viewport = node.get_viewport_rid();
        server.viewport_set_use_hdr_2d(viewport, !faults::is_forced("half floats"));
        server.viewport_set_update_mode(viewport, ViewportUpdateMode::WHEN_PARENT_VISIBLE);
        Self { node, viewport, size: Sent::default() }
    }
}

impl HiddenView {
    /// A parent's children are drawn in the order in which they were last made active.
    pub fn draw_last_before(&self, parent: Rid) {
        let mut server = server();
        server.viewport_set_parent_viewport(self.viewport, parent);
        server.viewport_set_active(self.viewport, false);
        server.viewport_set_active(self.viewport, true);
    }

    pub fn resize(&mut self, size: Vector2i) {
        if self.size.update(size).is_some() {
            server().viewport_set_size(self.viewport, size.x, size.y);
        }
    }

    pub fn texture(&self) -> Rid {
        server().viewport_get_texture(self.viewport)
    }
}

impl Drop for HiddenView {
    fn drop(&mut self) {
        self.node.clone().free();
    }
}
