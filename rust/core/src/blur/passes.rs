//! The sizes and parameters of the compositor's passes. `docs/architecture.md` explains the method.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Mat4, UVec2, Vec2, Vec4};

use super::autofocus::grid::{self, Aim};
use super::bokeh::Bokeh;
use super::field::{BlurField, Ramp};
use super::{BlurQuality, DebugView};
use crate::choice::Choice;

/// Pixels to a side of the square that one group of the prefilter, or of the gather, covers.
pub const TILE: u32 = 32;
/// The rows of pixels that one group of the composite covers: four for each of the 128 threads that
/// Vulkan promises, a tile wide.
const COMPOSITE_ROWS: u32 = 16;
/// Splats stand for squares of 4, 8, 16 and 32 pixels.
pub const SPLAT_LEVELS: u32 = 4;
const SPLATS_PER_TILE: u32 = 2 * (4_u32.pow(SPLAT_LEVELS) - 1) / 3;
/// Pixels to a side of the squares in which transparent things are looked for.
pub const VEIL_CELL: u32 = 8;
/// Autofocus's grid is read by this many groups to a side.
pub const GRID_GROUPS: u32 = 3;
/// Of a tile's word, a texel and a splat alike.
const RECORD_BYTES: u32 = 8;

/// The scene's pixels to the side of one that the prefilter and the gather work with.
pub fn scale(quality: BlurQuality) -> u32 {
    if quality == BlurQuality::Low { 2 } else { 1 }
}

/// Declares push constants once, for Rust and for GLSL.
macro_rules! push_constants {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $rust:ty = $glsl:literal,)+ }) => {
        $(#[$doc])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Pod, Zeroable)]
        pub struct $name { $($(#[$field_doc])* pub $field: $rust,)+ }

        impl $name {
            pub(super) const GLSL: &str = concat!(
                "layout(push_constant, std430) uniform Params {\n",
                $($glsl, " ", stringify!($field), ";\n",)+
                "} params;\n",
            );
        }
    };
}

push_constants! {
    /// Every pass of the blur gets the same. The first four are a [`BlurField`] over (x, y, raw depth), with radii in working pixels.
    Params {
        dividend: Vec4 = "vec4",
        divisor: Vec4 = "vec4",
        near_ramp: Ramp = "vec4",
        far_ramp: Ramp = "vec4",
        aperture_frame: Vec4 = "vec4",
        aperture_shape: Vec4 = "vec4",
        size: UVec2 = "ivec2",
        /// Under TAA or an upscaler, the camera is where it was in the frame before.
        is_still: u32 = "bool",
        /// All transparent things are treated as those in `no_blur` are.
        veils_stay_sharp: u32 = "bool",
        /// What the colour buffer stores for white.
        white: f32 = "float",
        /// Blur alpha, not colour. A transparent viewport runs the passes once for each.
        blurs_alpha: u32 = "bool",
        debug_view: i32 = "int",
        /// Otherwise, while the camera moves, a blurred pixel's alpha becomes 1, which tells FSR2 not to hold on to its past.
        keeps_alpha: u32 = "bool",
    }
}

impl Params {
    /// `field` is over view space, and `projection` is the one that drew the depth buffer.
    pub fn new(
        field: BlurField,
        bokeh: &Bokeh,
        quality: BlurQuality,
        debug_view: DebugView,
        projection: Mat4,
        size: UVec2,
    ) -> Self {
        let pixel = 2.0 / size.as_vec2();
        let to_ndc =
            Mat4::from_translation((pixel / 2.0 - 1.0).extend(0.0)) * Mat4::from_scale(pixel.extend(1.0));
        let field = field.in_pixels(projection.inverse() * to_ndc, size.y as f32 / scale(quality) as f32);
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

/// How many tiles of working pixels cover a picture.
pub fn tiles(size: UVec2, scale: u32) -> UVec2 {
    (size + TILE * scale - 1) / (TILE * scale)
}

pub fn composite_groups(size: UVec2) -> UVec2 {
    UVec2::new(size.x.div_ceil(TILE), size.y.div_ceil(COMPOSITE_ROWS))
}

/// The size of the buffer that `shaders/compositor/storage.glslinc` lays out.
pub fn bucket_buffer_bytes(tiles: UVec2, has_veils: bool) -> u32 {
    let texels = TILE * TILE / 4 * (1 + u32::from(has_veils));
    tiles.element_product() * (1 + texels + SPLATS_PER_TILE) * RECORD_BYTES
}

pub fn veil_cells(size: UVec2) -> UVec2 {
    (size + VEIL_CELL - 1) / VEIL_CELL
}

push_constants! {
    /// Those of the pass that reads autofocus's grid. Lengths are pixels.
    GridParams {
        size: UVec2 = "ivec2",
        center: Vec2 = "vec2",
        spacing: Vec2 = "vec2",
        /// Rounds the size up to 16 bytes.
        unused: Vec2 = "vec2",
    }
}

impl GridParams {
    pub fn new(aim: &Aim, size: UVec2) -> Self {
        let [center, next] = [IVec2::ZERO, IVec2::ONE].map(|sample| aim.screen(sample) * size.as_vec2());
        Self { size, center, spacing: next - center, unused: Vec2::ZERO }
    }
}

/// Metres ahead for each raw depth, and infinity for the sky.
pub fn linear_depths(raw: &[u8], projection: Mat4) -> Vec<f32> {
    let to_view = projection.inverse();
    let (z, w) = (to_view.row(2), to_view.row(3));
    let ahead =
        |depth: f32| if depth > 0.0 { -(z.z * depth + z.w) / (w.z * depth + w.w) } else { f32::INFINITY };
    raw.as_chunks().0.iter().map(|bytes| ahead(f32::from_ne_bytes(*bytes))).collect()
}

/// What the passes' GLSL shares with Rust.
pub(super) fn glsl_header(quality: BlurQuality, push_constants: &str) -> String {
    format!(
        "#version 450\n#extension GL_EXT_control_flow_attributes : require\n\
         #define QUALITY {}\n#define SCALE {}\n#define TILE {TILE}\n#define COMPOSITE_ROWS {COMPOSITE_ROWS}\n\
         #define SPLAT_LEVELS {SPLAT_LEVELS}\n#define SPLATS_PER_TILE {SPLATS_PER_TILE}\n#define VEIL_CELL {VEIL_CELL}\n\
         #define GRID_SIDE {}\n#define GRID_GROUPS {GRID_GROUPS}\n{push_constants}",
        quality.number(),
        scale(quality),
        grid::SIDE,
    )
}

const _: () = assert!(size_of::<Params>() <= 128, "Vulkan promises 128 bytes of push constants");
