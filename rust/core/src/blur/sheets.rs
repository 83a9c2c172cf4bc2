//! The pictures of the `CANVAS` method. A material draws into one picture and cannot read it, so the passes that need
//! nothing from each other share one, called a sheet, and each draws in its own regions of that.

use glam::{UVec2, Vec4};

use super::BlurQuality;
use super::bokeh::Bokeh;
use super::field::BlurField;

/// Their texels are 4, 8, 16 and 32 pixels to a side.
const LEVELS: usize = 4;
/// The stencil value of the pixels that a twin has given a code.
pub const CODED_STENCIL: u8 = 214;

// The regions' numbers. Those that come in pairs have the near side first.
const TEXELS: usize = 0;
const SPLATS: usize = 1;
const TILES: usize = 3;
const HOLE_FILL: usize = 5;
const BUCKETS: usize = 6;
const REGION_COUNT: usize = BUCKETS + 2 * LEVELS;

/// The names that later passes read them by, in the order that they are drawn.
pub const SHEETS: [&str; 5] = ["sorted", "reduced", "gathered", "background", "foreground"];

/// One material, in `shaders/canvas/`.
pub struct Pass {
    pub file: &'static str,
    pub sheet: usize,
    regions: std::ops::Range<usize>,
}

const fn pass(file: &'static str, sheet: usize, first: usize, count: usize) -> Pass {
    Pass { file, sheet, regions: first..first + count }
}

pub const PASSES: [Pass; 10] = [
    pass("canvas/sort_texels.gdshader", 0, TEXELS, 1),
    pass("canvas/sort_splats.gdshader", 0, SPLATS, 2),
    pass("canvas/reduce.gdshader", 1, BUCKETS, 2 * LEVELS),
    pass("canvas/survey.gdshader", 1, TILES, 2),
    pass("canvas/hole_fill.gdshader", 1, HOLE_FILL, 1),
    pass("canvas/gather.gdshader", 2, BUCKETS, 2 * LEVELS),
    pass("canvas/widen_hole_fill.gdshader", 2, HOLE_FILL, 1),
    pass("canvas/widen_tiles.gdshader", 2, TILES, 2),
    pass("canvas/background.gdshader", 3, TEXELS, 1),
    pass("canvas/foreground.gdshader", 4, TEXELS, 1),
];

/// What the shaders share with Rust.
pub fn header() -> String {
    let numbers = [
        ("LEVELS", LEVELS),
        ("CODED_STENCIL", CODED_STENCIL.into()),
        ("TEXELS", TEXELS),
        ("SPLATS", SPLATS),
        ("TILES", TILES),
        ("HOLE_FILL", HOLE_FILL),
        ("BUCKETS", BUCKETS),
        ("REGION_COUNT", REGION_COUNT),
    ];
    numbers.map(|(name, number)| format!("#define {name} {number}\n")).concat()
}

/// The largest radius that a level holds, in its own texels.
pub fn level_limit(quality: BlurQuality) -> f32 {
    match quality {
        BlurQuality::Low => 2.9,
        BlurQuality::Medium => 4.0,
        BlurQuality::High => 6.0,
    }
}

/// With its radii as shares of the largest, as the codes hold them.
pub fn in_shares(mut field: BlurField) -> BlurField {
    let largest = field.near.radius.max(field.far.radius).max(1e-9);
    field.near.radius /= largest;
    field.far.radius /= largest;
    field
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// A quarter of the picture's size, once that is a whole number of the largest texels.
    quarter: UVec2,
    /// How many levels are drawn.
    levels: usize,
}

impl Layout {
    /// `radius` is the largest, in pixels.
    pub fn new(size: UVec2, radius: f32, bokeh: &Bokeh, quality: BlurQuality) -> Self {
        // A little under where `share_above` begins to pass things on.
        let first_limit = 0.8 * 4.0 * level_limit(quality) / bokeh.reach();
        let levels =
            (1..LEVELS).take_while(|above| radius > first_limit * (1 << (above - 1)) as f32).count() + 1;
        Self { quarter: (size + 31) / 32 * 8, levels }
    }

    pub fn sheet_size(&self, sheet: usize) -> UVec2 {
        self.quarter * UVec2::new(2, if sheet == 0 { 3 } else { 2 })
    }

    /// The corner and the size of each region.
    pub fn regions(&self) -> [Vec4; REGION_COUNT] {
        std::array::from_fn(|region| {
            // In quarters.
            let (x, y, side) = match region {
                TEXELS => (0.0, 0.0, 2.0),
                SPLATS..TILES => ((region - SPLATS) as f32, 2.0, 1.0),
                TILES..HOLE_FILL => (1.5 + (region - TILES) as f32 / 4.0, 1.0, 0.25),
                HOLE_FILL => (1.0, 1.0, 0.5),
                _ => {
                    let side = 0.5_f32.powi((region - BUCKETS) as i32 / 2);
                    (((region - BUCKETS) % 2) as f32 * side, 2.0 - 2.0 * side, side)
                }
            };
            let quarter = self.quarter.as_vec2();
            Vec4::new(x * quarter.x, y * quarter.y, side * quarter.x, side * quarter.y)
        })
    }

    /// The numbers of the regions that a pass draws.
    pub fn drawn_by(&self, pass: &Pass) -> impl Iterator<Item = usize> + use<> {
        pass.regions.start..pass.regions.end.min(BUCKETS + 2 * self.levels)
    }
}

#[test]
fn regions_lie_in_their_sheets_and_apart() {
    let layout = Layout { quarter: UVec2::new(24, 8), levels: LEVELS };
    for sheet in 0..SHEETS.len() {
        let drawn = PASSES.iter().filter(|pass| pass.sheet == sheet).flat_map(|pass| layout.drawn_by(pass));
        let mut taken = std::collections::HashSet::new();
        for region in drawn.map(|region| layout.regions()[region]) {
            let [x, y, width, height] = region.as_uvec4().to_array();
            assert!(
                region == region.round()
                    && UVec2::new(x + width, y + height).cmple(layout.sheet_size(sheet)).all()
            );
            assert!((x..x + width).all(|x| (y..y + height).all(|y| taken.insert((x, y)))), "{region}");
        }
    }
}
