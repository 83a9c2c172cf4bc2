//! One node whose instances fade: the foliage node itself, or one below it.

use diorama_core::foliage::bounds::Bounds;
use diorama_core::foliage::formula::{Viewer, Volume, Zone};
use diorama_core::foliage::index::{Extent, InstanceIndex, Reach};
use glam::{Affine3A, Vec3};
use godot::classes::MultiMesh;
use godot::prelude::*;

use super::dressing::{Drawer, Dressing, Look};
use super::library::Library;
use super::uniforms::Role;
use crate::convert::{affine, extent};
use crate::server::server;

pub struct Batch {
    pub drawer: Drawer,
    role: Role,
    dressing: Option<Dressing>,
    /// The count and the box of the instances, as last polled. A change means that they have moved.
    layout: (i32, Aabb),
    /// World space, as last polled, with room for volumes that are wider than the mesh.
    pub extent: Option<Extent>,
    /// Built when a viewer first comes near with `fade_time` on.
    index: Option<(Bounds, InstanceIndex)>,
}

impl Batch {
    pub fn new(drawer: Drawer, role: Role) -> Self {
        Self { drawer, role, dressing: None, layout: Default::default(), extent: None, index: None }
    }

    pub fn undress(&mut self) {
        (self.dressing, self.extent, self.index) = (None, None, None);
    }

    /// Follows a change of mesh or material. True while the copies are not ready.
    pub fn dress(&mut self, library: &mut Library) -> bool {
        let look = Look::of(&self.drawer);
        let is_current = self
            .dressing
            .as_ref()
            .filter(|dressing| !dressing.shape.is_stale())
            .map(|dressing| &dressing.look)
            == look.as_ref();
        if !is_current || look.is_none() {
            // The old goes only once the new holds the materials that they share.
            let dressing = look.map(|look| Dressing::new(&self.drawer, look, library, self.role));
            self.undress();
            self.dressing = dressing;
        }
        self.put_on()
    }

    /// True while the copies are not ready.
    pub fn put_on(&mut self) -> bool {
        self.dressing.as_mut().is_some_and(|dressing| {
            if !dressing.is_worn() {
                dressing.put_on();
            }
            !dressing.is_worn()
        })
    }

    /// The slower checks, for edits to the instances.
    pub fn poll(&mut self, custom_bounds: Option<Bounds>, at_once: bool) {
        let Some(dressing) = &mut self.dressing else { return };
        dressing.put_on();
        dressing.poll_swap(at_once);
        let count = dressing.look.multimesh.as_ref().map_or(1, |multimesh| multimesh.get_instance_count());
        let layout = (count, self.drawer.geometry().get_aabb());
        if std::mem::replace(&mut self.layout, layout) != layout || at_once {
            self.index = None;
            dressing.set_overrides();
        }
        self.follow_transform(custom_bounds);
    }

    pub fn follow_transform(&mut self, custom_bounds: Option<Bounds>) {
        self.extent = self.bounds(custom_bounds).map(|bounds| {
            let margin =
                3.0 * bounds.widest_radius() + custom_bounds.map_or(0.0, |custom| 3.0 * custom.height);
            extent(self.layout.1)
                .grown(margin)
                .transformed(&affine(self.drawer.geometry().get_global_transform()))
        });
    }

    fn bounds(&self, custom: Option<Bounds>) -> Option<Bounds> {
        self.dressing.as_ref().map(|dressing| custom.unwrap_or(dressing.shape.bounds))
    }

    pub fn is_within(&self, reaches: &[Reach]) -> bool {
        self.extent.is_some_and(|extent| reaches.iter().any(|reach| reach.touches(&extent)))
    }

    pub fn is_in(&self, zones: &[Zone]) -> bool {
        self.extent
            .is_some_and(|extent| zones.iter().any(|zone| extent.distance_to(zone.center) < zone.reach()))
    }

    pub fn is_swapped(&self) -> bool {
        self.dressing.as_ref().is_some_and(Dressing::is_swapped)
    }

    pub fn set_overrides(&self) {
        self.dressing.iter().for_each(Dressing::set_overrides);
    }

    /// Omni and spot lights keep their shadows until an instance in them is touched.
    pub fn redraw_shadows(&self) {
        let node = self.drawer.geometry();
        server().instance_set_extra_visibility_margin(node.get_instance(), node.get_extra_cull_margin());
    }

    pub fn drop_index(&mut self) {
        self.index = None;
    }

    /// Calls `visit` with the number, the world origin and the formula's value of each instance near `viewer`.
    pub fn near(
        &mut self,
        viewer: &Viewer,
        custom_bounds: Option<Bounds>,
        mut visit: impl FnMut(u32, Vec3, f32),
    ) {
        let (Some(bounds), Some(dressing)) = (self.bounds(custom_bounds), &self.dressing) else { return };
        self.index.take_if(|(built_for, _)| *built_for != bounds);
        let (_, index) = self
            .index
            .get_or_insert_with(|| (bounds, build_index(bounds, dressing.look.multimesh.as_deref())));
        let to_world = self.drawer.drawn_transform();
        index.near(&Reach::all(viewer, &to_world.inverse()), &mut |number, instance| {
            let instance = to_world * instance;
            visit(number, instance.translation.into(), viewer.opacity(&Volume::new(bounds, &instance)));
        });
    }
}

fn build_index(bounds: Bounds, multimesh: Option<&MultiMesh>) -> InstanceIndex {
    let Some(multimesh) = multimesh else {
        return InstanceIndex::new(bounds, [Affine3A::IDENTITY].into_iter());
    };
    let buffer = multimesh.get_buffer();
    let stride = (buffer.len() / multimesh.get_instance_count().max(1) as usize).max(12);
    // Each instance begins with three rows of four.
    let transform =
        |rows: &[f32]| Affine3A::from_cols_array(&std::array::from_fn(|at| rows[at % 3 * 4 + at / 3]));
    InstanceIndex::new(bounds, buffer.as_slice().chunks_exact(stride).map(transform))
}
