//! Choosing a focus distance from a small patch of depths.

/// Depths are read on a square grid with this many to a side...
pub const PATCH_SIDE: usize = 5;
/// ...this far apart, as a share of the picture's height.
pub const PATCH_SPACING: f32 = 0.008;
/// A surface keeps the focus, and a patch counts at all, while it fills this share of the patch.
const ENOUGH: f32 = 0.3;
/// Depths within this share of each other are one surface.
const SAME_SURFACE: f32 = 0.1;

#[derive(Clone, Copy, Debug, Default)]
pub struct Autofocus {
    depth: Option<f32>,
}

impl Autofocus {
    /// Metres along the view axis. None until something has been seen.
    pub fn depth(&self) -> Option<f32> {
        self.depth
    }

    /// Takes the patch's depths, leaving out the sky. Focus holds over sky, ignores thin things,
    /// and stays on its side of an edge until that side has nearly left the patch.
    pub fn observe(&mut self, mut depths: Vec<f32>) {
        let enough = |count: usize| count as f32 >= ENOUGH * (PATCH_SIDE * PATCH_SIDE) as f32;
        depths.retain(|depth| depth.is_finite() && *depth > 0.0);
        if let Some(held) = self.depth {
            let same = |depth: &f32| (depth - held).abs() < SAME_SURFACE * held;
            let on_surface = depths.iter().copied().filter(same).count();
            // On a slope the whole patch is one surface, and its middle is what is wanted.
            depths.sort_by(f32::total_cmp);
            let has_edge = depths.windows(2).any(|pair| pair[1] > pair[0] * (1.0 + 2.0 * SAME_SURFACE));
            if has_edge && enough(on_surface) {
                depths.retain(same);
            }
        }
        if enough(depths.len()) {
            let middle = depths.len() / 2;
            self.depth = Some(*depths.select_nth_unstable_by(middle, f32::total_cmp).1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn focus_holds_over_sky_wires_and_edges() {
        let mut autofocus = Autofocus::default();
        let mut see = |near: usize, far: usize| {
            autofocus.observe([vec![2.0; near], vec![30.0; far]].concat());
            autofocus.depth()
        };
        assert_eq!(see(0, 0), None);
        assert_eq!(see(5, 20), Some(30.0), "a wire");
        assert_eq!(see(5, 0), Some(30.0), "a wire against the sky");
        assert_eq!(see(15, 10), Some(30.0), "an edge coming in");
        assert_eq!(see(20, 5), Some(2.0));
        assert_eq!(see(10, 15), Some(2.0), "the edge going back");
    }
}
