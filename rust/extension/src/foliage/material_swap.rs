//! Puts faded materials on a node in the server, and takes them off again.

use std::rc::Rc;

use glam::Affine3A;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{GeometryInstance3D, Material, Mesh, MeshInstance3D, MultiMesh, MultiMeshInstance3D};
use godot::prelude::*;

use super::faded_material::Faded;
use super::library::Library;
use super::mesh_swap::{self, MeshSwap};
use super::shape::Shape;
use super::uniforms::Role;
use crate::materials::stand_ins;
use crate::runtime::convert::affine;
use crate::runtime::server::server;

#[derive(Clone)]
pub enum Geometry {
    MultiMesh(Gd<MultiMeshInstance3D>),
    Mesh(Gd<MeshInstance3D>),
}

impl Geometry {
    pub fn of(node: Gd<Node>) -> Option<Self> {
        node.try_cast().map(Self::MultiMesh).or_else(|node| node.try_cast().map(Self::Mesh)).ok()
    }

    pub fn is_alive(&self) -> bool {
        match self {
            Self::MultiMesh(node) => node.is_instance_valid(),
            Self::Mesh(node) => node.is_instance_valid(),
        }
    }

    pub fn drawn_transform(&self) -> Affine3A {
        affine(match self.clone() {
            Self::MultiMesh(mut node) => node.get_global_transform_interpolated(),
            Self::Mesh(mut node) => node.get_global_transform_interpolated(),
        })
    }

    pub fn node(&self) -> &GeometryInstance3D {
        match self {
            Self::MultiMesh(node) => node,
            Self::Mesh(node) => node,
        }
    }
}

/// What a node would draw without us.
#[derive(PartialEq)]
pub struct Appearance {
    pub multimesh: Option<Gd<MultiMesh>>,
    pub mesh: Gd<Mesh>,
    /// One for all surfaces, or one for each.
    materials: Vec<Option<Gd<Material>>>,
    overlay: Option<Gd<Material>>,
    is_shared: bool,
}

impl Appearance {
    /// None if there is nothing that could fade.
    pub fn of(geometry: &Geometry) -> Option<Self> {
        let (multimesh, mesh) = match geometry {
            Geometry::MultiMesh(node) => {
                let multimesh = node
                    .get_multimesh()
                    .filter(|multimesh| multimesh.get_transform_format() == TransformFormat::TRANSFORM_3D)?;
                let mesh = multimesh.get_mesh()?;
                (Some(multimesh), mesh)
            }
            Geometry::Mesh(node) => (None, node.get_mesh()?),
        };
        let surface_material = |surface| match geometry {
            Geometry::MultiMesh(_) => mesh.surface_get_material(surface),
            Geometry::Mesh(node) => node.get_active_material(surface),
        };
        let mut materials: Vec<_> = match geometry.node().get_material_override() {
            Some(material) => vec![Some(material)],
            None => (0..mesh.get_surface_count()).map(surface_material).collect(),
        };
        if materials.iter().all(|material| *material == materials[0]) {
            materials.truncate(1);
        }
        let is_shared = materials.len() > 1 && multimesh.as_ref().is_some_and(mesh_swap::is_shared);
        (!materials.is_empty()).then(|| Self {
            multimesh,
            mesh,
            materials,
            overlay: geometry.node().get_material_overlay(),
            is_shared,
        })
    }
}

pub struct MaterialSwap {
    geometry: Geometry,
    node_id: InstanceId,
    pub appearance: Appearance,
    pub shape: Rc<Shape>,
    materials: Vec<Faded>,
    overlay: Option<Faded>,
    swap: Option<MeshSwap>,
    /// What the server has been given, once every copy was ready.
    worn: Option<Vec<Rid>>,
}

fn rid(material: Option<Gd<Material>>) -> Rid {
    material.map_or(Rid::Invalid, |material| material.get_rid())
}

impl MaterialSwap {
    pub fn new(geometry: &Geometry, appearance: Appearance, library: &mut Library, role: Role) -> Self {
        let shape = Shape::of(&appearance.mesh);
        let materials =
            appearance.materials.iter().map(|source| library.get(source.clone(), &shape, role)).collect();
        let overlay = appearance.overlay.clone().map(|source| library.get(Some(source), &shape, role));
        let node_id = match geometry {
            Geometry::MultiMesh(node) => node.instance_id(),
            Geometry::Mesh(node) => node.instance_id(),
        };
        Self {
            geometry: geometry.clone(),
            node_id,
            appearance,
            shape,
            materials,
            overlay,
            swap: None,
            worn: None,
        }
    }

    pub fn is_on(&self) -> bool {
        self.worn.is_some()
    }

    /// Does nothing until every copy is ready, or if the server has them already.
    pub fn put_on(&mut self) {
        let all = || self.materials.iter().chain(&self.overlay);
        if !all().all(|faded| faded.borrow().is_ready()) {
            return;
        }
        let rids: Vec<Rid> = all().map(|faded| rid(faded.borrow().drawn())).collect();
        if self.worn.as_ref() == Some(&rids) {
            return;
        }
        if let (Geometry::MultiMesh(node), Some(multimesh), 2..) =
            (&self.geometry, &self.appearance.multimesh, self.materials.len())
        {
            self.swap = None;
            self.swap = Some(MeshSwap::new(
                node,
                multimesh.clone(),
                &self.shape,
                &rids[..self.materials.len()],
                self.appearance.is_shared,
            ));
        }
        stand_ins::set(self.node_id, Some(all().map(|faded| faded.borrow().drawn()).collect()));
        self.worn = Some(rids);
        self.set_overrides();
    }

    /// A script that assigns an override, even the one that was there, wipes ours without a trace.
    pub fn set_overrides(&self) {
        let Some(worn) = &self.worn else { return };
        self.swap.iter().for_each(MeshSwap::put_on);
        let (mut server, instance) = (server(), self.geometry.node().get_instance());
        match (&worn[..self.materials.len()], &self.geometry) {
            ([only], _) => server.instance_geometry_set_material_override(instance, *only),
            (each, Geometry::Mesh(_)) => (0..).zip(each).for_each(|(surface, material)| {
                server.instance_set_surface_override_material(instance, surface, *material)
            }),
            (_, Geometry::MultiMesh(_)) => {}
        }
        if let Some(overlay) = worn.get(self.materials.len()) {
            server.instance_geometry_set_material_overlay(instance, *overlay);
        }
    }

    pub fn is_swapped(&self) -> bool {
        self.swap.is_some()
    }

    pub fn poll_swap(&mut self, at_once: bool) {
        self.swap.iter_mut().for_each(|swap| swap.poll(at_once));
    }
}

impl Drop for MaterialSwap {
    fn drop(&mut self) {
        if self.is_on() {
            stand_ins::set(self.node_id, None);
        }
        if !self.is_on() || !self.geometry.is_alive() {
            return;
        }
        let (mut server, node) = (server(), self.geometry.node());
        server
            .instance_geometry_set_material_override(node.get_instance(), rid(node.get_material_override()));
        server.instance_geometry_set_material_overlay(node.get_instance(), rid(node.get_material_overlay()));
        if let Geometry::Mesh(node) = &self.geometry {
            for surface in 0..node.get_surface_override_material_count() {
                server.instance_set_surface_override_material(
                    node.get_instance(),
                    surface,
                    rid(node.get_surface_override_material(surface)),
                );
            }
        }
    }
}
