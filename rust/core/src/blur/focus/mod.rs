//! Where the focus is in each frame, and how sure it is.

mod doubt;
mod easing;
pub mod goal;
mod motion;
mod settling;
pub mod spread;
#[cfg(test)]
mod tests;

use glam::Vec3;

use self::doubt::Doubt;
use self::easing::Easing;
pub use self::easing::Pull;
use self::goal::{FocusSettings, Goal, Subject};
use self::motion::Motion;
use self::settling::Settling;
use self::spread::Spread;
use super::View;
use super::autofocus::grid::{Aim, Reading};
use super::autofocus::{Autofocus, Travel, Verdict};

/// Seconds for the blur to come in once the focus is known, or to go once there is nothing to focus on.
const FADE_TIME: f32 = 0.2;

/// What a frame brings, besides the settings.
#[derive(Clone, Copy)]
pub struct Moment {
    pub view: View,
    /// Seconds of the game's time since the last frame. It stands still in a pause...
    pub delta: f32,
    /// ...and this does not.
    pub real_delta: f32,
    /// Readings will come.
    pub has_probe: bool,
    /// In the editor nothing is eased.
    pub is_instant: bool,
    /// How much of the blur is a lens's, from 0 to 1.
    pub lens_weight: f32,
    pub fits_targets: bool,
}

/// In world space.
#[derive(Clone, Debug)]
pub struct Focused {
    pub goal: Vec3,
    pub point: Vec3,
    pub spread: Spread,
    /// Scales the blur. It is under 1 while the focus is unknown.
    pub strength: f32,
    /// The focus has just come to rest.
    pub has_settled: bool,
}

#[derive(Clone, Default)]
pub struct Focus {
    last: Option<(View, Subject, Focused)>,
    easing: Easing,
    spread_before: Spread,
    settling: Settling,
    motion: Motion,
    autofocus: Autofocus,
    /// Autofocus's goal in view space. It lasts while no reading has replaced it.
    seen: Option<Vec3>,
    doubt: Doubt,
    is_told_to_snap: bool,
    was_told_to_snap: bool,
    time: f64,
    frame_time: f32,
}

impl Focus {
    /// Makes the next step land on its goal.
    pub fn snap(&mut self) {
        self.is_told_to_snap = true;
        self.easing.snap();
    }

    /// The next step is from another camera. A pull goes on.
    pub fn cut(&mut self) {
        (self.is_told_to_snap, self.was_told_to_snap) = (true, false);
    }

    /// Makes the next arrival count, however short the way.
    pub fn set_off(&mut self) {
        self.settling.is_sent = true;
    }

    /// Takes the way to the next step's goal in place of the smoothing.
    pub fn pull(&mut self, pull: Pull) {
        self.easing.pull(pull);
        self.set_off();
    }

    pub fn is_pulling(&self) -> bool {
        self.easing.is_pulling()
    }

    pub fn observe(&mut self, reading: Reading, settings: &FocusSettings) {
        self.autofocus.observe(reading, &settings.range);
    }

    /// The reading to take of the frame that was last stepped to.
    pub fn aim(&self, view: &View, settings: &FocusSettings) -> Aim {
        self.autofocus.aim(view, settings.screen_position, self.motion.speed, self.time)
    }

