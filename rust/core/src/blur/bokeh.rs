//! The aperture's shape, reduced for `shaders/common/aperture.glslinc`.

use std::f32::consts::PI;

use glam::{Mat2, Vec2, Vec4};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bokeh {
    /// Fewer than three make a disc.
    pub blades: i32,
    pub rotation: f32,
    /// Height over width.
    pub anamorphic: f32,
    pub softness: f32,
    pub highlight_boost: f32,
}

impl Bokeh {
    pub fn is_plain_disc(&self) -> bool {
        self.blades < 3 && self.anamorphic == 1.0 && self.softness == 0.0
    }

    /// The columns of the matrix that takes a pixel offset (y down) to the aperture's own frame.
    /// The longer axis keeps the blur's radius.
    pub fn frame(&self) -> Vec4 {
        let squeeze = Vec2::new(self.anamorphic.max(1.0), self.anamorphic.recip().max(1.0));
        // With no rotation, a corner points up.
        let turn = Mat2::from_angle(self.rotation + PI / 2.0);
        (turn * Mat2::from_diagonal(squeeze)).to_cols_array().into()
    }

    /// Half the angle that a blade spans (0 for a disc), the softness, the area as a share of the
    /// disc's (0 for a plain disc, which takes a cheaper loop), and the highlight boost.
    pub fn shape(&self) -> Vec4 {
        let half_blade = if self.blades < 3 { 0.0 } else { PI / self.blades as f32 };
        let polygon = if self.blades < 3 { 1.0 } else { (2.0 * half_blade).sin() / (2.0 * half_blade) };
        let area = polygon / self.anamorphic.max(self.anamorphic.recip());
        let area = if self.is_plain_disc() { 0.0 } else { area };
        Vec4::new(half_blade, self.softness, area, self.highlight_boost)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_squeezed_square_has_its_area() {
        let bokeh = Bokeh { blades: 4, rotation: 0.3, anamorphic: 2.0, softness: 0.0, highlight_boost: 0.0 };
        assert!((bokeh.shape().z * PI - 1.0).abs() < 1e-6);
    }
}
