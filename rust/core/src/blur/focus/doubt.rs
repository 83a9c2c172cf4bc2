//! The depths round autofocus's goal that the sharp band holds too, since any of them may be the subject.

use glam::{FloatExt, Vec3};

use super::spread::Held;
use crate::blur::View;

/// The share of the full blur that whatever autofocus may be looking at can have.
const TOLERANCE: f32 = 0.15;
/// The most seconds for the band to close by 63%, once a doubt has passed.
const RELEASE: f32 = 0.15;
/// For this many seconds after the camera has moved, a new subject is of its own making.
const AFTER_MOVING: f32 = 0.3;

/// The logarithms of the least and greatest depths, over the goal's.
#[derive(Clone, Copy, Default)]
pub struct Doubt([f32; 2]);

impl Doubt {
    /// Keeps its depths when the goal's changes.
    pub fn rebase(&mut self, from: f32, to: f32) {
        self.0 = self.0.map(|bound| bound + (from / to).ln());
    }

    /// The band opens at once for what the camera's motion brings, and quickly for what comes by itself. The camera
    /// has been still for `rest` seconds.
    pub fn follow(&mut self, wanted: [f32; 2], rest: f32, smoothing: f32, seconds: f32) {
        let opening = if rest < AFTER_MOVING { 0.0 } else { smoothing / 4.0 };
        for ((bound, wanted), outward) in self.0.iter_mut().zip(wanted).zip([-1.0, 1.0]) {
            let time = if (wanted - *bound) * outward > 0.0 { opening } else { smoothing.min(RELEASE) };
            *bound = if time > 0.0 { wanted.lerp(*bound, (-seconds / time).exp()) } else { wanted };
        }
    }

    /// They lie on the line of sight to `goal`. No target has their numbers.
    pub fn points(&self, goal: Vec3, focus: Vec3, view: &View) -> [(u64, Held); 2] {
        let sight = if view.is_orthographic() {
            view.forward() * view.depth_of(goal)
        } else {
            goal - view.position()
        };
        [0, 1].map(|side| {
            (side as u64, Held { offset: goal - focus + sight * self.0[side].exp_m1(), tolerance: TOLERANCE })
        })
    }
}
