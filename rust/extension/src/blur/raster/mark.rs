//! Telling cameras apart in a shader, by the 12 bits of the cull mask above the 20 that scenes use.
//!
//! The lowest of them is the layer of all fullscreen geometry, which keeps that from other cameras
//! and from reflection probes. The rest number the camera.

use std::collections::BTreeSet;

use godot::classes::Camera3D;

use crate::runtime::services;

const SCENE_LAYERS: u32 = 20;
const FULLSCREEN_LAYER: u32 = 1 << SCENE_LAYERS;
/// Shared by the cameras that draw twins. It leaves the fullscreen layer out, and has the next in its place.
pub const DRAWS_TWINS: u32 = 0b10;

#[derive(Default)]
struct Taken(BTreeSet<u32>);

/// A mark that no other camera has, while fewer than 2047 are in use.
pub struct Mark(u32);

impl Default for Mark {
    fn default() -> Self {
        // The lowest, since the editor draws its gizmos on the layers from 24 up.
        Self(services::with(|Taken(taken)| (0..).find(|number| taken.insert(*number)).unwrap_or_default()))
    }
}

impl Mark {
    pub fn number(&self) -> usize {
        self.0 as usize
    }

    pub fn bits(&self) -> u32 {
        (self.0 % 2047) << 1 | 1
    }
}

impl Drop for Mark {
    fn drop(&mut self) {
        services::with(|Taken(taken)| taken.remove(&self.0));
    }
}

/// The layer for the geometry of the cameras that have these bits.
pub fn layer(bits: u32) -> u32 {
    FULLSCREEN_LAYER << bits.trailing_zeros()
}

pub fn cull_mask(camera: &Camera3D, bits: u32) -> u32 {
    (camera.get_cull_mask() % FULLSCREEN_LAYER) | high_layers(bits)
}

pub fn high_layers(bits: u32) -> u32 {
    bits << SCENE_LAYERS
}
