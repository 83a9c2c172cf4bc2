//! How the blur looks, apart from where it is focused and how it is drawn, and blending between looks.

use super::View;
use super::bokeh::Bokeh;
use super::field::BlurSettings;
use super::plane::PlaneSettings;
use crate::smoothstep;

/// Looks that are assigned faster than they blend pile up, to this many.
const MOST_BLENDED: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Look {
    pub plane: PlaneSettings,
    pub blur: BlurSettings,
    /// The focus distance at which `blur`'s lengths are as given. At 0 they always are.
    pub reference_distance: f32,
    pub bokeh: Bokeh,
}

impl Look {
    /// What its lengths are multiplied by, with the focus `depth` metres ahead.
    pub fn scale(&self, view: &View, depth: f32) -> f32 {
        let distance = if view.is_orthographic() { view.size } else { depth };
        if self.reference_distance > 0.0 { (distance / self.reference_distance).min(1e6) } else { 1.0 }
    }
}

#[derive(Clone, Default)]
pub struct LookBlend {
    /// With weights that add up to 1. The one that was assigned last comes last.
    pub looks: Vec<(Look, f32)>,
    /// The others' weights when it was.
    starts: Vec<f32>,
    assigned: Option<u64>,
    progress: f32,
}

impl LookBlend {
    /// `number` tells the assigned look from others. Edits to it show at once.
    pub fn step(&mut self, number: u64, look: Look, blend_time: f32, delta: f32) {
        if self.assigned.replace(number) == Some(number) {
            self.looks.pop();
        } else {
            self.looks.sort_by(|a, b| b.1.total_cmp(&a.1));
            self.looks.truncate(MOST_BLENDED);
            let total: f32 = self.looks.iter().map(|(_, weight)| weight).sum();
            (self.starts, self.progress) =
                (self.looks.iter().map(|(_, weight)| weight / total).collect(), 0.0);
        }
        self.progress =
            if blend_time > 0.0 && !self.looks.is_empty() { self.progress + delta / blend_time } else { 1.0 };
        let arrived = smoothstep(0.0, 1.0, self.progress);
        if arrived == 1.0 {
            self.looks.clear();
        }
        self.looks
            .iter_mut()
            .zip(&self.starts)
            .for_each(|((_, weight), start)| *weight = start * (1.0 - arrived));
        self.looks.push((look, arrived));
    }

    pub fn weight_of(&self, counts: impl Fn(&Look) -> bool) -> f32 {
        self.looks.iter().filter(|(look, _)| counts(look)).map(|(_, weight)| weight).sum()
    }
}
