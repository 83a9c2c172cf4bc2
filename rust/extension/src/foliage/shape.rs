//! A mesh's measured bounds, shared by every node that draws it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use diorama_core::foliage::bounds::Bounds;
use glam::Vec3;
use godot::classes::Mesh;
use godot::classes::mesh::ArrayType;
use godot::prelude::*;

use super::watch::Watch;
use crate::convert::vec3;

pub struct Shape {
    pub mesh: Gd<Mesh>,
    pub bounds: Bounds,
    aabb: Aabb,
    watch: Watch,
}

thread_local! {
    static SHAPES: RefCell<HashMap<InstanceId, Weak<Shape>>> = RefCell::default();
}

impl Shape {
    pub fn of(mesh: &Gd<Mesh>) -> Rc<Self> {
        let known = SHAPES.with_borrow(|shapes| shapes.get(&mesh.instance_id())?.upgrade());
        known.filter(|shape| !shape.is_stale()).unwrap_or_else(|| {
            let bounds = Bounds::measure(&vertices(mesh));
            let shape = Rc::new(Self {
                mesh: mesh.clone(),
                bounds,
                aabb: mesh.get_aabb(),
                watch: Watch::new(mesh.clone().upcast()),
            });
            SHAPES.with_borrow_mut(|shapes| {
                shapes.retain(|_, shape| shape.strong_count() > 0);
                shapes.insert(mesh.instance_id(), Rc::downgrade(&shape));
            });
            shape
        })
    }

    pub fn is_stale(&self) -> bool {
        self.mesh.get_aabb() != self.aabb || self.watch.has_changed()
    }
}

fn vertices(mesh: &Mesh) -> Vec<Vec3> {
    let positions = |surface| {
        mesh.surface_get_arrays(surface)
            .get(ArrayType::VERTEX.ord() as usize)?
            .try_to::<PackedVector3Array>()
            .ok()
    };
    (0..mesh.get_surface_count())
        .filter_map(positions)
        .flat_map(|positions| positions.to_vec())
        .map(vec3)
        .collect()
}
