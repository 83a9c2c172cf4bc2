//! The points round the focus that the sharp band holds, and the plane through the targets. Both are
//! eased along with the focus, so that a new target does not turn sharp in one frame.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::blur::View;
use crate::blur::plane_fit::normal_through;

#[derive(Clone, Copy, Debug)]
pub struct Held {
    /// From the focal point, in world space.
    pub offset: Vec3,
    /// The share of the full blur that it may have.
    pub tolerance: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Spread {
    /// Each with its target's number.
    pub held: Vec<(u64, Held)>,
    /// Of the plane through the targets, facing either way. Zero unless it was asked for.
    pub normal: Vec3,
}

impl Spread {
    pub fn of(targets: &[(u64, Vec3)], goal: Vec3, holds: bool, fits: Option<&View>) -> Self {
        let held = targets
            .iter()
            .filter(|_| holds)
            .map(|(number, at)| (*number, Held { offset: at - goal, tolerance: 0.0 }));
        let fit = |view| normal_through(&targets.iter().map(|(_, at)| *at).collect::<Vec<_>>(), view);
        Self { held: held.collect(), normal: fits.map(fit).unwrap_or_default() }
    }

    /// With `share` of `before` left. A target that is in both stays just where it is.
    pub fn eased_from(self, before: &Self, share: f32) -> Self {
        if share == 0.0 {
            return self;
        }
        let mut held = BTreeMap::new();
        for (spread, weight) in [(before, share), (&self, 1.0 - share)] {
            for (number, point) in &spread.held {
                held.entry(*number).or_insert(Held { offset: Vec3::ZERO, ..*point }).offset +=
                    point.offset * weight;
            }
        }
        held.retain(|_, point| point.offset.length() > 1e-4);
        let alike = before.normal * before.normal.dot(self.normal).signum();
        Self {
            held: held.into_iter().collect(),
            normal: self.normal.lerp(alike, share).normalize_or(self.normal),
        }
    }
}
