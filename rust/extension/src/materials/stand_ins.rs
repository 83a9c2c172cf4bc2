//! Which nodes the server draws with materials of ours, in place of those that their properties name.

use std::collections::HashMap;

use godot::classes::Material;
use godot::prelude::*;

use crate::runtime::services;

#[derive(Default)]
struct StandIns {
    by_node: HashMap<InstanceId, Vec<Option<Gd<Material>>>>,
    /// None while nobody is asking.
    changed: Option<Vec<InstanceId>>,
}

pub fn set(node: InstanceId, materials: Option<Vec<Option<Gd<Material>>>>) {
    services::with(|StandIns { by_node, changed }| {
        changed.iter_mut().for_each(|changed| changed.push(node));
        match materials {
            Some(materials) => by_node.insert(node, materials),
            None => by_node.remove(&node),
        }
    });
}

pub fn of(node: InstanceId) -> Option<Vec<Option<Gd<Material>>>> {
    services::with(|stand_ins: &mut StandIns| stand_ins.by_node.get(&node).cloned())
}

/// The nodes whose stand-ins have changed since the last call, if that was told that this one would come.
pub fn take_changed(will_ask_again: bool) -> Vec<InstanceId> {
    services::with(|stand_ins: &mut StandIns| {
        std::mem::replace(&mut stand_ins.changed, will_ask_again.then(Vec::new)).unwrap_or_default()
    })
}
