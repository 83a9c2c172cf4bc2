//! Cutting depth into the slices of the `LAYERS` method.

/// Each slice begins this far before its cut, as a share of the cut's depth. Its coarse pixels
/// straddle its own near edge, and the overlap hides those behind the nearer slice.
const LEAD_IN: f32 = 0.75;
/// A slice's camera sees this far past its cut, where the backdrop hides everything. The engine
/// fades the sun's shadows toward a camera's far plane, which would otherwise mark each cut.
const RUN_OUT: f32 = 1.6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slice {
    pub near: f32,
    pub far: f32,
    /// Where the next slice takes over. The farthest has none.
    pub cut: Option<f32>,
}

/// At most `count` slices, nearest first, each ending twice as far away as the one before.
pub fn slices(near: f32, far: f32, first_cut: f32, count: usize) -> Vec<Slice> {
    let mut cut = first_cut.max(near * 2.0);
    let mut slices = vec![Slice { near, far, cut: None }];
    while slices.len() < count && cut < far * 0.99 {
        let last = slices.len() - 1;
        slices[last] = Slice { far: far.min(cut * RUN_OUT), cut: Some(cut), ..slices[last] };
        slices.push(Slice { near: cut * LEAD_IN, far, cut: None });
        cut *= 2.0;
    }
    slices
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slices_double_and_stop_at_the_far_plane() {
        let cuts = |far| slices(0.1, far, 64.0, 4).iter().map(|slice| slice.cut).collect::<Vec<_>>();
        assert_eq!(cuts(4000.0), [Some(64.0), Some(128.0), Some(256.0), None]);
        assert_eq!(cuts(100.0), [Some(64.0), None]);
        assert_eq!(slices(0.1, 50.0, 64.0, 4), [Slice { near: 0.1, far: 50.0, cut: None }]);
    }
}
