//! The nodes in the group `no_blur`, and those below them.

use std::collections::HashSet;

use godot::prelude::*;

use crate::runtime::scene_index;
use crate::runtime::services;

/// It is slow to make.
struct Group(StringName);

impl Default for Group {
    fn default() -> Self {
        Self("no_blur".into())
    }
}

/// Nothing announces that a node has joined a group, so this is asked in every frame.
pub fn members(tree: &SceneTree) -> HashSet<InstanceId> {
    services::with(|Group(group)| {
        let has_any = tree.get_node_count_in_group(&*group) > 0;
        has_any
            .then(|| tree.get_nodes_in_group(&*group))
            .iter()
            .flat_map(Array::iter_shared)
            .map(|node| node.instance_id())
            .collect()
    })
}

pub fn is_at_or_below(node: &Gd<Node>, members: &HashSet<InstanceId>) -> bool {
    let mut line = std::iter::once(node.clone()).chain(scene_index::ancestors(node));
    !members.is_empty() && line.any(|node| members.contains(&node.instance_id()))
}

/// The nodes for which that may have changed.
pub fn affected(before: &HashSet<InstanceId>, now: &HashSet<InstanceId>) -> Vec<Gd<Node>> {
    let changed =
        before.symmetric_difference(now).filter_map(|id| Gd::<Node>::try_from_instance_id(*id).ok());
    changed
        .flat_map(|node| {
            scene_index::descendants(&node, "Node3D").iter_shared().chain([node]).collect::<Vec<_>>()
        })
        .collect()
}
