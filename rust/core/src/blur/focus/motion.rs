//! Telling a cut from a camera that moves quickly.

use glam::Vec2;

use crate::blur::View;
use crate::blur::view::Reprojection;

/// Out of the blue, it is a cut when the picture shifts by this share of its height in one frame...
const SUDDEN_SHIFT: f32 = 0.12;
/// ...or the subject's depth changes by this share.
const SUDDEN_APPROACH: f32 = 0.25;
/// Seconds for which speed is remembered. A camera that moves with the physics rests between ticks.
const MEMORY: f32 = 0.1;

#[derive(Clone, Copy, Default)]
pub struct Motion {
    /// Heights of the picture a second.
    pub speed: f32,
    /// Seconds since the camera last moved.
    pub rest: f32,
    /// Sudden steps a second.
    pace: f32,
}

impl Motion {
    /// True on a cut. The subject was `depth` metres from `before`, `seconds` ago.
    pub fn step(&mut self, before: &View, view: &View, depth: f32, seconds: f32) -> bool {
        let (center, fade) = (Vec2::splat(0.5), (-seconds / MEMORY).exp());
        let carried = Reprojection::new(before, view, center);
        let shift = carried.parallax(before, center, depth);
        let approach =
            carried.apply(before.unproject(center, depth)).map_or(f32::MAX, |(_, now)| (now / depth).ln());
        let step = (shift / SUDDEN_SHIFT).max(approach.abs() / SUDDEN_APPROACH);
        let allowed = 1.0 + 2.0 * self.pace * seconds;
        // A cut counts a little, so that a camera that keeps up such a pace is soon believed.
        self.pace = (self.pace * fade).max(step.min(allowed) / seconds);
        self.speed = (self.speed * fade).max(if step > allowed { 0.0 } else { shift / seconds });
        self.rest = if before == view { self.rest + seconds } else { 0.0 };
        step > allowed
    }
}
