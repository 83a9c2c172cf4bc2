//! Which nodes a foliage node fades, and whose turn it is to be polled.

use std::collections::HashMap;

use diorama_core::foliage::bounds::Bounds;
use diorama_core::foliage::timed::InstanceKey;
use godot::prelude::*;

use super::batch::Batch;
use super::library::Library;
use super::material_swap::Geometry;
use super::mesh_swap;
use super::uniforms::Role;
use crate::runtime::scene_index;

const OPT_OUT_GROUP: &str = "no_fade";
pub const MULTIMESHES: i64 = 1;
pub const MESHES: i64 = 2;

/// What a poll goes by.
pub struct Scope<'a> {
    pub foliage: &'a Gd<Node>,
    pub include_children: i64,
    pub custom_bounds: Option<Bounds>,
}

#[derive(Default)]
pub struct Batches {
    /// The node's own comes first. Each is with its key in the running fades.
    all: Vec<(i64, Batch)>,
    places: HashMap<InstanceId, usize>,
    /// The `include_children` that the tree was last searched for.
    searched: Option<i64>,
    moved: Vec<InstanceId>,
    /// Some are waiting for their materials.
    awaits_materials: bool,
    sharing_seen: u64,
    next_polled: usize,
    opt_out_group: Option<StringName>,
}

impl Batches {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (i64, &mut Batch)> {
        self.all.iter_mut().filter(|(_, batch)| batch.extent.is_some()).map(|(key, batch)| (*key, batch))
    }

    pub fn own(&mut self) -> Option<&mut Batch> {
        self.all.first_mut().map(|(_, batch)| batch)
    }

    /// `children` have entered or left the tree.
    pub fn notice(&mut self, children: Vec<InstanceId>) {
        if self.searched.is_some() {
            self.moved.extend(children);
        }
    }

    /// Takes in what is new, lets go of what has left, and follows the node's own mesh and materials.
    pub fn settle(&mut self, scope: &Scope, library: &mut Library) {
        if self.searched.replace(scope.include_children) != Some(scope.include_children) {
            self.search(scope);
        }
        for id in std::mem::take(&mut self.moved) {
            let node = Gd::<Node>::try_from_instance_id(id)
                .ok()
                .filter(|node| node == scope.foliage || scope.foliage.is_ancestor_of(node));
            match (node.and_then(Geometry::of), self.places.get(&id).copied()) {
                (Some(_), Some(place)) => self.poll_one(place, scope, library, true),
                (Some(geometry), None) => {
                    let (key, role) = match geometry {
                        _ if self.all.is_empty() => (InstanceKey::OWN, Role::Own),
                        Geometry::MultiMesh(_) => (id.to_i64(), Role::Child),
                        Geometry::Mesh(_) => (id.to_i64(), Role::ChildMesh),
                    };
                    self.places.insert(id, self.all.len());
                    self.all.push((key, Batch::new(geometry, role)));
                    self.poll_one(self.all.len() - 1, scope, library, true);
                }
                (None, Some(place)) => self.remove(id, place),
                (None, None) => {}
            }
        }
        // A new node may share a MultiMesh that has our mesh on it.
        if std::mem::replace(&mut self.sharing_seen, mesh_swap::arrivals()) != self.sharing_seen {
            self.awaits_materials |= self
                .all
                .iter_mut()
                .filter(|(_, batch)| batch.is_swapped())
                .fold(false, |any, (_, batch)| batch.follow_appearance(library) | any);
        }
        if let Some((_, own)) = self.all.first_mut() {
            self.awaits_materials |= own.follow_appearance(library);
            if own.extent.is_none() {
                own.poll(scope.custom_bounds, true);
            }
        }
        self.put_on();
    }

    pub fn put_on(&mut self) {
        if self.awaits_materials {
            let alive = self.all.iter_mut().filter(|(_, batch)| batch.geometry.is_alive());
            self.awaits_materials = alive.fold(false, |any, (_, batch)| batch.put_on() | any);
        }
    }

    fn search(&mut self, scope: &Scope) {
        let known: Vec<InstanceId> = self.places.keys().copied().collect();
        let below = scene_index::descendants(scope.foliage, "GeometryInstance3D");
        self.moved = [scope.foliage.instance_id()]
            .into_iter()
            .chain(below.iter_shared().map(|node| node.instance_id()))
            .chain(known)
            .collect();
    }

    pub fn search_again(&mut self) {
        self.searched = self.searched.map(|_| -1);
    }

    fn remove(&mut self, id: InstanceId, place: usize) {
        self.places.remove(&id);
        self.all.swap_remove(place);
        if let Some((key, _)) = self.all.get(place) {
            self.places.insert(InstanceId::from_i64(*key), place);
        }
    }

    /// Polls the next `count`. Children that `may_fade` get their overrides again, in case a scatter
    /// tool has reset them; that redraws cached shadows, so the others do without.
    pub fn poll(
        &mut self,
        count: usize,
        scope: &Scope,
        library: &mut Library,
        may_fade: impl Fn(&Batch) -> bool,
    ) {
        for _ in 0..count.min(self.all.len()) {
            self.next_polled = (self.next_polled + 1) % self.all.len();
            self.poll_one(self.next_polled, scope, library, false);
            let (key, batch) = &self.all[self.next_polled];
            if *key != InstanceKey::OWN && may_fade(batch) {
                batch.set_overrides();
            }
        }
    }

    fn poll_one(&mut self, place: usize, scope: &Scope, library: &mut Library, at_once: bool) {
        let (key, batch) = &mut self.all[place];
        let group = self.opt_out_group.get_or_insert_with(|| OPT_OUT_GROUP.into());
        if *key == InstanceKey::OWN || is_included(&batch.geometry, scope, group) {
            self.awaits_materials |= batch.follow_appearance(library);
            batch.poll(scope.custom_bounds, at_once);
        } else {
            batch.restore();
        }
    }
}

fn is_included(geometry: &Geometry, scope: &Scope, opt_out_group: &StringName) -> bool {
    let (flag, node) = match geometry.clone() {
        Geometry::MultiMesh(node) => (MULTIMESHES, node.upcast::<Node>()),
        Geometry::Mesh(node) => (MESHES, node.upcast()),
    };
    let mut branch =
        std::iter::successors(Some(node), |node| node.get_parent()).take_while(|node| node != scope.foliage);
    scope.include_children & flag != 0
        && branch.all(|node| !node.is_in_group(opt_out_group) && !node.is_class("FadingFoliage"))
}
