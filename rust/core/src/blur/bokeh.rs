//! The aperture's shape, reduced for `shaders/common/aperture.glslinc`.

use std::f32::consts::PI;

use glam::{FloatExt, Mat2, Vec2, Vec4};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bokeh {
    /// Half the angle that a blade spans, and 0 for a disc. Unlike their number, it can be blended.
    pub half_blade: f32,
    pub rotation: f32,
    /// Height over width.
    pub anamorphic: f32,
    pub softness: f32,
    pub highlight_boost: f32,
}

impl Bokeh {
    /// Fewer than three make a disc.
    pub fn half_blade(blades: i64) -> f32 {
        if blades < 3 { 0.0 } else { PI / blades as f32 }
    }

    pub fn mix(&self, other: &Self, share: f32) -> Self {
        Self {
            half_blade: self.half_blade.lerp(other.half_blade, share),
            rotation: self.rotation.lerp(other.rotation, share),
            anamorphic: self.anamorphic.lerp(other.anamorphic, share),
            softness: self.softness.lerp(other.softness, share),
            highlight_boost: self.highlight_boost.lerp(other.highlight_boost, share),
        }
    }

    /// How many radii it reaches, as `aperture_reach` has it.
    pub fn reach(&self) -> f32 {
        1.0 + 0.58 * self.softness
    }

    pub fn is_plain_disc(&self) -> bool {
        self.half_blade == 0.0 && self.anamorphic == 1.0 && self.softness == 0.0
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
        let half_blade = self.half_blade;
        let polygon = if half_blade == 0.0 { 1.0 } else { (2.0 * half_blade).sin() / (2.0 * half_blade) };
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
        let bokeh = Bokeh {
            half_blade: Bokeh::half_blade(4),
            rotation: 0.3,
            anamorphic: 2.0,
            softness: 0.0,
            highlight_boost: 0.0,
        };
        assert!((bokeh.shape().z * PI - 1.0).abs() < 1e-6);
    }
}
