//! Easing the focal point toward its goal.

use glam::{Vec2, Vec3};

use super::{FocusMode, View};

/// Focus has arrived within this share of its distance from the camera...
const ARRIVED: f32 = 0.002;
/// ...and is on the move again past this one.
const DEPARTED: f32 = 0.01;

#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// World space.
    pub point: Vec3,
    /// The goal is set relative to the camera, so the camera's own motion needs no easing.
    pub rides_with_camera: bool,
}

#[derive(Clone, Debug)]
pub struct FocusSettings {
    pub mode: FocusMode,
    pub screen_position: Vec2,
    pub distance: f32,
    pub point: Vec3,
    pub targets: Vec<Vec3>,
    pub offset: Vec3,
    pub keeps_targets_sharp: bool,
    pub smoothing: f32,
}

impl FocusSettings {
    pub fn is_automatic(&self) -> bool {
        self.mode == FocusMode::Auto && self.targets.is_empty()
    }

    pub fn goal(&self, view: &View, autofocus_depth: Option<f32>) -> Goal {
        let fixed = |point| Goal { point, rides_with_camera: false };
        let ahead =
            |in_view| Goal { point: view.transform.transform_point3(in_view), rides_with_camera: true };
        match self.mode {
            _ if !self.targets.is_empty() => {
                fixed(self.targets.iter().sum::<Vec3>() / self.targets.len() as f32 + self.offset)
            }
            FocusMode::Point => fixed(self.point),
            FocusMode::Distance => ahead(Vec3::NEG_Z * self.distance),
            FocusMode::Auto => {
                ahead(view.unproject(self.screen_position, autofocus_depth.unwrap_or(self.distance)))
            }
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Focus {
    /// The eased point, in world space and in the view space of the same frame.
    current: Option<(Vec3, Vec3)>,
    travelling: bool,
}

impl Focus {
    /// Makes the next step land on its goal.
    pub fn snap(&mut self) {
        self.current = None;
    }

    /// Makes the next arrival count, however short the way.
    pub fn set_off(&mut self) {
        self.travelling = true;
    }

    /// Where focus is after `delta` more seconds. `smoothing` is the time to cover 63% of the way.
    pub fn point_after(&self, goal: Goal, view: &View, smoothing: f32, delta: f32) -> Vec3 {
        match self.start(goal, view) {
            Some(start) if smoothing > 0.0 => goal.point.lerp(start, (-delta / smoothing).exp()),
            _ => goal.point,
        }
    }

    /// Moves on by `delta` seconds. True when focus has just come to rest.
    pub fn step(&mut self, goal: Goal, view: &View, smoothing: f32, delta: f32) -> bool {
        let point = self.point_after(goal, view, smoothing, delta);
        let scale = goal.point.distance(view.position()).max(view.near);
        let gap = self.start(goal, view).map(|start| start.distance(goal.point) / scale);
        self.current = Some((point, view.point_to_view(point)));
        let arrived = self.travelling && gap.is_none_or(|gap| gap < ARRIVED);
        self.travelling = !arrived && (self.travelling || gap.is_some_and(|gap| gap > DEPARTED));
        arrived
    }

    fn start(&self, goal: Goal, view: &View) -> Option<Vec3> {
        let (world, in_view) = self.current?;
        Some(if goal.rides_with_camera { view.transform.transform_point3(in_view) } else { world })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn goal(depth: f32) -> Goal {
        Goal { point: Vec3::NEG_Z * depth, rides_with_camera: false }
    }

    #[test]
    fn easing_is_the_same_at_any_frame_rate_and_settles_once() {
        let view = View::at_origin();
        for rate in [10, 60, 240] {
            let mut focus = Focus::default();
            let delta = 1.0 / rate as f32;
            focus.step(goal(10.0), &view, 0.5, delta);
            let mut run = |frames| (0..frames).filter(|_| focus.step(goal(20.0), &view, 0.5, delta)).count();
            assert_eq!(run(rate / 2), 0);
            let mut halfway = focus;
            let depth = -halfway.point_after(goal(20.0), &view, 0.5, 0.0).z;
            assert!((depth - (20.0 - 10.0 / std::f32::consts::E)).abs() < 1e-3, "{depth}");
            assert_eq!((0..rate * 9).filter(|_| halfway.step(goal(20.0), &view, 0.5, delta)).count(), 1);
        }
    }

    #[test]
    fn a_distance_does_not_lag_behind_a_moving_camera() {
        let mut focus = Focus::default();
        focus.step(Goal { rides_with_camera: true, ..goal(10.0) }, &View::at_origin(), 1.0, 0.1);
        let turned = View::looking(Vec3::Y, Vec3::Y + Vec3::X, Vec3::Y);
        let ahead = Goal { point: Vec3::new(10.0, 1.0, 0.0), rides_with_camera: true };
        assert!(focus.point_after(ahead, &turned, 1.0, 0.0).abs_diff_eq(ahead.point, 1e-4));
    }
}
