//! Shows the composite in the user's viewport, in place of its 3D and under its 2D.

use godot::classes::Viewport;
use godot::prelude::*;

use super::paint::Paint;
use crate::runtime::server::{Sent, server};

/// Canvas units. The rectangle must cover the viewport however its content is stretched or moved.
const REACH: f32 = 65536.0;

pub struct Presenter {
    pub paint: Paint,
    viewport: InstanceId,
    background: Sent<Option<i32>>,
}

impl Presenter {
    pub fn new(viewport: &Gd<Viewport>) -> Self {
        let paint = Paint::default();
        paint.cover([(0, Rect2::from_components(-REACH, -REACH, 2.0 * REACH, 2.0 * REACH))]);
        server().viewport_attach_canvas(viewport.get_viewport_rid(), *paint.canvas);
        Self { paint, viewport: viewport.instance_id(), background: Sent::default() }
    }

    pub fn is_in(&self, viewport: &Gd<Viewport>) -> bool {
        self.viewport == viewport.instance_id()
    }

    /// It covers the layers up to `background`, which are in the picture already.
    pub fn show(&mut self, viewport: Rid, background: Option<i32>) {
        // Setting the node's own property, even to what it was, would undo this.
        server().viewport_set_disable_3d(viewport, true);
        if self.background.update(background).is_some() {
            let layer = background.map_or(i32::MIN + 1, |highest| highest.saturating_add(1));
            server().viewport_set_canvas_stacking(viewport, *self.paint.canvas, layer, 0);
        }
    }
}

impl Drop for Presenter {
    fn drop(&mut self) {
        if let Ok(viewport) = Gd::<Viewport>::try_from_instance_id(self.viewport) {
            server().viewport_set_disable_3d(viewport.get_viewport_rid(), viewport.is_3d_disabled());
        }
    }
}
