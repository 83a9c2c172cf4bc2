//! The nodes that have entered or left the tree since the last frame, by each foliage above them.

use std::collections::BTreeMap;

use godot::prelude::*;

use crate::runtime::services;

#[derive(Default)]
struct Moved(BTreeMap<InstanceId, Vec<InstanceId>>);

/// True if it is the first for that foliage.
pub fn add(foliage: InstanceId, child: InstanceId) -> bool {
    services::with(|Moved(moved)| {
        let children = moved.entry(foliage).or_default();
        children.push(child);
        children.len() == 1
    })
}

pub fn take(foliage: InstanceId) -> Vec<InstanceId> {
    services::with(|Moved(moved)| moved.remove(&foliage)).unwrap_or_default()
}

pub fn take_all() -> BTreeMap<InstanceId, Vec<InstanceId>> {
    services::with(|Moved(moved)| std::mem::take(moved))
}
