//! One frame's plane of focus, field of blur and aperture.

use glam::Vec3;

use super::View;
use super::bokeh::Bokeh;
use super::field::{BlurField, BlurModel};
use super::focus::Focused;
use super::look::Look;
use super::plane::FocalPlane;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Optics {
    pub view: View,
    pub focal_point: Vec3,
    pub plane: FocalPlane,
    pub field: BlurField,
    pub bokeh: Bokeh,
    /// See [`Look::scale`].
    pub scale: f32,
}

impl Optics {
    /// None without a look.
    pub fn blending(looks: &[(Look, f32)], view: &View, focused: &Focused) -> Option<Self> {
        let each = looks.iter().filter(|(_, weight)| *weight > 0.0);
        let mixed = each.map(|(look, weight)| (Self::new(look, view, focused), *weight)).reduce(
            |(so_far, total), (next, weight)| (so_far.mix(&next, weight / (total + weight)), total + weight),
        );
        mixed.map(|(optics, _)| optics)
    }

    fn new(look: &Look, view: &View, focused: &Focused) -> Self {
        let plane = FocalPlane::new(&look.plane, view, focused.point, focused.spread.normal);
        let scale = look.scale(view, view.depth_of(focused.point));
        let mut field = BlurField::new(&look.blur.scaled(scale), &plane, view);
        // The strip takes no depth, so autofocus's doubts are nothing to it.
        let takes_depth = look.blur.model != BlurModel::Screen;
        for (_, held) in focused.spread.held.iter().filter(|(_, held)| takes_depth || held.tolerance == 0.0) {
            field.hold(
                view.point_to_view(focused.point) + view.direction_to_view(held.offset),
                held.tolerance,
            );
        }
        if takes_depth {
            field.near.radius *= focused.strength;
            field.far.radius *= focused.strength;
        }
        Self { view: *view, focal_point: focused.point, plane, field, bokeh: look.bokeh, scale }
    }

    fn mix(&self, other: &Self, share: f32) -> Self {
        let point = self.plane.point.lerp(other.plane.point, share);
        let normal = self.plane.normal.lerp(other.plane.normal, share).normalize_or(other.plane.normal);
        let ahead = self.view.point_to_view(point).with_z(-self.view.depth_of(point));
        Self {
            plane: FocalPlane { point, normal },
            field: self.field.mix(&other.field, share, ahead),
            bokeh: self.bokeh.mix(&other.bokeh, share),
            ..*other
        }
    }
}
