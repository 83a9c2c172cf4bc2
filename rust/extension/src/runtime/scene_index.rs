//! The nodes in the tree, by class. The tree is walked once for each class that is asked for, and its
//! signals keep the lists from then on.

use std::collections::BTreeSet;
use std::marker::PhantomData;

use godot::prelude::*;

use super::connection::Connection;
use super::services;

/// Hears of a node that has entered the tree, with true, or that is about to leave it.
pub type Listener = fn(&Gd<Node>, bool);

#[derive(Default)]
struct Index {
    root: Option<InstanceId>,
    listeners: Vec<Listener>,
    connections: Vec<Connection>,
}

/// With how many have entered since the list was made.
struct Listed<T>(Option<BTreeSet<InstanceId>>, u64, PhantomData<T>);

impl<T> Default for Listed<T> {
    fn default() -> Self {
        Self(None, 0, PhantomData)
    }
}

pub(super) fn start(tree: &Gd<SceneTree>) {
    let connections = [("node_added", true), ("node_removed", false)].map(|(signal, has_entered)| {
        let announce = move |arguments: &[&Variant]| {
            let node = arguments[0].to();
            let listener =
                |number: usize| services::with(|index: &mut Index| index.listeners.get(number).copied());
            (0..).map_while(listener).for_each(|listener| listener(&node, has_entered));
        };
        Connection::new(tree, signal, Callable::from_fn(signal, announce))
    });
    services::with(|index: &mut Index| {
        (index.root, index.connections) =
            (tree.get_root().map(|root| root.instance_id()), connections.into());
    });
}

pub fn listen(listener: Listener) {
    services::with(|index: &mut Index| index.listeners.push(listener));
}

pub fn is<T: Inherits<Node>>(node: &Gd<Node>) -> bool {
    node.clone().try_cast::<T>().is_ok()
}

/// Everything of `class` below `node`, whoever owns it.
pub fn descendants(node: &Node, class: &str) -> Array<Gd<Node>> {
    node.find_children_ex("*").type_(class).owned(false).done()
}

/// From its parent up.
pub fn ancestors(node: &Node) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(node.get_parent(), |above| above.get_parent())
}

/// Oldest first. A copy, since working on one can run scripts that add and remove others.
pub fn nodes<T: Inherits<Node>>() -> Vec<Gd<T>> {
    read::<T, _>(|ids| ids.iter().filter_map(|id| Gd::try_from_instance_id(*id).ok()).collect())
}

pub fn has_any<T: Inherits<Node>>() -> bool {
    read::<T, _>(|ids| !ids.is_empty())
}

/// A number that changes whenever one enters the tree.
pub fn entries<T: Inherits<Node>>() -> u64 {
    read::<T, _>(|_| ());
    services::with(|Listed(_, entries, _): &mut Listed<T>| *entries)
}

fn read<T: Inherits<Node>, R: Default>(work: impl FnOnce(&BTreeSet<InstanceId>) -> R) -> R {
    services::with(|Listed(ids, ..): &mut Listed<T>| {
        if ids.is_none() {
            *ids = begin_listing(&T::class_id().to_string(), keep_listed::<T>);
        }
        ids.as_ref().map(work).unwrap_or_default()
    })
}

/// None until one of our nodes has been in a tree.
fn begin_listing(class: &str, keeper: Listener) -> Option<BTreeSet<InstanceId>> {
    let root = Gd::<Node>::try_from_instance_id(services::with(|index: &mut Index| index.root)?).ok()?;
    listen(keeper);
    let found = descendants(&root, class);
    Some(found.iter_shared().filter(|node| node.is_inside_tree()).map(|node| node.instance_id()).collect())
}

fn keep_listed<T: Inherits<Node>>(node: &Gd<Node>, has_entered: bool) {
    if is::<T>(node) {
        services::with(|Listed(ids, entries, _): &mut Listed<T>| {
            *entries += u64::from(has_entered);
            let (ids, id) = (ids.get_or_insert_default(), node.instance_id());
            if has_entered { ids.insert(id) } else { ids.remove(&id) }
        });
    }
}
