//! Choosing what to focus on from one reading.

use glam::{IVec2, Vec2};

use super::grid::{FINE_SPACING, REACH, Reading, samples};

/// The patch that decides reaches this far from the focus position, as a share of the height: 5x5 samples.
const PATCH_REACH: f32 = 2.1 * FINE_SPACING;
/// A surface keeps the focus, and a patch counts at all, while it fills this share of the patch.
const ENOUGH: f32 = 0.3;
/// With nothing in the patch, the focus keeps its depth while this share of what is drawn is there.
const ENOUGH_ELSEWHERE: f32 = 0.15;
/// Depths within this share of each other are one surface.
const SAME_SURFACE: f32 = 0.1;

pub fn is_same_surface(depth: f32, other: f32) -> bool {
    (depth - other).abs() < SAME_SURFACE * other
}

/// The depth at the middle. It ignores thin things, and stays on the `held` side of an edge until that
/// side has nearly left the patch.
pub fn in_patch(reading: &Reading, held: Option<f32>) -> Option<f32> {
    let reach = (PATCH_REACH / reading.aim.spacing) as i32;
    let in_picture = |sample: &IVec2| (reading.aim.screen(*sample) - 0.5).abs().max_element() < 0.5001;
    let mut depths: Vec<f32> =
        samples(reach, 1).filter(in_picture).map(|sample| reading.depth(sample)).collect();
    let enough = ENOUGH * depths.len().max(1) as f32;
    depths.retain(|depth| depth.is_finite());
    depths.sort_unstable_by(f32::total_cmp);
    if let Some(held) = held {
        let on_surface = depths.iter().filter(|depth| is_same_surface(**depth, held)).count();
        // On a slope the whole patch is one surface, and its middle is what is wanted.
        let has_edge = depths.windows(2).any(|pair| pair[1] > pair[0] * (1.0 + 2.0 * SAME_SURFACE));
        if has_edge && on_surface as f32 >= enough {
            depths.retain(|depth| is_same_surface(*depth, held));
        }
    }
    (depths.len() as f32 >= enough).then(|| depths[depths.len() / 2])
}

/// The middling depth of all that is drawn, or of what is near `held`, and where in the picture that is.
pub fn anywhere(reading: &Reading, held: Option<f32>) -> Option<(Vec2, f32)> {
    let seen = samples(REACH, 1).map(|sample| (sample, reading.depth(sample)));
    let mut seen: Vec<(IVec2, f32)> = seen.filter(|(_, depth)| depth.is_finite()).collect();
    let is_held = |(_, depth): &(IVec2, f32)| held.is_some_and(|held| is_same_surface(*depth, held));
    if seen.iter().filter(|sample| is_held(sample)).count() as f32 > ENOUGH_ELSEWHERE * seen.len() as f32 {
        seen.retain(is_held);
    }
    let middle = seen.len().checked_sub(1)? / 2;
    let (sample, depth) = *seen.select_nth_unstable_by(middle, |a, b| a.1.total_cmp(&b.1)).1;
    Some((reading.aim.screen(sample), depth))
}
