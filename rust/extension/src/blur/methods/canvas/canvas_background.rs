//! An Environment can have the lowest canvas layers drawn behind the 3D things. The hidden view draws them too.

use godot::classes::CanvasLayer;
use godot::classes::environment::BgMode;
use godot::prelude::*;

use crate::blur::stage::Stage;
use crate::runtime::scene_index;
use crate::runtime::server::server;

#[derive(Default)]
pub struct CanvasBackground {
    attached: Vec<(Rid, InstanceId)>,
}

/// A canvas, what owns it, its layer, its place among equals, and its transform.
type Listed = (Rid, InstanceId, i32, i32, Transform2D);

impl CanvasBackground {
    /// Returns the highest layer that is background, if any is.
    pub fn follow(&mut self, stage: &Stage, view: Rid) -> Option<i32> {
        // The server goes by the world's, whatever the camera has.
        let environment = stage.world.get_environment().filter(|it| it.get_background() == BgMode::CANVAS);
        let highest = environment.map(|environment| environment.get_canvas_max_layer());
        let mut listed = highest.map(|_| canvases(stage)).unwrap_or_default();
        let mut server = server();
        // The composite is the first of the next layer, and must not tie with another.
        for (canvas, _, layer, ..) in
            listed.iter().filter(|(_, _, layer, order, _)| layer.checked_sub(1) == highest && *order == 0)
        {
            server.viewport_set_canvas_stacking(stage.viewport.get_viewport_rid(), *canvas, *layer, 1);
        }
        listed.retain(|(_, _, layer, ..)| Some(*layer) <= highest);

        let now: Vec<_> = listed.iter().map(|(canvas, owner, ..)| (*canvas, *owner)).collect();
        let before = std::mem::replace(&mut self.attached, now);
        for (canvas, _) in before.iter().filter(|old| !self.attached.contains(old) && old.1.lookup_validity())
        {
            server.viewport_remove_canvas(view, *canvas);
        }
        for (canvas, owner, layer, order, transform) in listed {
            if !before.contains(&(canvas, owner)) {
                server.viewport_attach_canvas(view, canvas);
            }
            server.viewport_set_canvas_stacking(view, canvas, layer, order);
            let whole = stage.viewport.get_stretch_transform()
                * stage.viewport.get_global_canvas_transform()
                * transform;
            server.viewport_set_canvas_transform(view, canvas, whole);
        }
        highest
    }
}

fn canvases(stage: &Stage) -> Vec<Listed> {
    let viewport = &stage.viewport;
    let own = viewport
        .find_world_2d()
        .map(|world| (world.get_canvas(), world.instance_id(), 0, 0, viewport.get_canvas_transform()));
    let layers = scene_index::nodes::<CanvasLayer>()
        .into_iter()
        .filter(|layer| layer.get_viewport().as_ref() == Some(viewport));
    // The server itself makes one follow the viewport's canvas.
    let listed = |layer: Gd<CanvasLayer>| {
        (layer.get_canvas(), layer.instance_id(), layer.get_layer(), layer.get_index(), layer.get_transform())
    };
    own.into_iter().chain(layers.map(listed)).collect()
}
