//! FadingFoliage and FoliageFadeZone.

mod batch;
mod batches;
mod driver;
mod faded_material;
mod library;
mod material_swap;
mod mesh_swap;
mod moved;
mod node;
mod shader_cache;
mod shape;
mod state;
mod uniforms;
mod zone;

use godot::classes::{MeshInstance3D, MultiMeshInstance3D};
use godot::prelude::*;
pub use node::FadingFoliage;
#[cfg(feature = "editor")]
pub use zone::FoliageFadeZone;

use crate::runtime::frame::{self, Feature, Frame};
use crate::runtime::{monitors, scene_index};

pub fn subscribe() {
    frame::subscribe(Feature { update: update_all, shut_down: || {} });
    scene_index::listen(notice_moved);
}

fn update_all(frame: &Frame) {
    let nodes = monitors::FOLIAGE.time(|| {
        for (foliage, children) in moved::take_all() {
            if let Ok(mut foliage) = Gd::<FadingFoliage>::try_from_instance_id(foliage) {
                foliage.bind_mut().driver.batches.notice(children);
            }
        }
        scene_index::nodes::<FadingFoliage>()
    });
    let zones = if nodes.is_empty() { vec![] } else { monitors::FOLIAGE.time(zone::all_active) };
    for mut node in nodes {
        let delta = frame.delta(node.upcast_ref());
        let inspector_changed = node.bind_mut().update(delta, &zones);
        if inspector_changed {
            node.notify_property_list_changed();
            node.update_configuration_warnings();
            node.update_gizmos();
        }
    }
}

fn notice_moved(node: &Gd<Node>, _has_entered: bool) {
    if scene_index::is::<MultiMeshInstance3D>(node) {
        mesh_swap::forget_sharing();
    } else if !scene_index::has_any::<FadingFoliage>() || !scene_index::is::<MeshInstance3D>(node) {
        return;
    }
    // Not just the nearest: the ones above it list the node too, and must hear when it goes.
    for mut foliage in scene_index::ancestors(node).filter(scene_index::is::<FadingFoliage>) {
        if moved::add(foliage.instance_id(), node.instance_id()) {
            foliage.call_deferred("_settle", &[]);
        }
    }
}
