//! What each kind of node draws with, and where. Classes that an engine may lack are reached by name.

use glam::{Vec3, Vec4};
use godot::classes::geometry_instance_3d::VisibilityRangeFadeMode;
use godot::classes::{
    GeometryInstance3D, Label3D, Material, Mesh, MeshInstance3D, MultiMeshInstance3D, SpriteBase3D,
};
use godot::prelude::*;

use crate::materials::stand_ins;
use crate::runtime::convert::{affine, vec3};
use crate::runtime::scene_index::is;

/// The sphere of something whose place is not known.
pub const EVERYWHERE: Vec4 = Vec4::new(0.0, 0.0, 0.0, f32::INFINITY);

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Mesh,
    MultiMesh,
    Sprite,
    Label,
    GpuParticles,
    CpuParticles,
    Csg,
    GridMap,
    /// It has no materials that can be found, except for an override.
    Other,
}

impl Kind {
    /// None for a node that draws nothing.
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        let Ok(geometry) = node.clone().try_cast::<GeometryInstance3D>() else {
            return (is::<Node3D>(node) && node.is_class("GridMap")).then_some(Self::GridMap);
        };
        let by_name = [
            ("GPUParticles3D", Self::GpuParticles),
            ("CPUParticles3D", Self::CpuParticles),
            ("CSGShape3D", Self::Csg),
        ];
        Some(match () {
            () if is::<MeshInstance3D>(node) => Self::Mesh,
            () if is::<SpriteBase3D>(node) => Self::Sprite,
            () if is::<MultiMeshInstance3D>(node) => Self::MultiMesh,
            () if is::<Label3D>(node) => Self::Label,
            () => by_name
                .into_iter()
                .find(|(class, _)| geometry.is_class(*class))
                .map_or(Self::Other, |(_, kind)| kind),
        })
    }

    pub fn is_flat(self) -> bool {
        matches!(self, Self::Sprite | Self::Label)
    }
}

/// None stands for the engine's default. A sprite's or label's own are left out, and so are next passes.
pub fn materials(node: &Gd<Node3D>, kind: Kind) -> Vec<Option<Gd<Material>>> {
    if let Some(ours) = stand_ins::of(node.instance_id()) {
        return ours;
    }
    let geometry = node.clone().try_cast::<GeometryInstance3D>().ok();
    let mut materials = match geometry.as_ref().and_then(|geometry| geometry.get_material_override()) {
        Some(only) => vec![Some(only)],
        None if kind == Kind::Mesh => {
            let node = node.clone().cast::<MeshInstance3D>();
            let count = node.get_mesh().map_or(0, |mesh| mesh.get_surface_count());
            (0..count).map(|surface| node.get_active_material(surface)).collect()
        }
        None => {
            let each =
                |mesh: Gd<Mesh>| (0..mesh.get_surface_count()).map(move |at| mesh.surface_get_material(at));
            meshes(node, kind).into_iter().flat_map(each).collect()
        }
    };
    materials.extend(geometry.and_then(|geometry| geometry.get_material_overlay()).map(Some));
    materials
}

fn meshes(node: &Gd<Node3D>, kind: Kind) -> Vec<Gd<Mesh>> {
    let values: Vec<Variant> = match kind {
        Kind::MultiMesh => {
            let multimesh = node.clone().cast::<MultiMeshInstance3D>().get_multimesh();
            return multimesh.and_then(|multimesh| multimesh.get_mesh()).into_iter().collect();
        }
        Kind::GpuParticles => {
            let passes = 1..=node.get("draw_passes").try_to().unwrap_or(0);
            passes.map(|pass: i32| node.get(&format!("draw_pass_{pass}"))).collect()
        }
        Kind::CpuParticles => vec![node.get("mesh")],
        // Only the root of a combination has one, after its transform.
        Kind::Csg => node
            .clone()
            .call("get_meshes", &[])
            .try_to::<VarArray>()
            .iter()
            .flat_map(VarArray::iter_shared)
            .collect(),
        Kind::GridMap => node.get("mesh_library").try_to::<Gd<Object>>().map_or(vec![], |mut library| {
            let items: PackedInt32Array = library.call("get_item_list", &[]).try_to().unwrap_or_default();
            items.as_slice().iter().map(|item| library.call("get_item_mesh", vslice![*item])).collect()
        }),
        Kind::Mesh | Kind::Sprite | Kind::Label | Kind::Other => vec![],
    };
    values.iter().filter_map(|value| value.try_to().ok()).collect()
}

/// In its own space. None if only the server knows.
pub fn local_bounds(node: &Gd<Node3D>, kind: Kind) -> Option<Aabb> {
    let geometry = node.clone().try_cast::<GeometryInstance3D>().ok()?;
    let is_given = |bounds: &Aabb| bounds.size != Vector3::ZERO;
    let own = || match kind {
        Kind::GpuParticles | Kind::CpuParticles => node.get("visibility_aabb").try_to().ok(),
        // A skeleton takes the mesh elsewhere.
        Kind::Mesh if node.clone().cast::<MeshInstance3D>().get_skin_reference().is_some() => None,
        _ => Some(geometry.get_aabb()),
    };
    let bounds = Some(geometry.get_custom_aabb()).filter(is_given).or_else(own).filter(is_given)?;
    Some(bounds.grow(geometry.get_extra_cull_margin()))
}

/// The middle and the radius, in world space.
pub fn sphere(node: &Node3D, bounds: Option<Aabb>) -> Vec4 {
    bounds.map_or(EVERYWHERE, |bounds| {
        let transform = affine(node.get_global_transform());
        let reach = transform.matrix3.abs() * vec3(bounds.size / 2.0);
        transform.transform_point3(vec3(bounds.center())).extend(reach.length())
    })
}

/// The distances from a camera at which Forward+ fades the node in or out.
pub fn fade_margins(node: &GeometryInstance3D) -> Vec<(f32, f32)> {
    if node.get_visibility_range_fade_mode() != VisibilityRangeFadeMode::SELF {
        return vec![];
    }
    let ends = [
        (node.get_visibility_range_begin(), node.get_visibility_range_begin_margin()),
        (node.get_visibility_range_end(), node.get_visibility_range_end_margin()),
    ];
    ends.into_iter()
        .filter(|(at, margin)| *at > 0.0 && *margin > 0.0)
        .map(|(at, margin)| (at - margin, at + margin))
        .collect()
}

/// True if a camera at one of `eyes` is within a margin, or may be before the node is next looked at.
pub fn is_near_a_margin(margins: &[(f32, f32)], middle: Vec3, eyes: impl Iterator<Item = Vec3>) -> bool {
    const SLACK: f32 = 1.15;
    let mut distances = eyes.map(|eye| eye.distance(middle));
    distances.any(|distance| margins.iter().any(|(from, to)| (from / SLACK..to * SLACK).contains(&distance)))
}
