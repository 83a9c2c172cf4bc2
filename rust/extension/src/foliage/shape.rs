//! A mesh's measured bounds and its copies in the server, shared by every node that draws it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use diorama_core::foliage::bounds::Bounds;
use glam::Vec3;
use godot::classes::Mesh;
use godot::classes::mesh::ArrayType;
use godot::prelude::*;

use crate::materials::watch::Watch;
use crate::runtime::convert::vec3;
use crate::runtime::server::{OwnedRid, server};
use crate::runtime::services;

pub struct Shape {
    pub mesh: Gd<Mesh>,
    pub bounds: Bounds,
    aabb: Aabb,
    watch: Watch,
    /// By their materials.
    copies: RefCell<HashMap<Vec<Rid>, Weak<OwnedRid>>>,
}

/// By their meshes.
#[derive(Default)]
struct Shapes(HashMap<InstanceId, Weak<Shape>>);

impl Shape {
    pub fn of(mesh: &Gd<Mesh>) -> Rc<Self> {
        let known = services::with(|Shapes(shapes)| shapes.get(&mesh.instance_id())?.upgrade());
        known.filter(|shape| !shape.is_stale()).unwrap_or_else(|| {
            let bounds = Bounds::measure(&vertices(mesh));
            let shape = Rc::new(Self {
                mesh: mesh.clone(),
                bounds,
                aabb: mesh.get_aabb(),
                watch: Watch::new(mesh.clone().upcast()),
                copies: RefCell::default(),
            });
            services::with(|Shapes(shapes)| {
                shapes.retain(|_, shape| shape.strong_count() > 0);
                shapes.insert(mesh.instance_id(), Rc::downgrade(&shape));
            });
            shape
        })
    }

    /// The same surfaces, with other materials.
    pub fn copy_with(&self, materials: &[Rid]) -> Rc<OwnedRid> {
        let mut copies = self.copies.borrow_mut();
        copies.get(materials).and_then(Weak::upgrade).unwrap_or_else(|| {
            let (mut server, source) = (server(), self.mesh.get_rid());
            let copy = Rc::new(OwnedRid(server.mesh_create()));
            for (surface, material) in (0..).zip(materials) {
                let mut data = server.mesh_get_surface(source, surface);
                // A MultiMesh draws no blend shapes.
                data.remove("blend_shape_data");
                data.set("material", *material);
                server.mesh_add_surface(**copy, &data);
            }
            let custom_aabb = server.mesh_get_custom_aabb(source);
            server.mesh_set_custom_aabb(**copy, custom_aabb);
            copies.retain(|_, copy| copy.strong_count() > 0);
            copies.insert(materials.to_vec(), Rc::downgrade(&copy));
            copy
        })
    }

    /// A shape holds its mesh twice.
    pub fn is_held_elsewhere(&self) -> bool {
        self.mesh.get_reference_count() > 2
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
