//! Focusing on what is drawn, from readings that are always a few frames old.
//!
//! A reading carries the view that it was taken from, so the camera's motion since then is known
//! and is followed at once. Where that leaves two answers, the sharp band holds both.

pub mod grid;
mod guard;
mod riding;
mod subject;

use std::ops::RangeInclusive;
use std::rc::Rc;

use glam::{FloatExt, Vec2};

use self::grid::{Aim, FINE_SPACING, REACH, Reading, SIDE};
use self::guard::Guard;
pub use self::guard::Travel;
use self::riding::Riding;
use super::View;
use super::view::Reprojection;
use crate::smoothstep;

/// The grid spreads out until a moving camera would stay within it for this many seconds.
const SECONDS_COVERED: f32 = 0.35;
/// As shares of the way from the grid's middle to its edge: where a new reading becomes urgent, where
/// trust begins to fall, and where it is gone.
const DRIFT: [f32; 3] = [0.3, 0.75, 1.0];
/// A depth that is off by less than this share is the same subject's.
const SAME_SUBJECT: f32 = 0.01;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Verdict {
    /// No reading has told yet.
    #[default]
    Pending,
    /// The whole picture is sky, or out of range.
    Nothing,
    Found,
}

/// Where in the picture something was, and how far ahead.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub view: View,
    pub at: Vec2,
    pub depth: f32,
}

impl Sighting {
    /// Its depth in `view`, if it has stood still.
    fn standing_depth(&self, view: &View) -> f32 {
        if *view == self.view {
            return self.depth;
        }
        let carried =
            Reprojection::new(&self.view, view, self.at).apply(self.view.unproject(self.at, self.depth));
        carried.map_or(0.0, |(_, depth)| depth).max(view.near)
    }
}

#[derive(Clone, Default)]
pub struct Autofocus {
    pub verdict: Verdict,
    /// Changes with each new subject.
    pub subject_number: u32,
    subject: Option<Sighting>,
    /// How much of the camera's approach leaves the depth as it was: none in a zoom, and all in a
    /// chase or over level ground.
    kept_share: f32,
    guard: Option<Rc<Guard>>,
    riding: Riding,
    owes_whole: bool,
    shot: u32,
}

impl Autofocus {
    /// Drops all that it knows, and the readings that are under way.
    pub fn forget(&mut self) {
        *self =
            Self { shot: self.shot.wrapping_add(1), subject_number: self.subject_number, ..Self::default() };
    }

    /// Where the subject is in the picture, and its likeliest depth.
    pub fn subject(&self, view: &View) -> Option<(Vec2, f32)> {
        self.subject.map(|seen| (seen.at, seen.standing_depth(view).lerp(seen.depth, self.kept_share)))
    }

    pub fn observe(&mut self, mut reading: Reading, range: &RangeInclusive<f32>) {
        let aim = reading.aim;
        if aim.shot != self.shot || reading.depths.len() != SIDE * SIDE || (aim.is_whole && !self.owes_whole)
        {
            return;
        }
        reading.keep_within(range);
        let (reading, held) = (Rc::new(reading), self.subject(&aim.view));
        let held_depth = held.map(|(_, depth)| depth);
        let found = if aim.is_whole {
            subject::anywhere(&reading, held_depth)
        } else {
            self.guard = Some(Rc::new(Guard::new(reading.clone())));
            subject::in_patch(&reading, held_depth).map(|depth| (aim.center, depth))
        };
        self.owes_whole = found.is_none() && !aim.is_whole;
        match found {
            Some((at, depth)) => {
                self.take_subject(Sighting { view: aim.view, at, depth });
                if aim.is_whole {
                    self.riding = Riding::default()
                } else {
                    self.riding.observe(&reading, depth)
                }
            }
            None if aim.is_whole => {
                (self.verdict, self.kept_share) = (Verdict::Nothing, 1.0);
                self.subject = held.map(|(at, depth)| Sighting { view: aim.view, at, depth });
            }
            None => {}
        }
    }

    /// Whatever the camera's motion explains is no change of subject.
    fn take_subject(&mut self, seen: Sighting) {
        let is_same = self.subject.is_some_and(|old| {
            let standing = old.standing_depth(&seen.view);
            let explained = seen.depth.clamp(standing.min(old.depth), standing.max(old.depth));
            if (standing - old.depth).abs() > 0.002 * old.depth {
                self.kept_share = (explained - standing) / (old.depth - standing);
            } else {
                self.kept_share = 0.0;
            }
            old.at == seen.at && (seen.depth - explained).abs() <= SAME_SUBJECT * seen.depth
        });
        self.subject_number = self.subject_number.wrapping_add((!is_same).into());
        (self.subject, self.verdict) = (Some(seen), Verdict::Found);
    }

    fn rides(&self, view: &View) -> bool {
        self.subject.is_some_and(|seen| self.riding.rides(&seen.view, view, seen.depth))
    }

    /// How far the line of sight has left the middle of the last grid, where 1 is its edge.
    fn drift(&self, view: &View) -> f32 {
        let known = self.guard.as_ref().zip(self.subject(view)).filter(|_| !self.rides(view));
        known.map_or(0.0, |(guard, (_, depth))| {
            let aim = &guard.reading.aim;
            Reprojection::new(view, &aim.view, aim.center).parallax(view, aim.center, depth)
                / (aim.spacing * REACH as f32)
        })
    }

    /// 1 while `view` looks at something that has been read, and 0 once it does not.
    pub fn trust(&self, view: &View) -> f32 {
        1.0 - smoothstep(DRIFT[1], DRIFT[2], self.drift(view))
    }

    /// The logarithms of the least and greatest depths that the subject may have, over its likeliest.
    pub fn doubt(&self, travel: &Travel) -> [f32; 2] {
        let Some((seen, (_, depth))) = self.subject.zip(self.subject(travel.view)) else { return [0.0; 2] };
        // Only what is before a riding subject can come between.
        let limit = if self.rides(travel.view) { seen.depth * 0.8 } else { f32::INFINITY };
        let [least, greatest] =
            self.guard.as_ref().map_or([0.0; 2], |guard| guard.span(travel, depth, limit));
        // A subject that sets off with the camera gathers speed, but a zoom can begin at once.
        let standing = (seen.standing_depth(travel.view) / depth).ln();
        [least.min(standing), greatest.max(standing)]
    }

    /// The reading to take next. `speed` is how many heights of the picture go by in a second.
    pub fn aim(&self, view: &View, at: Vec2, speed: f32, time: f64) -> Aim {
        let speed = if self.rides(view) { 0.0 } else { speed };
        let (center, spacing) = if self.owes_whole {
            (Vec2::splat(0.5), view.aspect().max(1.0) / SIDE as f32)
        } else {
            (at, (speed * SECONDS_COVERED / REACH as f32).clamp(FINE_SPACING, 1.0 / SIDE as f32))
        };
        let is_urgent = self.verdict == Verdict::Pending || self.owes_whole || self.drift(view) > DRIFT[0];
        Aim { view: *view, center, spacing, is_whole: self.owes_whole, is_urgent, time, shot: self.shot }
    }
}
