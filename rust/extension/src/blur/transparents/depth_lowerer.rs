//! The triangle that makes room in the depth buffer for the twins' keys.

use godot::prelude::*;

use super::twin_shaders::first_priority;
use crate::blur::raster::fullscreen::Fullscreen;

pub struct DepthLowerer(Fullscreen);

impl Default for DepthLowerer {
    fn default() -> Self {
        Self(Fullscreen::new(first_priority(), 1))
    }
}

impl DepthLowerer {
    pub fn show(&mut self, scenario: Rid, mark: u32) {
        self.0.show(scenario, ("transparents/lower_depth.gdshader", &[]), mark);
    }
}
