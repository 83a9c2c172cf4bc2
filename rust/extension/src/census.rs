//! Keeps track of the other nodes that ours must know about, without walking the tree each frame.

use std::cell::RefCell;
use std::collections::BTreeSet;

use godot::classes::{Camera3D, Label3D, MeshInstance3D, MultiMeshInstance3D, SpriteBase3D};
use godot::prelude::*;

use crate::connection::Connection;
use crate::foliage;

#[derive(Clone, Copy)]
pub enum Kind {
    Camera,
    /// Label3D and both kinds of 3D sprite.
    Label,
    MultiMesh,
}

#[derive(Default)]
struct Census {
    by_kind: [BTreeSet<InstanceId>; 3],
    connections: Vec<Connection>,
}

thread_local! {
    static CENSUS: RefCell<Census> = RefCell::default();
}

fn kind_of(node: &Gd<Node>) -> Option<Kind> {
    fn is<T: Inherits<Node>>(node: &Gd<Node>) -> bool {
        node.clone().try_cast::<T>().is_ok()
    }
    if !is::<Node3D>(node) || is::<MeshInstance3D>(node) {
        None
    } else if is::<MultiMeshInstance3D>(node) {
        Some(Kind::MultiMesh)
    } else if is::<Label3D>(node) || is::<SpriteBase3D>(node) {
        Some(Kind::Label)
    } else {
        is::<Camera3D>(node).then_some(Kind::Camera)
    }
}

fn added(node: Gd<Node>) {
    if let Some(kind) = kind_of(&node) {
        CENSUS.with_borrow_mut(|census| census.by_kind[kind as usize].insert(node.instance_id()));
    }
    foliage::notice_moved(node);
}

fn removed(node: Gd<Node>) {
    if let Some(kind) = kind_of(&node) {
        CENSUS.with_borrow_mut(|census| census.by_kind[kind as usize].remove(&node.instance_id()));
    }
    foliage::notice_moved(node);
}

/// Everything of `class` below `node`, whoever owns it.
pub fn descendants(node: &Node, class: &str) -> Array<Gd<Node>> {
    node.find_children_ex("*").type_(class).owned(false).done()
}

pub fn start(tree: Gd<SceneTree>) {
    for (signal, handler) in [("node_added", added as fn(Gd<Node>)), ("node_removed", removed)] {
        let callable = Callable::from_fn(signal, move |arguments| handler(arguments[0].to()));
        CENSUS.with_borrow_mut(|census| census.connections.push(Connection::new(&tree, signal, callable)));
    }
    let existing = tree.get_root().map(|root| descendants(&root, "Node3D")).unwrap_or_default();
    existing.iter_shared().filter(|node| node.is_inside_tree()).for_each(added);
}

pub fn stop() {
    CENSUS.take();
}

/// `T` is the class that all nodes of `kind` inherit.
pub fn nodes<T: Inherits<Node>>(kind: Kind) -> Vec<Gd<T>> {
    CENSUS.with_borrow(|census| {
        census.by_kind[kind as usize].iter().filter_map(|id| Gd::try_from_instance_id(*id).ok()).collect()
    })
}
