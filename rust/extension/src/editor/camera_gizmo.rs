//! The plane of focus and its sharp band, with handles for the focus, the ranges, tilt and swing.

use diorama_core::blur::field::BlurModel;
use diorama_core::blur::optics::Optics;
use glam::Vec3;
use godot::classes::{Camera3D, EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmoPlugin};
use godot::prelude::*;

use super::handles::{self, Drawing, Handle, Ray, gizmo_plugin, outline};
use crate::blur::node::AnyBlurNode;
use crate::blur::{pairing, queries};
use crate::runtime::convert::vector3;

pub const PROPERTIES: [&str; 6] =
    ["focal_point", "focus_distance", "near_range", "far_range", "plane_tilt", "plane_swing"];

gizmo_plugin!(DioramaCameraGizmo, "TiltShiftCamera", Camera3D, edited, PROPERTIES, draw, drag);

/// The camera itself, or the effect that acts on it. An effect has no place, so its gizmo is on the camera.
fn blur_of(camera: InstanceId) -> Option<AnyBlurNode> {
    let acts =
        |pair: &pairing::Pair| !pair.yields && pair.camera.as_ref().map(Gd::instance_id) == Some(camera);
    let nodes = pairing::nodes();
    let pairs = pairing::of(nodes.iter().map(|node| (&**node, node.dyn_bind().is_enabled())));
    pairs.iter().position(acts).map(|at| nodes[at].clone())
}

pub fn edited(camera: &Gd<Node3D>) -> Option<Gd<Node>> {
    blur_of(camera.instance_id()).map(AnyBlurNode::into_gd)
}

/// From the plane's middle to its right and top edges, at about the size of the picture there.
fn half_sides(optics: &Optics) -> (Vec3, Vec3) {
    let (view, plane) = (&optics.view, &optics.plane);
    let depth = plane.point.distance(view.position());
    let half = (view.unproject(glam::Vec2::X, depth) - view.unproject(glam::Vec2::Y, depth)) / 2.0;
    let right = view.right().reject_from_normalized(plane.normal).normalize_or(view.forward());
    (right * half.x, right.cross(plane.normal) * half.y)
}

fn number(node: &Node, property: &str) -> f32 {
    node.get(property).to()
}

pub fn draw(camera: Gd<Camera3D>) -> Option<Drawing> {
    let node = blur_of(camera.instance_id())?;
    let blur = node.dyn_bind();
    let (settings, choices) = (blur.settings(), blur.choices());
    let model = settings.look.blur.model;
    let has_plane = blur.is_enabled() && settings.method.follows_focus() && model != BlurModel::Screen;
    let optics = queries::optics(&*blur).filter(|_| has_plane)?;
    let (point, normal) = (optics.plane.point, optics.plane.normal);
    let (right, up) = half_sides(&optics);
    let rectangle = |behind: f32| {
        [right + up, up - right, -right - up, right - up].map(|corner| point + corner + normal * behind)
    };

    let mut drawing = Drawing::default();
    drawing.strong.extend(outline(&rectangle(0.0)).chain([
        point - right,
        point + right,
        point - up,
        point + up,
    ]));
    drawing.faint.extend([optics.view.position(), point]);
    if model == BlurModel::Band {
        let (near, far) = (rectangle(-optics.field.near.range), rectangle(optics.field.far.range));
        drawing.faint.extend(
            outline(&near).chain(outline(&far)).chain(near.into_iter().zip(far).flat_map(<[Vec3; 2]>::from)),
        );
    }
    // The ranges are dragged at the bottom edge, clear of the other handles.
    let [near, far] = [-settings.look.blur.near.range, settings.look.blur.far.range]
        .map(|behind| point - up + normal * behind * optics.scale);
    let positions = (0..).zip(PROPERTIES).zip([point, point, near, far, point + up, point + right]);
    let usable = positions.filter(|((id, property), _)| {
        choices.applies(property) && (*id > 1 || settings.focus.targets.is_empty())
    });
    drawing.handles.extend(usable.map(|((id, _), position)| Handle { id, position }));
    Some(drawing)
}

pub fn drag(camera: Gd<Camera3D>, property: &str, ray: &Ray) -> Option<Variant> {
    let node = blur_of(camera.instance_id())?;
    let optics = queries::optics(&*node.dyn_bind())?;
    let (view, point, normal) = (optics.view, optics.plane.point, optics.plane.normal);
    let (right, up) = half_sides(&optics);
    // The turn that brings `edge` under the cursor, about the plane's other axis.
    let turned = |edge: Vec3, pivot: Vec3| {
        let to_cursor = ray.on_plane(point, pivot.normalize())? - point;
        let turn = to_cursor.dot(normal).atan2(to_cursor.dot(edge.normalize()));
        Some(
            (number(&node, property) + turn).clamp(-std::f32::consts::FRAC_PI_2, std::f32::consts::FRAC_PI_2),
        )
    };
    let value = match property {
        "focal_point" => {
            let sight = (point - view.position()).normalize_or(view.forward());
            return Some(
                vector3(view.position() + sight * ray.along(view.position(), sight)?.max(view.near))
                    .to_variant(),
            );
        }
        "focus_distance" => ray.along(view.position(), view.forward())?,
        "near_range" => ray.along(point - up, -normal)? / optics.scale,
        "far_range" => ray.along(point - up, normal)? / optics.scale,
        "plane_tilt" => turned(up, right)?,
        _ => turned(right, up)?,
    };
    Some(value.to_variant())
}
