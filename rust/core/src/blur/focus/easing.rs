//! Easing the focus after a jump of its goal. What is left of the jump rides along with the goal and
//! dies away, so a goal that moves is never trailed.

use std::rc::Rc;

use glam::{FloatExt, Vec3};

use super::goal::Goal;
use crate::blur::View;

/// Steps of a property are one motion if they come within this many seconds...
const STEP_INTERVAL: f32 = 0.1;
/// ...go the same way, and are within this many times of each other.
const STEP_RATIO: f32 = 4.0;

/// A timed way to the next goal.
#[derive(Clone)]
pub struct Pull {
    pub seconds: f32,
    /// From the share of the time to the share of the way.
    pub curve: Rc<dyn Fn(f32) -> f32>,
}

#[derive(Clone, Copy, Default)]
struct Step {
    by: Vec3,
    age: f32,
    was_eased: bool,
}

#[derive(Clone, Default)]
pub struct Easing {
    /// From the goal to where the easing began, in the goal's space.
    offset: Vec3,
    /// The share of the easing that is left...
    left: f32,
    /// ...and of `offset`, which differs for a lens.
    pub share: f32,
    goal: Option<Goal>,
    step: Step,
    /// With the seconds that it has run, once it has begun.
    pull: Option<(Pull, Option<f32>)>,
}

impl Easing {
    pub fn pull(&mut self, pull: Pull) {
        self.pull = Some((pull, None));
    }

    pub fn is_pulling(&self) -> bool {
        self.pull.is_some()
    }

    pub fn snap(&mut self) {
        (self.left, self.share, self.pull) = (0.0, 0.0, None);
    }

    /// A pull still takes its time.
    pub fn start_at_goal(&mut self) {
        self.offset = Vec3::ZERO;
    }

    /// From the goal to the focus, in the goal's space.
    pub fn gap(&self) -> Vec3 {
        self.offset * self.share
    }

    /// True if an easing begins.
    pub fn aim_at(&mut self, goal: Goal, view: &View) -> bool {
        let Some(old) = self.goal.replace(goal) else { return false };
        let (by, last) = (goal.assigned - old.assigned, self.step);
        if goal.subject == old.subject && !matches!(self.pull, Some((_, None))) {
            if by == Vec3::ZERO {
                return false;
            }
            let goes_on = last.age <= STEP_INTERVAL
                && by.dot(last.by) > 0.0
                && by.length() <= STEP_RATIO * last.by.length();
            self.step = Step { by, age: 0.0, was_eased: !goes_on };
            if goes_on {
                // What looked like a jump was the first step of a tween or an animation.
                if last.was_eased && by.length() * STEP_RATIO >= last.by.length() {
                    self.offset += last.by;
                }
                return false;
            }
        } else {
            self.step = Step::default();
        }
        self.offset = goal.to_own_space(old.to_world(old.point + self.gap(), view), view) - goal.point;
        (self.left, self.share) = (1.0, 1.0);
        self.pull.take_if(|(_, elapsed)| elapsed.is_some());
        true
    }

    /// `smoothing` is the time to cover 63% of the way. `lens_weight` is 1 where blur goes by 1 / depth.
    pub fn advance(&mut self, view: &View, seconds: f32, smoothing: f32, lens_weight: f32) {
        let Some(goal) = self.goal else { return };
        // However slow the frames, two in a row are one motion.
        self.step.age += seconds.min(STEP_INTERVAL);
        self.left = match &mut self.pull {
            Some((pull, elapsed)) => {
                let elapsed = *elapsed.insert(elapsed.unwrap_or(0.0) + seconds);
                let left = (elapsed < pull.seconds).then(|| 1.0 - (pull.curve)(elapsed / pull.seconds));
                self.pull.take_if(|_| left.is_none());
                left.unwrap_or(0.0)
            }
            None if smoothing > 0.0 && self.left.abs() > 1e-6 => self.left * (-seconds / smoothing).exp(),
            None => 0.0,
        };
        let [from, to] =
            [self.offset, Vec3::ZERO].map(|gap| view.depth_of(goal.to_world(goal.point + gap, view)));
        // A curve that overshoots must not take the focus past infinity.
        let for_lens = self.left * to / from.lerp(to, self.left).max(from.min(to) / 4.0);
        self.share = self.left.lerp(for_lens, lens_weight);
    }
}
