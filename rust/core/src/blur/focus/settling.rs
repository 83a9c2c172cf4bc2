//! When to say that the focus has settled.

use glam::Vec3;

/// Focus has arrived within this share of its distance from the camera...
const ARRIVED: f32 = 0.002;
/// ...and is on the move again past this one.
const DEPARTED: f32 = 0.01;
/// Seconds for which a goal that moved must stand still.
const REST: f32 = 0.1;

#[derive(Clone, Copy, Default)]
pub struct Settling {
    /// It was sent somewhere, so catching up is enough, even with a goal that keeps moving.
    pub is_sent: bool,
    settled_at: Option<Vec3>,
    has_departed: bool,
    resting_at: Vec3,
    rest: f32,
}

impl Settling {
    /// True when it has just settled. The focus is `gap` from its `goal`, which is `scale` from the camera.
    pub fn step(&mut self, goal: Vec3, gap: f32, scale: f32, seconds: f32) -> bool {
        self.rest += seconds;
        if goal.distance(self.resting_at) > ARRIVED * scale {
            (self.resting_at, self.rest) = (goal, 0.0);
        }
        self.has_departed |= self.settled_at.get_or_insert(goal).distance(goal) > DEPARTED * scale;
        let settles = gap < ARRIVED * scale && (self.is_sent || (self.has_departed && self.rest >= REST));
        if settles {
            (self.is_sent, self.has_departed, self.settled_at) = (false, false, Some(goal));
        }
        settles
    }
}
