//! A zone's sphere and its falloff.

use glam::Vec3;
use godot::classes::{Camera3D, EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmoPlugin};
use godot::prelude::*;

use super::handles::{self, Drawing, Handle, Ray, circle, gizmo_plugin};
use crate::foliage::FoliageFadeZone;

const PROPERTIES: [&str; 2] = ["radius", "falloff"];

gizmo_plugin!(DioramaZoneGizmo, "FoliageFadeZone", FoliageFadeZone, handles::itself, PROPERTIES, draw, drag);

fn draw(node: Gd<FoliageFadeZone>) -> Option<Drawing> {
    let zone = node.bind().zone();
    let sphere = |radius: f32| {
        [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)]
            .map(|(a, b)| circle(zone.center, a * radius, b * radius))
            .concat()
    };
    let handles = vec![
        Handle { id: 0, position: zone.center + Vec3::X * zone.radius },
        Handle { id: 1, position: zone.center + Vec3::Z * zone.reach() },
    ];
    Some(Drawing { strong: sphere(zone.radius), faint: sphere(zone.reach()), handles })
}

fn drag(node: Gd<FoliageFadeZone>, property: &str, ray: &Ray) -> Option<Variant> {
    let zone = node.bind().zone();
    let metres = if property == "radius" {
        ray.along(zone.center, Vec3::X)?
    } else {
        ray.along(zone.center, Vec3::Z)? - zone.radius
    };
    Some(metres.to_variant())
}
