//! Fades that run by the clock, kept only for instances that are not fully drawn.

use std::collections::BTreeMap;

use glam::Vec3;

/// An instance sets off when the formula falls under the first, and comes back above the second.
const LEAVE_BELOW: f32 = 0.4;
const RETURN_ABOVE: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct InstanceKey {
    /// Tells apart the nodes that draw. [`InstanceKey::OWN`] is the foliage node itself.
    pub batch: i64,
    pub number: u32,
}

impl InstanceKey {
    pub const OWN: i64 = 0;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fade {
    /// The opacity that the camera and the targets leave.
    pub seen: f32,
    /// The opacity that hiding or showing has reached, while that is under way.
    pub shown: Option<f32>,
    /// World space. Tells apart instances of the same number in different nodes.
    pub origin: Vec3,
    leaving: bool,
    /// The formula has been heard from since the last step, and is not above [`RETURN_ABOVE`].
    held: bool,
    hidden: bool,
}

const AT_REST: Fade =
    Fade { seen: 1.0, shown: None, origin: Vec3::ZERO, leaving: false, held: false, hidden: false };

#[derive(Default)]
pub struct TimedFades {
    fades: BTreeMap<InstanceKey, Fade>,
    changed: bool,
}

impl TimedFades {
    /// Gives this frame's value of the formula. Instances that get none count as fully opaque.
    pub fn observe(&mut self, key: InstanceKey, origin: Vec3, opacity: f32) {
        if opacity < LEAVE_BELOW {
            self.fades.entry(key).or_insert(AT_REST).leaving = true;
        }
        if let Some(fade) = self.fades.get_mut(&key) {
            self.changed |= fade.origin != origin;
            fade.origin = origin;
            fade.held = opacity <= RETURN_ABOVE;
        }
    }

    /// Starts an instance of the node's own on its way to being `hidden`, from the opposite.
    pub fn set_hidden(&mut self, number: u32, hidden: bool) {
        let fade = self.fades.entry(InstanceKey { batch: InstanceKey::OWN, number }).or_insert(AT_REST);
        fade.shown.get_or_insert(hidden.into());
        fade.hidden = hidden;
        self.changed = true;
    }

    /// Moves every fade on by `share` of its whole length. True if anything is drawn differently.
    pub fn step(&mut self, share: f32) -> bool {
        let advance = |opacity: f32, out: bool| (opacity + if out { -share } else { share }).clamp(0.0, 1.0);
        let mut changed = std::mem::take(&mut self.changed);
        self.fades.retain(|_, fade| {
            let before = (fade.seen, fade.shown);
            fade.leaving &= std::mem::take(&mut fade.held);
            fade.seen = advance(fade.seen, fade.leaving);
            let end = f32::from(!fade.hidden);
            fade.shown = fade.shown.map(|shown| advance(shown, fade.hidden)).filter(|shown| *shown != end);
            changed |= before != (fade.seen, fade.shown);
            fade.leaving || fade.seen < 1.0 || fade.shown.is_some()
        });
        changed
    }

    pub fn get(&self, key: InstanceKey) -> Fade {
        self.fades.get(&key).copied().unwrap_or(AT_REST)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&InstanceKey, &Fade)> {
        self.fades.iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: InstanceKey = InstanceKey { batch: InstanceKey::OWN, number: 3 };

    #[test]
    fn a_fade_finishes_and_turns_only_past_its_thresholds() {
        let mut fades = TimedFades::default();
        let steps = [(0.5, 1.0), (0.3, 0.5), (0.5, 0.0), (0.59, 0.0), (0.7, 0.5), (0.5, 1.0)];
        for (formula, expected) in steps {
            fades.observe(KEY, Vec3::ZERO, formula);
            fades.step(0.5);
            assert_eq!(fades.get(KEY).seen, expected, "at {formula}");
        }
        assert_eq!(fades.iter().len(), 0);
        assert!(!fades.step(0.5));
    }

    #[test]
    fn hiding_turns_round_where_it_is() {
        let mut fades = TimedFades::default();
        fades.set_hidden(KEY.number, true);
        fades.step(0.5);
        fades.set_hidden(KEY.number, false);
        fades.step(0.25);
        assert_eq!(fades.get(KEY).shown, Some(0.75));
        fades.step(0.25);
        assert_eq!(fades.iter().len(), 0);
    }
}