    pub fn step(&mut self, settings: &FocusSettings, moment: &Moment) -> Focused {
        let (view, last) = (&moment.view, self.last.take());
        let smoothing = if moment.is_instant { 0.0 } else { settings.smoothing };
        self.time += f64::from(moment.real_delta);
        self.frame_time = if moment.real_delta > 0.0 { moment.real_delta } else { self.frame_time.max(1e-3) };
        let is_cut = self.is_cut(last.as_ref().map(|(view, _, focused)| (view, focused.point)), moment);
        let is_automatic = settings.is_automatic();
        if is_cut || !is_automatic || !moment.has_probe {
            self.autofocus.forget();
        }
        let strength_before = match &last {
            Some((.., focused)) if !is_cut && (moment.has_probe || !is_automatic) => focused.strength,
            _ => f32::from(!is_automatic),
        };
        let seen_before = self.seen;
        let goal = settings.goal().unwrap_or_else(|| self.automatic_goal(settings, moment));

        if self.easing.aim_at(goal, view) {
            self.spread_before =
                last.as_ref().map(|(.., focused)| focused.spread.clone()).unwrap_or_default();
            // Autofocus had no depth to start from.
            if matches!(&last, Some((_, Subject::Seen(_), focused)) if is_cut || focused.strength == 0.0) {
                self.easing.start_at_goal();
            }
        }
        // With no blur on show, there is nothing to ease.
        let snaps = is_cut || self.is_told_to_snap || (is_automatic && strength_before == 0.0);
        if snaps && !self.easing.is_pulling() {
            self.easing.snap();
        }
        let lens_weight = if view.is_orthographic() { 0.0 } else { moment.lens_weight };
        self.easing.advance(view, moment.delta, smoothing, lens_weight);
        let [goal_point, point] =
            [Vec3::ZERO, self.easing.gap()].map(|gap| goal.to_world(goal.point + gap, view));

        let fits = moment.fits_targets.then_some(view);
        let mut spread = Spread::of(&settings.targets, goal_point, settings.keeps_targets_sharp, fits)
            .eased_from(&self.spread_before, self.easing.share);
        let subject_before = last.as_ref().map(|(_, subject, _)| *subject);
        if is_automatic {
            if let Some(before) = seen_before.filter(|_| subject_before != Some(goal.subject)) {
                self.doubt.rebase(before.z, goal.point.z);
            }
            let before = last.as_ref().map_or(view, |(view, ..)| view);
            let wanted = self.autofocus.doubt(&Travel { view, before, seconds: self.frame_time });
            self.doubt.follow(
                wanted,
                self.motion.rest,
                if snaps { 0.0 } else { smoothing },
                moment.real_delta,
            );
            spread.held.retain(|(_, held)| held.tolerance == 0.0);
            if settings.keeps_targets_sharp {
                spread.held.extend(self.doubt.points(goal_point, point, view));
            }
        } else {
            let ahead = view.point_to_view(point);
            (self.seen, self.doubt) = (Some(ahead.with_z(ahead.z.min(-view.near))), Doubt::default());
        }

        let has_settled = self.settle(subject_before, &goal, moment);
        let strength = self.strength(strength_before, is_automatic, moment);
        let focused = Focused { goal: goal_point, point, spread, strength, has_settled };
        self.last = Some((*view, goal.subject, focused.clone()));
        if moment.real_delta > 0.0 || self.is_told_to_snap {
            self.was_told_to_snap = std::mem::take(&mut self.is_told_to_snap);
        }
        focused
    }

    /// True when the focus has just come to rest.
    fn settle(&mut self, before: Option<Subject>, goal: &Goal, moment: &Moment) -> bool {
        let is_seen = |subject| matches!(subject, Subject::Seen(_));
        let is_new = |before| before != goal.subject && !(is_seen(before) && is_seen(goal.subject));
        self.settling.is_sent |= before.is_some_and(is_new);
        let is_waiting = self.easing.is_pulling()
            || (is_seen(goal.subject) && moment.has_probe && self.autofocus.verdict == Verdict::Pending);
        let view = &moment.view;
        let scale = goal.to_world(goal.point, view).distance(view.position()).max(view.near);
        !is_waiting && self.settling.step(goal.point, self.easing.gap().length(), scale, moment.real_delta)
    }

    fn is_cut(&mut self, last: Option<(&View, Vec3)>, moment: &Moment) -> bool {
        let Some((before, point)) = last else { return true };
        let depth = point.distance(before.position()).max(before.near);
        let has_jumped = self.motion.step(before, &moment.view, depth, self.frame_time);
        // A script that snaps in every frame wants no smoothing, not an endless cut.
        (has_jumped && !moment.is_instant) || (self.is_told_to_snap && !self.was_told_to_snap)
    }

    fn automatic_goal(&mut self, settings: &FocusSettings, moment: &Moment) -> Goal {
        let view = &moment.view;
        let found = self.autofocus.subject(view).map(|(at, depth)| view.unproject(at, depth));
        let point = found
            .or(self.seen.filter(|_| moment.has_probe))
            .unwrap_or_else(|| view.unproject(settings.screen_position, settings.distance.max(view.near)));
        // Until something is found, the goal is the settings' own, and follows them.
        self.seen = (found.is_some() || self.seen.is_some()).then_some(point);
        Goal { subject: Subject::Seen(self.autofocus.subject_number), point, assigned: Vec3::ZERO }
    }

    fn strength(&self, before: f32, is_automatic: bool, moment: &Moment) -> f32 {
        let step = if moment.is_instant { 1.0 } else { moment.real_delta / FADE_TIME };
        let trust = if moment.is_instant { 1.0 } else { self.autofocus.trust(&moment.view) };
        match self.autofocus.verdict {
            Verdict::Pending if is_automatic => before,
            Verdict::Nothing => (before - step).max(0.0),
            _ => (before + step).min(trust),
        }
    }
}
