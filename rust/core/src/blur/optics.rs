//! One frame's plane of focus and field of blur.

use glam::Vec3;

use super::View;
use super::field::BlurField;
use super::look::Look;
use super::plane::FocalPlane;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Optics {
    pub view: View,
    pub focal_point: Vec3,
    pub plane: FocalPlane,
    pub field: BlurField,
}

impl Optics {
    pub fn new(look: &Look, view: View, focal_point: Vec3, targets: &[Vec3], keeps_them_sharp: bool) -> Self {
        let plane = FocalPlane::new(&look.plane, &view, focal_point, targets);
        let mut field = BlurField::new(&look.blur, &plane, &view);
        if keeps_them_sharp {
            targets.iter().for_each(|target| field.keep_sharp(view.point_to_view(*target)));
        }
        Self { view, focal_point, plane, field }
    }
}
