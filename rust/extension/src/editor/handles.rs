//! What all the gizmos share: drawing in world space, and handles that each drag one property.

use std::f32::consts::TAU;

use glam::Vec3;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Camera3D, EditorInterface, EditorNode3DGizmo, EditorNode3DGizmoPlugin};
use godot::prelude::*;

use crate::runtime::convert::{vec3, vector3};

/// The strong and the faint material, on a node that is selected and on one that is not.
const MATERIALS: [[&str; 2]; 2] = [["strong", "faint"], ["strong apart", "faint apart"]];
/// The editor multiplies alpha by this on a node that is not selected.
const DIMMING: f32 = 0.3;

pub fn with_materials(mut plugin: Gd<EditorNode3DGizmoPlugin>, color: Color) -> Gd<EditorNode3DGizmoPlugin> {
    for ([strong, faint], alpha) in MATERIALS.into_iter().zip([1.0, 1.0 / DIMMING]) {
        plugin.create_material(strong, color.with_alpha(alpha));
        plugin.create_material(faint, color.with_alpha(alpha / 2.0));
    }
    plugin.create_handle_material("handles");
    plugin
}

/// World space.
pub struct Ray {
    origin: Vec3,
    direction: Vec3,
}

impl Ray {
    pub fn under(camera: &Camera3D, cursor: Vector2) -> Self {
        Self {
            origin: vec3(camera.project_ray_origin(cursor)),
            direction: vec3(camera.project_ray_normal(cursor)),
        }
    }

    /// How far along the line from `start` in the unit direction `axis` the ray passes closest.
    pub fn along(&self, start: Vec3, axis: Vec3) -> Option<f32> {
        let across = axis.reject_from_normalized(self.direction);
        (across.length() > 1e-3).then(|| (self.origin - start).dot(across) / across.length_squared())
    }

    /// Where the ray meets the plane through `point`. A plane seen edge-on gives none.
    pub fn on_plane(&self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let slope = self.direction.dot(normal);
        (slope.abs() > 1e-3).then(|| self.origin + self.direction * (point - self.origin).dot(normal) / slope)
    }
}

pub struct Handle {
    pub id: i32,
    /// World space.
    pub position: Vec3,
}

/// Pairs of points in world space, each pair a line.
#[derive(Default)]
pub struct Drawing {
    pub strong: Vec<Vec3>,
    pub faint: Vec<Vec3>,
    pub handles: Vec<Handle>,
}

pub fn outline(corners: &[Vec3]) -> impl Iterator<Item = Vec3> {
    (0..corners.len()).flat_map(|at| [corners[at], corners[(at + 1) % corners.len()]])
}

pub fn circle(center: Vec3, across: Vec3, up: Vec3) -> Vec<Vec3> {
    let corners: Vec<Vec3> = (0..48)
        .map(|step| step as f32 / 48.0 * TAU)
        .map(|angle| center + across * angle.cos() + up * angle.sin())
        .collect();
    outline(&corners).collect()
}

impl Drawing {
    pub fn show(
        self,
        plugin: &mut EditorNode3DGizmoPlugin,
        gizmo: &mut Gd<EditorNode3DGizmo>,
        node: &Node3D,
        is_selected: bool,
    ) {
        let to_node = node.get_global_transform().affine_inverse();
        let local = |points: Vec<Vec3>| {
            points.into_iter().map(|point| to_node * vector3(point)).collect::<PackedVector3Array>()
        };
        for (lines, material) in
            [self.strong, self.faint].into_iter().zip(MATERIALS[usize::from(!is_selected)])
        {
            let material = plugin.get_material_ex(material).gizmo(&*gizmo).done();
            gizmo.add_lines(&local(lines), material.as_ref());
        }
        if self.handles.is_empty() {
            return;
        }
        let material = plugin.get_material_ex("handles").gizmo(&*gizmo).done();
        let points = local(self.handles.iter().map(|handle| handle.position).collect());
        if is_selected {
            gizmo.add_handles(
                &points,
                material.as_ref(),
                &self.handles.iter().map(|handle| handle.id).collect(),
            );
        } else {
            // The editor shows handles only on the selected node, so these are just their pictures.
            let (mut mesh, mut arrays) = (ArrayMesh::new_gd(), VarArray::new());
            arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
            arrays.set(ArrayType::VERTEX.ord() as usize, &points.to_variant());
            mesh.add_surface_from_arrays(PrimitiveType::POINTS, &arrays);
            gizmo.add_mesh_ex(&mesh).material(material.as_ref()).done();
        }
    }
}

