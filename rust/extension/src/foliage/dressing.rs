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
use crate::convert::affine;
use crate::server::server;

#[derive(Clone)]
pub enum Drawer {
    Many(Gd<MultiMeshInstance3D>),
    One(Gd<MeshInstance3D>),
}

impl Drawer {
    pub fn of(node: Gd<Node>) -> Option<Self> {
        node.try_cast().map(Self::Many).or_else(|node| node.try_cast().map(Self::One)).ok()
    }

    pub fn is_alive(&self) -> bool {
        match self {
            Self::Many(node) => node.is_instance_valid(),
            Self::One(node) => node.is_instance_valid(),
        }
    }

    pub fn drawn_transform(&self) -> Affine3A {
        affine(match self.clone() {
            Self::Many(mut node) => node.get_global_transform_interpolated(),
            Self::One(mut node) => node.get_global_transform_interpolated(),
        })
    }

    pub fn geometry(&self) -> &GeometryInstance3D {
        match self {
            Self::Many(node) => node,
            Self::One(node) => node,
        }
    }
}

/// What a node would draw without us.
#[derive(PartialEq)]
pub struct Look {
    pub multimesh: Option<Gd<MultiMesh>>,
    pub mesh: Gd<Mesh>,
    /// One for all surfaces, or one for each.
    materials: Vec<Option<Gd<Material>>>,
    overlay: Option<Gd<Material>>,
    is_shared: bool,
}

impl Look {
    /// None if there is nothing that could fade.
    pub fn of(drawer: &Drawer) -> Option<Self> {
        let (multimesh, mesh) = match drawer {
            Drawer::Many(node) => {
                let multimesh = node
                    .get_multimesh()
                    .filter(|multimesh| multimesh.get_transform_format() == TransformFormat::TRANSFORM_3D)?;
                let mesh = multimesh.get_mesh()?;
                (Some(multimesh), mesh)
            }
            Drawer::One(node) => (None, node.get_mesh()?),
        };
        let surface_material = |surface| match drawer {
            Drawer::Many(_) => mesh.surface_get_material(surface),
            Drawer::One(node) => node.get_active_material(surface),
        };
        let mut materials: Vec<_> = match drawer.geometry().get_material_override() {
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
            overlay: drawer.geometry().get_material_overlay(),
            is_shared,
        })
    }
}

pub struct Dressing {
    drawer: Drawer,
    pub look: Look,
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

impl Dressing {
    pub fn new(drawer: &Drawer, look: Look, library: &mut Library, role: Role) -> Self {
        let shape = Shape::of(&look.mesh);
        let materials =
            look.materials.iter().map(|source| library.get(source.clone(), &shape, role)).collect();
        let overlay = look.overlay.clone().map(|source| library.get(Some(source), &shape, role));
        Self { drawer: drawer.clone(), look, shape, materials, overlay, swap: None, worn: None }
    }

    pub fn is_worn(&self) -> bool {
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
        if let (Drawer::Many(node), Some(multimesh), 2..) =
            (&self.drawer, &self.look.multimesh, self.materials.len())
        {
            self.swap = None;
            self.swap = Some(MeshSwap::new(
                node,
                multimesh.clone(),
                &self.shape,
                &rids[..self.materials.len()],
                self.look.is_shared,
            ));
        }
        self.worn = Some(rids);
        self.set_overrides();
    }

    /// A script that assigns an override, even the one that was there, wipes ours without a trace.
    pub fn set_overrides(&self) {
        let Some(worn) = &self.worn else { return };
        self.swap.iter().for_each(MeshSwap::put_on);
        let (mut server, instance) = (server(), self.drawer.geometry().get_instance());
        match (&worn[..self.materials.len()], &self.drawer) {
            ([only], _) => server.instance_geometry_set_material_override(instance, *only),
            (each, Drawer::One(_)) => (0..).zip(each).for_each(|(surface, material)| {
                server.instance_set_surface_override_material(instance, surface, *material)
            }),
            (_, Drawer::Many(_)) => {}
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

impl Drop for Dressing {
    fn drop(&mut self) {
        if !self.is_worn() || !self.drawer.is_alive() {
            return;
        }
        let (mut server, node) = (server(), self.drawer.geometry());
        server
            .instance_geometry_set_material_override(node.get_instance(), rid(node.get_material_override()));
        server.instance_geometry_set_material_overlay(node.get_instance(), rid(node.get_material_overlay()));
        if let Drawer::One(node) = &self.drawer {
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
