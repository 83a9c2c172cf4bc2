//! From a camera's settings to the few numbers that every blur method needs.

pub mod autofocus;
pub mod bokeh;
pub mod field;
pub mod focus;
pub mod look;
pub mod method;
pub mod optics;
pub mod pass_sources;
pub mod passes;
pub mod plane;
mod plane_fit;
pub mod slices;

use glam::{Affine3A, Mat4, Vec2, Vec3};

use crate::choice::choice;

choice!(FocusMode { Auto = "Auto", Point = "Point", Distance = "Distance" });
choice!(BlurQuality { Low = "Low", Medium = "Medium", High = "High" });
choice!(DebugView { None = "None", Focus = "Focus", BlurSize = "Blur Size" });

/// Where a camera stands and what it takes in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// View space to world space, without scale.
    pub transform: Affine3A,
    /// OpenGL's convention: y up, and z from -1 at the near plane to 1 at the far one.
    pub projection: Mat4,
    pub near: f32,
}

impl View {
    pub fn position(&self) -> Vec3 {
        self.transform.translation.into()
    }

    pub fn right(&self) -> Vec3 {
        self.transform.matrix3.x_axis.into()
    }

    pub fn up(&self) -> Vec3 {
        self.transform.matrix3.y_axis.into()
    }

    pub fn forward(&self) -> Vec3 {
        (-self.transform.matrix3.z_axis).into()
    }

    pub fn is_orthographic(&self) -> bool {
        self.projection.w_axis.w == 1.0
    }

    pub fn direction_to_view(&self, world: Vec3) -> Vec3 {
        self.transform.matrix3.transpose() * world
    }

    /// Subtracts before it rotates, which keeps precision far from the origin.
    pub fn point_to_view(&self, world: Vec3) -> Vec3 {
        self.direction_to_view(world - self.position())
    }

    /// The view-space point drawn at `screen` (0 to 1, from the top left), `depth` metres ahead.
    pub fn unproject(&self, screen: Vec2, depth: f32) -> Vec3 {
        let on_axis = self.projection * Vec3::new(0.0, 0.0, -depth).extend(1.0);
        let ndc = Vec2::new(screen.x * 2.0 - 1.0, 1.0 - screen.y * 2.0);
        let scale = Vec2::new(self.projection.x_axis.x, self.projection.y_axis.y);
        ((ndc * on_axis.w - on_axis.truncate().truncate()) / scale).extend(-depth)
    }
}

#[cfg(test)]
impl View {
    pub(crate) fn looking(eye: Vec3, target: Vec3, up: Vec3) -> Self {
        Self {
            transform: Affine3A::look_at_rh(eye, target, up).inverse(),
            projection: Mat4::perspective_rh_gl(60_f32.to_radians(), 2.0, 0.1, 1000.0),
            near: 0.1,
        }
    }

    pub(crate) fn at_origin() -> Self {
        Self::looking(Vec3::ZERO, Vec3::NEG_Z, Vec3::Y)
    }
}
