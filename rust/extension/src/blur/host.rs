//! The camera that a node would act on.

use godot::classes::{Camera3D, Viewport};
use godot::prelude::*;

use crate::runtime::server::in_editor;
use crate::runtime::{scene_index, services};

/// The editor has no current camera, and can preview only one that has been selected.
#[derive(Default)]
struct LastSelected(Option<InstanceId>);

#[cfg(feature = "editor")]
pub fn note_selected(camera: &Gd<Camera3D>) {
    services::with(|LastSelected(selected)| *selected = Some(camera.instance_id()));
}

/// The node itself, or the nearest camera above it in its viewport.
pub fn own_camera(node: &Gd<Node>) -> Option<Gd<Camera3D>> {
    node.clone().try_cast().ok().or_else(|| {
        let mut above = scene_index::ancestors(node).take_while(|above| !scene_index::is::<Viewport>(above));
        above.find_map(|above| above.try_cast().ok())
    })
}

pub fn current_camera(node: &Node) -> Option<Gd<Camera3D>> {
    let viewport = node.get_viewport()?;
    if !in_editor() {
        return viewport.get_camera_3d();
    }
    let selected = services::with(|LastSelected(selected)| *selected);
    let cameras = scene_index::nodes::<Camera3D>()
        .into_iter()
        .filter(|it| it.get_viewport().as_ref() == Some(&viewport));
    cameras.min_by_key(|camera| (Some(camera.instance_id()) != selected, !camera.is_current()))
}

pub fn camera(node: &Gd<Node>) -> Option<Gd<Camera3D>> {
    node.is_inside_tree().then(|| own_camera(node).or_else(|| current_camera(node))).flatten()
}
