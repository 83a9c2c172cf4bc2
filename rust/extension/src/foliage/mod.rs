//! FadingFoliage and FoliageFadeZone.

mod batch;
mod batches;
mod dressing;
mod driver;
mod faded_material;
mod library;
mod mesh_swap;
mod node;
mod parameters;
mod shader_cache;
mod shape;
mod state;
mod stock_shader;
mod uniforms;
mod watch;
mod zone;

use std::cell::RefCell;

use godot::classes::{MeshInstance3D, MultiMeshInstance3D};
use godot::prelude::*;
pub use node::FadingFoliage;
pub use zone::FoliageFadeZone;

use crate::frame::FOLIAGE;
use crate::monitors;

thread_local! {
    /// Nodes that entered or left the tree since the last frame, each with the foliage above it.
    static MOVED: RefCell<Vec<(InstanceId, InstanceId)>> = RefCell::default();
}

pub fn update_all(delta: impl Fn(&Node) -> f32) {
    if FOLIAGE.with(|foliage| foliage.is_empty()) {
        return;
    }
    let (nodes, zones) = monitors::FOLIAGE.time(|| {
        hand_over_moved();
        (FOLIAGE.with(|foliage| foliage.nodes()), zone::all_active())
    });
    for mut node in nodes {
        let delta = delta(node.upcast_ref());
        let inspector_changed = node.bind_mut().update(delta, &zones);
        if inspector_changed {
            node.notify_property_list_changed();
            node.update_configuration_warnings();
            node.update_gizmos();
        }
    }
}

fn nearest_foliage(node: &Gd<Node>) -> Option<Gd<FadingFoliage>> {
    std::iter::successors(node.get_parent(), |above| above.get_parent())
        .find_map(|above| above.try_cast().ok())
}

/// Call when `node` enters the tree, and when it is about to leave.
pub fn notice_moved(node: Gd<Node>) {
    if FOLIAGE.with(|foliage| foliage.is_empty()) {
        return;
    }
    let is_multimesh = node.clone().try_cast::<MultiMeshInstance3D>().is_ok();
    if is_multimesh {
        mesh_swap::forget_sharing();
    } else if node.clone().try_cast::<MeshInstance3D>().is_err() {
        return;
    }
    if let Some(mut foliage) = nearest_foliage(&node) {
        let is_first = MOVED.with_borrow_mut(|moved| {
            let is_first = moved.last().is_none_or(|(last, _)| *last != foliage.instance_id());
            moved.push((foliage.instance_id(), node.instance_id()));
            is_first
        });
        if is_first {
            foliage.call_deferred("_settle", &[]);
        }
    }
}

fn hand_over_moved() {
    for (foliage, child) in MOVED.take() {
        if let Ok(mut foliage) = Gd::<FadingFoliage>::try_from_instance_id(foliage) {
            foliage.bind_mut().driver.batches.notice(child);
        }
    }
}
