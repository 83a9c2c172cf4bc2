//! Foresees what the camera's own motion is bringing to the focus position, since readings come late.

use std::cell::OnceCell;
use std::rc::Rc;

use glam::{Vec2, Vec3};

use super::grid::{FINE_SPACING, REACH, Reading, samples};
use super::subject::is_same_surface;
use crate::blur::View;
use crate::blur::view::Reprojection;

/// Seconds over which the band opens for something that is on its way.
const LOOK_AHEAD: f32 = 0.15;
/// That time is split into this many parts, to find what hides what.
const PARTS: usize = 3;
/// Cells are two samples apart, so every place has one within this many.
const CELL_RADIUS: f32 = 1.5;
/// What an edge uncovers may lie farther than its neighbour, by this share for each height of spacing.
const RECEDING: f32 = 3.0;

/// The near or the far side of 3x3 samples.
struct Cell {
    /// In the reading's view space.
    point: Vec3,
    /// In heights from the reading's middle.
    place: Vec2,
    is_one_surface: bool,
    /// An edge uncovers what no reading has seen, which is taken to be this many metres behind it.
    hides: f32,
}

pub struct Guard {
    pub reading: Rc<Reading>,
    /// Not needed while the camera is still.
    cells: OnceCell<Vec<Cell>>,
}

/// The camera now and a frame ago, and the seconds between.
pub struct Travel<'a> {
    pub view: &'a View,
    pub before: &'a View,
    pub seconds: f32,
}

impl Guard {
    pub fn new(reading: Rc<Reading>) -> Self {
        Self { reading, cells: OnceCell::new() }
    }

    /// The logarithms of the least and greatest depths to keep sharp, over `depth`. Only what was
    /// nearer than `limit` counts.
    pub fn span(&self, travel: &Travel, depth: f32, limit: f32) -> [f32; 2] {
        let aim = &self.reading.aim;
        if aim.view == *travel.view {
            return [0.0; 2];
        }
        let [now, before] =
            [travel.view, travel.before].map(|view| Reprojection::new(&aim.view, view, aim.center));
        let radius = CELL_RADIUS * aim.spacing;
        // For each moment ahead, the nearest thing that fills the middle.
        let (mut fronts, mut passing) = ([f32::INFINITY; PARTS + 1], vec![]);
        for cell in
            self.cells.get_or_init(|| cells(&self.reading)).iter().filter(|cell| -cell.point.z < limit)
        {
            let Some(((place, depth), (was, _))) = now.apply(cell.point).zip(before.apply(cell.point)) else {
                continue;
            };
            let way = (place - was) * (LOOK_AHEAD / travel.seconds);
            let closest = (-place.dot(way) / way.length_squared().max(1e-12)).clamp(0.0, 1.0);
            if (place + way * closest).length_squared() > radius * radius {
                continue;
            }
            for (part, front) in fronts.iter_mut().enumerate().filter(|_| cell.is_one_surface) {
                if (place + way * (part as f32 / PARTS as f32)).length() <= radius {
                    *front = front.min(depth);
                }
            }
            // Slow edges are the patch's to decide.
            let haste = ((place.distance(cell.place) + way.length()) / aim.spacing).min(1.0);
            let arrival = (closest - radius / way.length().max(1e-6)).max(0.0);
            passing
                .extend([depth, depth + cell.hides].map(|depth| (depth, closest, (1.0 - arrival) * haste)));
        }
        passing.into_iter().fold([0.0_f32; 2], |[least, greatest], (seen, moment, weight)| {
            let part = ((moment * PARTS as f32) as usize).min(PARTS - 1);
            let pull = (seen.min(fronts[part].max(fronts[part + 1]).max(depth)) / depth).ln() * weight;
            [least.min(pull), greatest.max(pull)]
        })
    }
}

fn cells(reading: &Reading) -> Vec<Cell> {
    // On the fine grid, a wire fills three of the nine and is passed over. On a coarse one, that is a tower.
    let ignored = if reading.aim.spacing < 1.5 * FINE_SPACING { 3 } else { 0 };
    let farthest = reading.depths.iter().copied().filter(|depth| depth.is_finite()).fold(0.0, f32::max);
    let mut cells = Vec::with_capacity(256);
    for sample in samples(REACH - 2, 2) {
        let mut depths = [0.0; 9];
        depths.iter_mut().zip(samples(1, 1)).for_each(|(depth, step)| *depth = reading.depth(sample + step));
        let (least, greatest) =
            depths.iter().fold((f32::INFINITY, 0.0_f32), |(a, b), depth| (a.min(*depth), b.max(*depth)));
        let (place, is_one_surface) =
            (sample.as_vec2() * reading.aim.spacing, is_same_surface(greatest, least));
        let mut add = |depth: f32, hides: f32| {
            cells.extend(depth.is_finite().then(|| Cell {
                point: reading.aim.point(sample, depth),
                place,
                is_one_surface,
                hides,
            }));
        };
        if is_one_surface {
            add(depths[4], 0.0);
        } else {
            depths.sort_unstable_by(f32::total_cmp);
            let (near, far) = (depths[ignored], depths[8 - ignored]);
            add(near, (far * (1.0 + RECEDING * reading.aim.spacing)).min(farthest) - near);
            add(far, 0.0);
        }
    }
    cells
}
