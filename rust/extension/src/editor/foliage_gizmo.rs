//! The fade volume, on the first instance: the bounds, and where the fade starts and ends.

use diorama_core::foliage::bounds::Bounds;
use glam::{Affine3A, Vec3};
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{Camera3D, EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmoPlugin};
use godot::prelude::*;

use super::handles::{self, Drawing, Handle, Ray, circle, gizmo_plugin};
use crate::foliage::FadingFoliage;
use crate::runtime::convert::affine;

const PROPERTIES: [&str; 5] =
    ["fade_start_distance", "fade_length", "bounds_height", "bounds_bottom_radius", "bounds_top_radius"];

gizmo_plugin!(DioramaFoliageGizmo, "FadingFoliage", FadingFoliage, handles::itself, PROPERTIES, draw, drag);

fn first_instance(node: &Gd<FadingFoliage>) -> Affine3A {
    let multimesh = node.get_multimesh().filter(|it| {
        it.get_instance_count() > 0 && it.get_transform_format() == TransformFormat::TRANSFORM_3D
    });
    let instance = multimesh
        .map(|multimesh| multimesh.get_instance_transform(0))
        .filter(|instance| instance.basis.determinant() != 0.0);
    affine(node.get_global_transform() * instance.unwrap_or_default())
}

/// For each property, where its handle is at 0, and how far it moves for each unit.
fn tracks(bounds: Bounds, start: f32, instance: Affine3A) -> [(Vec3, Vec3); 5] {
    let [across, up, sideways] = Vec3::AXES.map(|axis| instance.transform_vector3(axis));
    let base = instance.transform_point3(bounds.base);
    let waist = base + up * bounds.height / 2.0 + sideways * bounds.radius_at(0.5);
    let outward = sideways.normalize();
    [
        (waist, outward),
        (waist + outward * start, outward),
        (base, up),
        (base, across),
        (base + up * bounds.height, across),
    ]
}

fn draw(mut node: Gd<FadingFoliage>) -> Option<Drawing> {
    let (bounds, start, length) = node.bind_mut().fade_volume()?;
    let instance = first_instance(&node);
    let [across, up, sideways] = Vec3::AXES.map(|axis| instance.transform_vector3(axis));
    let cylinder = |margin: f32| {
        let [bottom, top] = [0.0, 1.0].map(|share: f32| {
            let center = instance.transform_point3(bounds.base)
                + up * bounds.height * share
                + up.normalize() * margin * (2.0 * share - 1.0);
            let [a, b] =
                [across, sideways].map(|axis| axis * bounds.radius_at(share) + axis.normalize() * margin);
            circle(center, a, b)
        });
        let sides: Vec<Vec3> =
            bottom.iter().zip(&top).step_by(12).flat_map(|(low, high)| [*low, *high]).collect();
        [bottom, top, sides].concat()
    };
    let values = [start, length, bounds.height, bounds.bottom_radius, bounds.top_radius];
    let count = if node.bind().has_custom_bounds() { PROPERTIES.len() } else { 2 };
    let handles = (0..).zip(tracks(bounds, start, instance)).zip(values).take(count);
    let handles =
        handles.map(|((id, (zero, step)), value)| Handle { id, position: zero + step * value }).collect();
    Some(Drawing {
        strong: cylinder(0.0),
        faint: [cylinder(start), cylinder(start + length)].concat(),
        handles,
    })
}

fn drag(mut node: Gd<FadingFoliage>, property: &str, ray: &Ray) -> Option<Variant> {
    let (bounds, start, _) = node.bind_mut().fade_volume()?;
    let (zero, step) =
        tracks(bounds, start, first_instance(&node))[PROPERTIES.iter().position(|name| *name == property)?];
    Some((ray.along(zero, step.normalize())? / step.length()).to_variant())
}
