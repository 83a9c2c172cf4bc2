//! One node that draws, and the twins that it needs.

use std::rc::Rc;

use diorama_core::blur::view::Sight;
use diorama_core::rewrite::twin::Purpose;
use glam::Vec4;
use godot::classes::{GeometryInstance3D, Material};
use godot::prelude::*;

use super::drawn::{self, Kind};
use super::flat::{self, Style, Texturing};
use super::transparency::Transparencies;
use super::twin_shaders::TwinMaterials;
use super::twins::{Held, Twins};
use crate::runtime::convert::vec3;
use crate::runtime::server::{Renderer, renderer, server};

/// A chain of next passes can be a circle.
const MOST_PASSES: usize = 8;

/// A camera that blurs, as of its last frame.
#[derive(Clone, Copy)]
pub struct Viewer {
    pub scenario: Rid,
    pub sight: Sight,
}

/// What all nodes share.
#[derive(Default)]
pub struct Shared {
    pub twins: Twins,
    pub viewers: Vec<Viewer>,
    transparencies: Transparencies,
}

/// What scripts change most often, and can be read quickly.
#[derive(Clone, Copy, PartialEq)]
struct Glance {
    is_faded: bool,
    material_override: Option<InstanceId>,
    /// A label's first material, or a sprite's texture.
    own: Rid,
}

pub struct Watched {
    pub node: Gd<Node3D>,
    geometry: Option<Gd<GeometryInstance3D>>,
    pub kind: Kind,
    pub scenario: Rid,
    /// It is in the group `no_blur`, or below a node that is.
    pub stays_sharp: bool,
    bounds: Option<Aabb>,
    pub sphere: Vec4,
    glance: Option<Glance>,
    twins: Vec<Held>,
    /// By the server's material that each is the next pass of.
    flat_twins: Vec<(Rid, Rc<TwinMaterials>)>,
    /// The twin that is drawn as its overlay.
    overlay: Option<Rid>,
    /// It must be examined again in the next frame.
    pub is_waiting: bool,
}

impl Watched {
    pub fn new(node: Gd<Node3D>, kind: Kind, stays_sharp: bool) -> Self {
        Self {
            geometry: node.clone().try_cast().ok(),
            scenario: node.get_world_3d().map_or(Rid::Invalid, |world| world.get_scenario()),
            node,
            kind,
            stays_sharp,
            bounds: None,
            sphere: drawn::EVERYWHERE,
            glance: None,
            twins: vec![],
            flat_twins: vec![],
            overlay: None,
            is_waiting: false,
        }
    }

    pub fn has_twins(&self) -> bool {
        !self.twins.is_empty() || !self.flat_twins.is_empty()
    }

    pub fn is_seen_by(&self, viewer: &Viewer) -> bool {
        self.scenario == viewer.scenario && viewer.sight.takes_in(self.sphere)
    }

    pub fn follow_motion(&mut self) {
        self.sphere = drawn::sphere(&self.node, self.bounds);
    }

    fn glance(&self) -> Option<Glance> {
        let geometry = self.geometry.as_ref()?;
        let own = match self.kind {
            Kind::Label => flat::materials(geometry).next(),
            Kind::Sprite => self.flat_twins.first().map(|(material, _)| Texturing::texture_of(*material)),
            _ => None,
        };
        Some(Glance {
            is_faded: renderer() == Renderer::ForwardPlus && geometry.get_transparency() > 0.0,
            material_override: geometry.get_material_override().map(|material| material.instance_id()),
            own: own.unwrap_or(Rid::Invalid),
        })
    }

    pub fn seems_changed(&self) -> bool {
        self.glance() != self.glance
    }