pub fn selected() -> Array<Gd<Node>> {
    EditorInterface::singleton()
        .get_selection()
        .map(|selection| selection.get_selected_nodes())
        .unwrap_or_default()
}

/// For a gizmo that edits the node that it is on.
pub fn itself(node: &Gd<Node3D>) -> Option<Gd<Node>> {
    Some(node.clone().upcast())
}

/// Ends a drag of `property`, as one step that can be undone.
pub fn commit(mut node: Gd<Node>, property: &str, before: &Variant, cancel: bool) {
    match EditorInterface::singleton().get_editor_undo_redo().filter(|_| !cancel) {
        Some(mut history) => {
            history.create_action(&format!("Set {property}"));
            history.add_do_property(&node, property, &node.get(property));
            history.add_undo_property(&node, property, before);
            history.commit_action();
        }
        None => node.set(property, before),
    }
}

/// Declares a gizmo plugin from `$draw(node) -> Option<Drawing>` and `$drag(node, property, ray) -> Option<Variant>`.
/// A handle's id is the index of its property, which is on the node that `$edited(node)` gives.
macro_rules! gizmo_plugin {
    ($plugin:ident, $name:literal, $node:ty, $edited:path, $properties:expr, $draw:ident, $drag:ident) => {
        #[derive(GodotClass)]
        #[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
        pub struct $plugin {
            base: Base<EditorNode3DGizmoPlugin>,
        }

        #[godot_api]
        impl IEditorNode3DGizmoPlugin for $plugin {
            fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
                node.is_some_and(|node| node.try_cast::<$node>().is_ok())
            }

            fn get_gizmo_name(&self) -> GString {
                $name.into()
            }

            fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
                let Some((node, mut gizmo)) = gizmo.and_then(|gizmo| Some((gizmo.get_node_3d()?, gizmo)))
                else {
                    return;
                };
                gizmo.clear();
                let selected = handles::selected();
                let is_selected = selected.contains(&node.clone().upcast::<Node>());
                let visible = node.is_inside_tree()
                    && (is_selected || $edited(&node).is_some_and(|edited| selected.contains(&edited)));
                if let Some(drawing) = visible.then(|| $draw(node.clone().cast())).flatten() {
                    drawing.show(&mut self.base_mut(), &mut gizmo, &node, is_selected);
                }
            }

            fn get_handle_name(&self, _: Option<Gd<EditorNode3DGizmo>>, id: i32, _: bool) -> GString {
                $properties[id as usize].into()
            }

            fn get_handle_value(&self, gizmo: Option<Gd<EditorNode3DGizmo>>, id: i32, _: bool) -> Variant {
                gizmo
                    .and_then(|gizmo| $edited(&gizmo.get_node_3d()?))
                    .map(|node| node.get($properties[id as usize]))
                    .unwrap_or_default()
            }

            fn set_handle(
                &mut self,
                gizmo: Option<Gd<EditorNode3DGizmo>>,
                id: i32,
                _: bool,
                camera: Option<Gd<Camera3D>>,
                cursor: Vector2,
            ) {
                let Some((node, camera)) = gizmo.and_then(|gizmo| gizmo.get_node_3d()).zip(camera) else {
                    return;
                };
                let property = $properties[id as usize];
                let value = $drag(node.clone().cast(), property, &Ray::under(&camera, cursor));
                if let Some((mut edited, value)) = $edited(&node).zip(value) {
                    edited.set(property, &value);
                }
            }

            fn commit_handle(
                &mut self,
                gizmo: Option<Gd<EditorNode3DGizmo>>,
                id: i32,
                _: bool,
                before: Variant,
                cancel: bool,
            ) {
                if let Some(node) = gizmo.and_then(|gizmo| $edited(&gizmo.get_node_3d()?)) {
                    let _reentrant = self.base_mut();
                    handles::commit(node, $properties[id as usize], &before, cancel);
                }
            }
        }
    };
}
pub(super) use gizmo_plugin;
