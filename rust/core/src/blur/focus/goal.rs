//! What the focus is to go to.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};

use crate::blur::{FocusMode, View};

#[derive(Clone, Debug)]
pub struct FocusSettings {
    pub mode: FocusMode,
    pub screen_position: Vec2,
    /// The depths that autofocus takes.
    pub range: RangeInclusive<f32>,
    pub distance: f32,
    pub point: Vec3,
    /// Each with a number of its own, in the order of those.
    pub targets: Vec<(u64, Vec3)>,
    pub offset: Vec3,
    pub keeps_targets_sharp: bool,
    pub smoothing: f32,
}

/// A change of this is eased, while the motion of one subject is followed exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Targets(u64),
    Point,
    Distance,
    Seen(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub subject: Subject,
    /// In the goal's own space: the view's if it is set relative to the camera, and otherwise the world's.
    pub point: Vec3,
    /// The part of `point` that a property gives.
    pub assigned: Vec3,
}

impl Goal {
    fn is_in_view_space(&self) -> bool {
        matches!(self.subject, Subject::Distance | Subject::Seen(_))
    }

    /// From the goal's own space.
    pub fn to_world(&self, point: Vec3, view: &View) -> Vec3 {
        if self.is_in_view_space() { view.transform.transform_point3(point) } else { point }
    }

    pub fn to_own_space(&self, world: Vec3, view: &View) -> Vec3 {
        if self.is_in_view_space() { view.point_to_view(world) } else { world }
    }
}

impl FocusSettings {
    pub fn is_automatic(&self) -> bool {
        self.mode == FocusMode::Auto && self.targets.is_empty()
    }

    /// Targets win over any mode. None leaves it to autofocus.
    pub fn goal(&self) -> Option<Goal> {
        let assigned = |subject, point| Some(Goal { subject, point, assigned: point });
        match self.mode {
            _ if !self.targets.is_empty() => {
                let mut numbers = DefaultHasher::new();
                self.targets.iter().for_each(|(number, _)| number.hash(&mut numbers));
                let mean = self.targets.iter().map(|(_, at)| at).sum::<Vec3>() / self.targets.len() as f32;
                Some(Goal {
                    subject: Subject::Targets(numbers.finish()),
                    point: mean + self.offset,
                    assigned: self.offset,
                })
            }
            FocusMode::Point => assigned(Subject::Point, self.point),
            FocusMode::Distance => assigned(Subject::Distance, Vec3::NEG_Z * self.distance),
            FocusMode::Auto => None,
        }
    }
}