    /// Reads everything about the node. Returns roughly how many nodes' worth of work that was.
    pub fn examine(&mut self, shared: &mut Shared) -> usize {
        self.bounds = drawn::local_bounds(&self.node, self.kind);
        self.follow_motion();
        let is_blurred = shared.viewers.iter().any(|viewer| viewer.scenario == self.scenario);
        let materials = if is_blurred { drawn::materials(&self.node, self.kind) } else { vec![] };
        let is_faded = self.is_faded(&shared.viewers);

        let passes = materials.iter().flat_map(|first| {
            std::iter::successors(first.clone(), |material| material.get_next_pass()).take(MOST_PASSES)
        });
        let transparent: Vec<Gd<Material>> =
            passes.filter(|material| is_faded || shared.transparencies.is_transparent(material)).collect();
        let mut twins: Vec<Held> = transparent.iter().map(|material| shared.twins.after(material)).collect();
        let sharp =
            self.stays_sharp.then(|| self.sharp_twin(&materials, &transparent, &mut shared.twins)).flatten();
        self.is_waiting = sharp.as_ref().is_some_and(|held| !held.twin.borrow().is_known());
        self.wear_overlay(
            sharp.as_ref().map(|held| held.twin.borrow()).as_ref().and_then(|twin| twin.materials.as_ref()),
        );
        twins.extend(sharp);
        self.twins = twins;

        if let Some(geometry) = self.geometry.clone().filter(|_| self.kind.is_flat()) {
            let style = Style::of(&geometry);
            let needs_twins = style.is_transparent() || is_faded || self.stays_sharp;
            let draws_its_own = is_blurred && geometry.get_material_override().is_none();
            if style.is_drawn_among_twins && draws_its_own {
                flat::make_way(&geometry);
                self.is_waiting = true;
            }
            self.hang_flat_twins(
                &geometry,
                (needs_twins && draws_its_own).then_some((style, &mut shared.twins)),
            );
        }
        self.glance = self.glance();
        1 + materials.len() / 2 + 2 * usize::from(self.kind.is_flat())
    }

    /// Only Forward+ fades nodes, and then draws them as transparent things.
    fn is_faded(&self, viewers: &[Viewer]) -> bool {
        self.geometry.as_ref().filter(|_| renderer() == Renderer::ForwardPlus).is_some_and(|geometry| {
            let middle = if self.bounds.is_some() {
                self.sphere.truncate()
            } else {
                vec3(geometry.get_global_position())
            };
            let eyes = viewers.iter().map(|viewer| viewer.sight.position);
            geometry.get_transparency() > 0.0
                || drawn::is_near_a_margin(&drawn::fade_margins(geometry), middle, eyes)
        })
    }

    fn users_overlay(&self) -> Rid {
        let overlay = self.geometry.as_ref().and_then(|geometry| geometry.get_material_overlay());
        overlay.map_or(Rid::Invalid, |overlay| overlay.get_rid())
    }

    /// One serves for all of the node's materials, so opaque ones come first.
    fn sharp_twin(
        &self,
        materials: &[Option<Gd<Material>>],
        transparent: &[Gd<Material>],
        twins: &mut Twins,
    ) -> Option<Held> {
        let is_opaque = |material: &&Option<_>| material.as_ref().is_none_or(|it| !transparent.contains(it));
        let (material, purpose) = match materials.iter().find(is_opaque) {
            Some(opaque) => (opaque, Purpose::SharpOpaque),
            None => (materials.first()?, Purpose::Sharp),
        };
        Some(twins.as_overlay(material.clone(), purpose, self.users_overlay()))
    }

    /// Others may share its materials, so what makes this node sharp goes on the node itself.
    fn wear_overlay(&mut self, materials: Option<&TwinMaterials>) {
        let twin = materials.map(TwinMaterials::first);
        if let Some(geometry) = &self.geometry
            && std::mem::replace(&mut self.overlay, twin) != twin
        {
            materials.inspect(|materials| materials.set_next_pass(self.users_overlay()));
            server().instance_geometry_set_material_overlay(
                geometry.get_instance(),
                twin.unwrap_or(self.users_overlay()),
            );
        }
    }

    fn hang_flat_twins(&mut self, geometry: &GeometryInstance3D, mut wanted: Option<(Style, &mut Twins)>) {
        let purpose = if self.stays_sharp { Purpose::Sharp } else { Purpose::Blurred };
        let before = std::mem::take(&mut self.flat_twins);
        let is_needed = wanted.is_some() || !before.is_empty();
        for material in is_needed.then(|| flat::materials(geometry)).into_iter().flatten() {
            let twin = wanted.as_mut().and_then(|(style, twins)| twins.of_flat(*style, purpose, material));
            self.is_waiting |= wanted.is_some() && twin.is_none();
            let rid = twin.as_ref().map(|twin| twin.first());
            if rid != before.iter().find(|(known, _)| *known == material).map(|(_, twin)| twin.first()) {
                server().material_set_next_pass(material, rid.unwrap_or(Rid::Invalid));
            }
            self.flat_twins.extend(twin.map(|twin| (material, twin)));
        }
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        if let Some(geometry) = self.geometry.as_ref().filter(|node| node.is_instance_valid()).cloned() {
            self.wear_overlay(None);
            self.hang_flat_twins(&geometry, None);
        }
    }
}
