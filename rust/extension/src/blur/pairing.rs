//! Gives each camera at most one blur.

use std::collections::BTreeSet;

use godot::classes::Camera3D;
use godot::prelude::*;

use super::camera::TiltShiftCamera;
use super::effect::TiltShiftEffect;
use super::host;
use super::node::AnyBlurNode;
use crate::runtime::scene_index;

pub struct Pair {
    pub camera: Option<Gd<Camera3D>>,
    /// The node is that camera, or below it.
    is_own: bool,
    pub is_enabled: bool,
    /// Another node comes first for that camera.
    pub yields: bool,
}

/// Every blur in the tree: cameras and then effects, oldest first.
pub fn nodes() -> Vec<AnyBlurNode> {
    let cameras = scene_index::nodes::<TiltShiftCamera>().into_iter().map(|node| node.into_dyn().upcast());
    let effects = scene_index::nodes::<TiltShiftEffect>().into_iter().map(|node| node.into_dyn().upcast());
    cameras.chain(effects).collect()
}

/// Takes each of [`nodes`], and whether it is on. A camera's own blur comes first, even one that is off, and among
/// equals the oldest.
pub fn of<'a>(nodes: impl Iterator<Item = (&'a Gd<Node>, bool)>) -> Vec<Pair> {
    let pair = |(node, is_enabled): (&Gd<Node>, bool)| {
        let own = host::own_camera(node);
        Pair {
            is_own: own.is_some(),
            camera: own.or_else(|| host::current_camera(node)),
            is_enabled,
            yields: false,
        }
    };
    let mut pairs: Vec<Pair> = nodes.map(pair).collect();
    let mut taken = BTreeSet::new();
    for rank in [(true, true), (true, false), (false, true), (false, false)] {
        for pair in pairs.iter_mut().filter(|pair| (pair.is_own, pair.is_enabled) == rank) {
            pair.yields = pair.camera.as_ref().is_some_and(|camera| !taken.insert(camera.instance_id()));
        }
    }
    pairs
}
