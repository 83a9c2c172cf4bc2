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
    pub node: AnyBlurNode,
    pub camera: Option<Gd<Camera3D>>,
    /// The node is that camera, or below it.
    pub is_own: bool,
    pub is_enabled: bool,
    /// Another node comes first for that camera.
    pub yields: bool,
}

/// A camera's own blur comes first, even one that is off, and among equals the oldest.
pub fn all() -> Vec<Pair> {
    let cameras = scene_index::nodes::<TiltShiftCamera>().into_iter().map(|node| node.into_dyn().upcast());
    let effects = scene_index::nodes::<TiltShiftEffect>().into_iter().map(|node| node.into_dyn().upcast());
    let pair = |node: AnyBlurNode| {
        let (own, is_enabled) = (host::own_camera(&node), node.dyn_bind().is_enabled());
        Pair {
            is_own: own.is_some(),
            camera: own.or_else(|| host::current_camera(&node)),
            node,
            is_enabled,
            yields: false,
        }
    };
    let mut pairs: Vec<Pair> = cameras.chain(effects).map(pair).collect();
    let mut taken = BTreeSet::new();
    for rank in [(true, true), (true, false), (false, true), (false, false)] {
        for pair in pairs.iter_mut().filter(|pair| (pair.is_own, pair.is_enabled) == rank) {
            pair.yields = pair.camera.as_ref().is_some_and(|camera| !taken.insert(camera.instance_id()));
        }
    }
    pairs
}
