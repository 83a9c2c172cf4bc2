//! One node whose instances fade: the foliage node itself, or one below it.

use diorama_core::foliage::bounds::Bounds;
use diorama_core::foliage::formula::{Viewer, Volume, Zone};
use diorama_core::foliage::index::{Extent, InstanceIndex, Reach};
use glam::{Affine3A, Vec3};
use godot::classes::MultiMesh;
use godot::prelude::*;

use super::library::Library;
use super::material_swap::{Appearance, Geometry, MaterialSwap};
use super::uniforms::Role;
use crate::runtime::convert::{affine, extent};
use crate::runtime::server::server;

pub struct Batch {
    pub geometry: Geometry,
    role: Role,
    material_swap: Option<MaterialSwap>,
    /// The count and the box of the instances, as last polled. A change means that they have moved.
    layout: (i32, Aabb),
    /// World space, as last polled, with room for volumes that are wider than the mesh.
    pub extent: Option<Extent>,
    /// Built when a viewer first comes near with `fade_time` on.
    index: Option<(Bounds, InstanceIndex)>,
}

impl Batch {
    pub fn new(geometry: Geometry, role: Role) -> Self {
        Self { geometry, role, material_swap: None, layout: Default::default(), extent: None, index: None }
    }

    pub fn restore(&mut self) {
        (self.material_swap, self.extent, self.index) = (None, None, None);
    }

    /// Follows a change of mesh or material. True while the copies are not ready.
    pub fn follow_appearance(&mut self, library: &mut Library) -> bool {
        let appearance = Appearance::of(&self.geometry);
        let is_current = self
            .material_swap
            .as_ref()
            .filter(|material_swap| !material_swap.shape.is_stale())
            .map(|material_swap| &material_swap.appearance)
            == appearance.as_ref();
        if !is_current || appearance.is_none() {
            // The old goes only once the new holds the materials that they share.
            let material_swap = appearance
                .map(|appearance| MaterialSwap::new(&self.geometry, appearance, library, self.role));
            self.restore();
            self.material_swap = material_swap;
        }
        self.put_on()
    }

    /// True while the copies are not ready.
    pub fn put_on(&mut self) -> bool {
        self.material_swap.as_mut().is_some_and(|material_swap| {
            if !material_swap.is_on() {
                material_swap.put_on();
            }
            !material_swap.is_on()
        })
    }

    /// The slower checks, for edits to the instances.
    pub fn poll(&mut self, custom_bounds: Option<Bounds>, at_once: bool) {
        let Some(material_swap) = &mut self.material_swap else { return };
        material_swap.put_on();
        material_swap.poll_swap(at_once);
        let count =
            material_swap.appearance.multimesh.as_ref().map_or(1, |multimesh| multimesh.get_instance_count());
        let layout = (count, self.geometry.node().get_aabb());
        if std::mem::replace(&mut self.layout, layout) != layout || at_once {
            self.index = None;
            material_swap.set_overrides();
        }
        self.follow_transform(custom_bounds);
    }

    pub fn follow_transform(&mut self, custom_bounds: Option<Bounds>) {
        self.extent = self.bounds(custom_bounds).map(|bounds| {
            let margin =
                3.0 * bounds.widest_radius() + custom_bounds.map_or(0.0, |custom| 3.0 * custom.height);
            extent(self.layout.1)
                .grown(margin)
                .transformed(&affine(self.geometry.node().get_global_transform()))
        });
    }

    fn bounds(&self, custom: Option<Bounds>) -> Option<Bounds> {
        self.material_swap.as_ref().map(|material_swap| custom.unwrap_or(material_swap.shape.bounds))
    }

    pub fn is_within(&self, reaches: &[Reach]) -> bool {
        self.extent.is_some_and(|extent| reaches.iter().any(|reach| reach.touches(&extent)))
    }

    pub fn is_in(&self, zones: &[Zone]) -> bool {
        self.extent
            .is_some_and(|extent| zones.iter().any(|zone| extent.distance_to(zone.center) < zone.reach()))
    }

    pub fn is_swapped(&self) -> bool {
        self.material_swap.as_ref().is_some_and(MaterialSwap::is_swapped)
    }

    pub fn set_overrides(&self) {
        self.material_swap.iter().for_each(MaterialSwap::set_overrides);
    }

    /// Omni and spot lights keep their shadows until an instance in them is touched.
    pub fn redraw_shadows(&self) {
        let node = self.geometry.node();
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
        let (Some(bounds), Some(material_swap)) = (self.bounds(custom_bounds), &self.material_swap) else {
            return;
        };
        self.index.take_if(|(built_for, _)| *built_for != bounds);
        let (_, index) = self.index.get_or_insert_with(|| {
            (bounds, build_index(bounds, material_swap.appearance.multimesh.as_deref()))
        });
        let to_world = self.geometry.drawn_transform();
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
