//! The sizes and parameters of the compositor's passes. `docs/architecture.md` explains the method.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use super::autofocus::{PATCH_SIDE, PATCH_SPACING};
use super::bokeh::Bokeh;
use super::field::{BlurField, Ramp};
use super::{BlurQuality, DebugView};
use crate::choice::Choice;

/// Pixels to a side of the square that one group of each pass covers.
pub const TILE: u32 = 32;
/// Splats stand for squares of 4, 8, 16 and 32 pixels.
pub const SPLAT_LEVELS: u32 = 4;
const SPLAT_BYTES: u32 = 12;

/// Declares push constants once, for Rust and for GLSL.
macro_rules! push_constants {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $rust:ty = $glsl:literal,)+ }) => {
        $(#[$doc])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Pod, Zeroable)]
        pub struct $name { $($(#[$field_doc])* pub $field: $rust,)+ }

        impl $name {
            const GLSL: &str = concat!(
                "layout(push_constant, std430) uniform Params {\n",
                $($glsl, " ", stringify!($field), ";\n",)+
                "} params;\n",
            );
        }
    };
}

push_constants! {
    /// Every pass gets the same. The first four are a [`BlurField`] over (x, y, raw depth), in pixels.
    Params {
        dividend: Vec4 = "vec4",
        divisor: Vec4 = "vec4",
        near_ramp: Ramp = "vec4",
        far_ramp: Ramp = "vec4",
        aperture_frame: Vec4 = "vec4",
        aperture_shape: Vec4 = "vec4",
        size: UVec2 = "ivec2",
        /// The middle of the autofocus patch, in pixels.
        patch_center: Vec2 = "vec2",
        /// What the colour buffer stores for white.
        white: f32 = "float",
        /// Blur alpha, not colour. A transparent viewport runs the passes once for each.
        blurs_alpha: u32 = "bool",
        debug_view: i32 = "int",
        /// Something reads the colour buffer's alpha later, so a blurred pixel must not overwrite it.
        keeps_alpha: u32 = "bool",
    }
}

impl Params {
    /// `field` is over view space, and `projection` is the one that drew the depth buffer.
    pub fn new(
        field: BlurField,
        bokeh: &Bokeh,
        debug_view: DebugView,
        projection: Mat4,
        size: UVec2,
    ) -> Self {
        let pixel = 2.0 / size.as_vec2();
        let to_ndc =
            Mat4::from_translation((pixel / 2.0 - 1.0).extend(0.0)) * Mat4::from_scale(pixel.extend(1.0));
        let field = field.in_pixels(projection.inverse() * to_ndc, size.y as f32);
        Self {
            dividend: field.dividend,
            divisor: field.divisor,
            near_ramp: field.near,
            far_ramp: field.far,
            aperture_frame: bokeh.frame(),
            aperture_shape: bokeh.shape(),
            size,
            white: 1.0,
            debug_view: debug_view.number(),
            ..Self::zeroed()
        }
    }

    pub fn largest_radius(&self) -> f32 {
        self.near_ramp.radius.max(self.far_ramp.radius)
    }

}

pub fn tiles(size: UVec2) -> UVec2 {
    (size + TILE - 1) / TILE
}

/// The bytes of the buffer that holds a word for each tile, then both sides' splats of every level.
pub fn splat_buffer_bytes(size: UVec2) -> u32 {
    let splats_per_tile: u32 = (0..SPLAT_LEVELS).map(|level| 2 * 4_u32.pow(level)).sum();
    tiles(size).element_product() * (4 + splats_per_tile * SPLAT_BYTES)
}

/// Metres ahead for each raw depth that is not sky.
pub fn linear_depths(raw: impl Iterator<Item = f32>, projection: Mat4) -> Vec<f32> {
    let to_view = projection.inverse();
    raw.filter(|depth| *depth > 0.0).map(|depth| -to_view.project_point3(Vec3::Z * depth).z).collect()
}

/// What the passes' GLSL shares with Rust.
pub fn glsl_header(quality: BlurQuality) -> String {
    format!(
        "#version 450\n#extension GL_EXT_control_flow_attributes : require\n\
         #define QUALITY {}\n#define TILE {TILE}\n\
         #define SPLAT_LEVELS {SPLAT_LEVELS}\n#define PATCH_SIDE {PATCH_SIDE}\n\
         #define PATCH_SPACING {PATCH_SPACING}\n{}",
        quality.number(),
        Params::GLSL,
    )
}

const _: () = assert!(size_of::<Params>() <= 128, "Vulkan promises 128 bytes of push constants");
