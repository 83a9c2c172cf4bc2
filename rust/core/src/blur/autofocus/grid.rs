//! What autofocus asks a depth probe for, and what comes back.

use std::ops::RangeInclusive;

use glam::{IVec2, Vec2, Vec3};

use crate::blur::View;

/// Depths are read on a square grid with this many to a side.
pub const SIDE: usize = 33;
/// Samples from the grid's middle to its edge.
pub const REACH: i32 = SIDE as i32 / 2;
/// The usual step between samples, as a share of the picture's height.
pub const FINE_SPACING: f32 = 0.008;

#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub view: View,
    /// From (0, 0) at the picture's top left to (1, 1).
    pub center: Vec2,
    /// As a share of the picture's height.
    pub spacing: f32,
    /// It takes in the whole picture, since the last one found nothing at its middle.
    pub is_whole: bool,
    /// The focus is unknown, or soon will be.
    pub is_urgent: bool,
    /// Seconds, on a clock that no pause stops.
    pub time: f64,
    /// Counts cuts, so that a reading from before one is known.
    pub(super) shot: u32,
}

impl Aim {
    /// Where a sample lies in the picture. Samples are counted from the middle one, with y down.
    pub fn screen(&self, sample: IVec2) -> Vec2 {
        self.center + sample.as_vec2() * Vec2::new(self.spacing / self.view.aspect(), self.spacing)
    }

    /// In its own view space.
    pub(super) fn point(&self, sample: IVec2, depth: f32) -> Vec3 {
        self.view.unproject(self.screen(sample), depth)
    }
}

#[derive(Clone, Debug)]
pub struct Reading {
    pub aim: Aim,
    /// Metres along the view axis, row by row from the top, with infinity for the sky. Each is the
    /// farthest of a block of 2x2 pixels, which sees through whatever is dithered.
    pub depths: Vec<f32>,
}

/// The samples within `reach` of the middle, every `stride` of them.
pub fn samples(reach: i32, stride: usize) -> impl Iterator<Item = IVec2> {
    let steps = move || (-reach..=reach).step_by(stride);
    steps().flat_map(move |y| steps().map(move |x| IVec2::new(x, y)))
}

impl Reading {
    pub(super) fn depth(&self, sample: IVec2) -> f32 {
        self.depths[(sample.y + REACH) as usize * SIDE + (sample.x + REACH) as usize]
    }

    /// Makes sky of what is out of `range`, or beyond the picture's edges.
    pub(super) fn keep_within(&mut self, range: &RangeInclusive<f32>) {
        let step = self.aim.screen(IVec2::ONE) - self.aim.center;
        let is_inside = |at: usize, center: f32, step: f32| {
            (-1e-4..=1.0001).contains(&(center + (at as i32 - REACH) as f32 * step))
        };
        for (y, row) in self.depths.chunks_exact_mut(SIDE).enumerate() {
            let has_row = is_inside(y, self.aim.center.y, step.y);
            for (x, depth) in row.iter_mut().enumerate() {
                let counts = has_row
                    & is_inside(x, self.aim.center.x, step.x)
                    & range.contains(depth)
                    & (*depth > 0.0);
                *depth = if counts { *depth } else { f32::INFINITY };
            }
        }
    }

    /// The least and greatest of the four depths round `place`, which is in heights from the middle.
    pub(super) fn span_at(&self, place: Vec2) -> Option<RangeInclusive<f32>> {
        let corner = (place / self.aim.spacing).floor().as_ivec2();
        (corner.min_element() >= -REACH && corner.max_element() < REACH).then(|| {
            let depths = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| self.depth(corner + step));
            depths.into_iter().fold(f32::INFINITY, f32::min)..=depths.into_iter().fold(0.0, f32::max)
        })
    }
}
