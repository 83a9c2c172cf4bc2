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
use std::collections::BTreeMap;

use godot::classes::{MeshInstance3D, MultiMeshInstance3D};
use godot::prelude::*;
pub use node::FadingFoliage;
pub use zone::FoliageFadeZone;

use crate::frame::FOLIAGE;
use crate::monitors;

thread_local! {
    /// Nodes that entered or left the tree since the last frame, by each foliage above them.
    static MOVED: RefCell<BTreeMap<InstanceId, Vec<InstanceId>>> = RefCell::default();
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
    // Not just the nearest: the ones above it list the node too, and must hear when it goes.
    let ancestors = std::iter::successors(node.get_parent(), |above| above.get_parent());
    for mut foliage in ancestors.filter_map(|above| above.try_cast::<FadingFoliage>().ok()) {
        let is_first = MOVED.with_borrow_mut(|moved| {
            let children = moved.entry(foliage.instance_id()).or_default();
            children.push(node.instance_id());
            children.len() == 1
        });
        if is_first {
            foliage.call_deferred("_settle", &[]);
        }
    }
}

fn hand_over_moved() {
    for (foliage, children) in MOVED.take() {
        if let Ok(mut foliage) = Gd::<FadingFoliage>::try_from_instance_id(foliage) {
            foliage.bind_mut().driver.batches.notice(children);
        }
    }
}
