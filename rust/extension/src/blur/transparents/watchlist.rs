//! Keeps up with every node that draws. The engine announces nodes that come and go, and nothing else, so each frame
//! looks at those that have changed lately and at a fixed number of the rest, mostly of those in sight.

use std::collections::HashSet;

use glam::Vec4;
use godot::prelude::*;
use indexmap::IndexMap;

use super::drawn::Kind;
use super::no_blur;
use super::watched::{Shared, Viewer, Watched};

/// For each frame: the nodes in sight that are glanced at, and the most that are passed over to find them...
const GLANCES: usize = 48;
const MOST_PASSED_OVER: usize = 512;
/// ...the nodes that are examined, in sight and again anywhere...
const EXAMINED: usize = 9;
/// ...and while nothing with a twin is in sight, those whose place is checked.
const PLACES_CHECKED: usize = 64;
/// In a small scene a round still takes this many frames, so that it costs little.
const LEAST_ROUND: usize = 4;
/// A node that has changed is glanced at in each of this many frames.
const FRAMES_RESTLESS: u32 = 600;

#[derive(Default)]
pub struct Watchlist {
    /// Before `shared`, since they let go of its twins.
    nodes: IndexMap<InstanceId, Watched>,
    /// Those with twins, close together in memory. The first is the last that was seen.
    placed: IndexMap<InstanceId, Place>,
    /// To be examined in the next frame.
    due: Vec<InstanceId>,
    /// With the frames that are left.
    restless: IndexMap<InstanceId, u32>,
    sharp_roots: HashSet<InstanceId>,
    /// Where each round has got to.
    cursors: [usize; 4],
    pub shared: Shared,
}

#[derive(Clone, Copy)]
struct Place {
    sphere: Vec4,
    scenario: Rid,
    stays_sharp: bool,
}

impl Watchlist {
    pub fn add(&mut self, node: Gd<Node>) {
        if let Some(kind) = Kind::of(&node) {
            let stays_sharp = no_blur::is_at_or_below(&node, &self.sharp_roots);
            self.due.push(node.instance_id());
            self.nodes.insert(node.instance_id(), Watched::new(node.cast(), kind, stays_sharp));
        }
    }

    pub fn remove(&mut self, node: InstanceId) {
        self.nodes.swap_remove(&node);
        self.placed.swap_remove(&node);
    }

    pub fn examine_soon(&mut self, nodes: impl IntoIterator<Item = InstanceId>) {
        self.due.extend(nodes);
    }

    pub fn examine_all_soon(&mut self) {
        self.due = self.nodes.keys().copied().collect();
    }

    pub fn set_sharp_roots(&mut self, roots: HashSet<InstanceId>) {
        for node in no_blur::affected(&self.sharp_roots, &roots) {
            if let Some(watched) = self.nodes.get_mut(&node.instance_id()) {
                watched.stays_sharp = no_blur::is_at_or_below(&node, &roots);
                self.due.push(node.instance_id());
            }
        }
        self.sharp_roots = roots;
    }

    /// Before the frame's last moment a label may not have made its mesh yet, so with `again` they stay due.
    pub fn examine_due(&mut self, again: bool) {
        let mut due = std::mem::take(&mut self.due);
        due.sort_unstable();
        due.dedup();
        for node in due {
            if let Some(at) = self.nodes.get_index_of(&node) {
                self.examine(at);
                self.due.extend((again && self.nodes[at].kind.is_flat()).then_some(node));
            }
        }
    }

    pub fn poll(&mut self) {
        self.restless.retain(|node, frames_left| {
            let Some(watched) = self.nodes.get(node) else { return false };
            *frames_left = if watched.seems_changed() { FRAMES_RESTLESS } else { *frames_left - 1 };
            self.due.extend((*frames_left == FRAMES_RESTLESS).then_some(*node));
            *frames_left > 0
        });
        self.go_round(0, GLANCES, true, |this, at| {
            if this.nodes[at].seems_changed() {
                let node = this.nodes[at].node.instance_id();
                this.restless.insert(node, FRAMES_RESTLESS);
                this.due.push(node);
            }
            1
        });
        self.examine_due(false);
        if self.nodes.len() > EXAMINED * LEAST_ROUND {
            self.go_round(1, EXAMINED, true, Self::examine);
        }
        self.go_round(2, EXAMINED, false, Self::examine);
    }

    /// Goes on from where that cursor stopped. `work` returns how much of the budget it has spent.
    fn go_round(
        &mut self,
        cursor: usize,
        budget: usize,
        only_in_sight: bool,
        work: fn(&mut Self, usize) -> usize,
    ) {
        let (budget, mut spent) = (budget.min(self.nodes.len().div_ceil(LEAST_ROUND)), 0);
        for _ in 0..self.nodes.len().min(MOST_PASSED_OVER) {
            let at = (self.cursors[cursor] + 1) % self.nodes.len();
            self.cursors[cursor] = at;
            if !only_in_sight || self.shared.viewers.iter().any(|viewer| self.nodes[at].is_seen_by(viewer)) {
                spent += work(self, at);
            }
            if spent >= budget {
                return;
            }
        }
    }

    fn examine(&mut self, at: usize) -> usize {
        let Some((&node, watched)) = self.nodes.get_index_mut(at) else { return 0 };
        let work = watched.examine(&mut self.shared);
        if watched.has_twins() {
            self.placed.insert(
                node,
                Place {
                    sphere: watched.sphere,
                    scenario: watched.scenario,
                    stays_sharp: watched.stays_sharp,
                },
            );
        } else {
            self.placed.swap_remove(&node);
        }
        self.due.extend(watched.is_waiting.then_some(node));
        work
    }

    pub fn has_twins(&self) -> bool {
        !self.placed.is_empty()
    }

    /// Whether anything with a twin may be in sight.
    pub fn shows_twins(&mut self, viewer: &Viewer, only_sharp: bool) -> bool {
        let is_seen = |place: &Place| {
            viewer.sight.takes_in(place.sphere)
                && place.scenario == viewer.scenario
                && (place.stays_sharp || !only_sharp)
        };
        if self.check_place(0).is_some_and(|place| is_seen(&place)) {
            return true;
        }
        for _ in 0..PLACES_CHECKED.min(self.placed.len()) {
            self.cursors[3] = (self.cursors[3] + 1) % self.placed.len();
            self.check_place(self.cursors[3]);
        }
        let seen = self.placed.values().position(is_seen);
        seen.inspect(|at| self.placed.swap_indices(0, *at)).is_some()
    }

    fn check_place(&mut self, at: usize) -> Option<Place> {
        let (node, place) = self.placed.get_index_mut(at)?;
        let watched = self.nodes.get_mut(node)?;
        watched.follow_motion();
        place.sphere = watched.sphere;
        Some(*place)
    }
}
