//! Telling a subject that travels with the camera, as a chased car does, from one that stands in the world.

use std::rc::Rc;

use super::grid::{REACH, Reading, samples};
use super::subject::is_same_surface;
use crate::blur::View;
use crate::blur::view::Reprojection;

/// A depth is as foretold within this share.
const TOLERANCE: f32 = 0.02;

#[derive(Clone, Default)]
pub struct Riding {
    rides: bool,
    /// With its subject's depth. It is kept until the camera has gone far enough to tell.
    reference: Option<(Rc<Reading>, f32)>,
}

impl Riding {
    /// `since` is the view that the subject was last seen from.
    pub fn rides(&self, since: &View, view: &View, depth: f32) -> bool {
        // Nothing keeps up with a camera that only turns.
        self.rides
            && since.position().distance(view.position())
                >= 0.5 * depth * since.forward().distance(view.forward())
    }

    /// Counts the samples of the subject that only one of the two guesses would have foretold.
    pub fn observe(&mut self, reading: &Rc<Reading>, depth: f32) {
        let (before, was) = self.reference.get_or_insert_with(|| (reading.clone(), depth));
        let (old, new) = (&before.aim, &reading.aim);
        let standing = Reprojection::new(&old.view, &new.view, new.center);
        let closer =
            standing.apply(old.view.unproject(old.center, *was)).map_or(1.0, |(_, now)| now / *was - 1.0);
        if standing.parallax(&old.view, old.center, *was) < 4.0 * new.spacing
            && closer.abs() < 3.0 * TOLERANCE
        {
            return;
        }
        let riding =
            Reprojection::new(&View { transform: new.view.transform, ..old.view }, &new.view, new.center);
        let (mut for_riding, mut for_standing, mut lost, mut all) = (0, 0, 0, 0);
        for sample in samples(REACH, 2).filter(|sample| is_same_surface(before.depth(*sample), *was)) {
            let point = old.point(sample, before.depth(sample));
            let foretells = |guess: &Reprojection| {
                let (place, depth) = guess.apply(point)?;
                let span = reading.span_at(place)?;
                Some(depth * (1.0 + TOLERANCE) >= *span.start() && depth * (1.0 - TOLERANCE) <= *span.end())
            };
            all += 1;
            match (foretells(&riding), foretells(&standing)) {
                (Some(true), Some(false)) => for_riding += 1,
                (Some(false), Some(true)) => for_standing += 1,
                (Some(true), None) => lost += 1,
                _ => {}
            }
        }
        // Had it stood still, it would be out of the grid by now, yet it is where it was.
        if for_riding > 2 * for_standing + 2 || 4 * lost > 3 * all {
            self.rides = true;
        } else if for_standing > for_riding || !is_same_surface(depth, *was) {
            self.rides = false;
        }
        self.reference = Some((reading.clone(), depth));
    }
}
