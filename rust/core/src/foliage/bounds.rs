//! The tapered cylinder that stands for a mesh.

use glam::{Vec2, Vec3, Vec3Swizzles};

const BANDS: usize = 64;
/// The cylinder is made narrowest at this share of its height: about where a walker's eye passes.
const TIGHTEST_AT: f32 = 0.25;
/// The trunk's foot is what lies in this lowest share of the height.
const FOOT: f32 = 0.1;
const LEAST_HEIGHT: f32 = 1e-3;

/// In the mesh's units, upright along its y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub base: Vec3,
    pub height: f32,
    pub bottom_radius: f32,
    pub top_radius: f32,
}

impl Bounds {
    pub fn from_origin(height: f32, bottom_radius: f32, top_radius: f32) -> Self {
        Self { base: Vec3::ZERO, height: height.max(LEAST_HEIGHT), bottom_radius, top_radius }
    }

    /// Holds every vertex, and of all cylinders about the trunk that do, is closest round it.
    pub fn measure(vertices: &[Vec3]) -> Self {
        let finite = || vertices.iter().filter(|vertex| vertex.is_finite());
        let Some(bottom) = finite().map(|vertex| vertex.y).reduce(f32::min) else {
            return Self::from_origin(0.0, 0.0, 0.0);
        };
        let height = finite().map(|vertex| vertex.y - bottom).fold(LEAST_HEIGHT, f32::max);
        let share = |vertex: &Vec3| (vertex.y - bottom) / height;
        let (low, high) = finite()
            .filter(|vertex| share(vertex) <= FOOT)
            .fold((Vec2::MAX, Vec2::MIN), |(low, high), vertex| {
                (low.min(vertex.xz()), high.max(vertex.xz()))
            });
        let axis = low.midpoint(high);

        // The widest radius at each band's edges; a vertex counts for the edge above and below it.
        let mut widest = [0.0_f32; BANDS + 1];
        for vertex in finite() {
            let band = share(vertex) * BANDS as f32;
            for edge in [band.floor() as usize, band.ceil() as usize] {
                let edge = edge.min(BANDS);
                widest[edge] = widest[edge].max(vertex.xz().distance(axis));
            }
        }
        // The side of the outline's convex hull at `TIGHTEST_AT` is the chord that is highest there.
        let tightest = (TIGHTEST_AT * BANDS as f32) as usize;
        let (bottom_radius, slope) = (0..=tightest)
            .flat_map(|below| (tightest + 1..=BANDS).map(move |above| (below, above)))
            .map(|(below, above)| {
                let slope = (widest[above] - widest[below]) / (above - below) as f32;
                (widest[below] - slope * below as f32, slope)
            })
            .max_by(|a, b| {
                let middle = tightest as f32 + 0.5;
                (a.0 + a.1 * middle).total_cmp(&(b.0 + b.1 * middle))
            })
            .unwrap_or_default();
        let top_radius = (bottom_radius + slope * BANDS as f32).max(0.0);
        Self {
            base: Vec3::new(axis.x, bottom, axis.y),
            height,
            bottom_radius: bottom_radius.max(0.0),
            top_radius,
        }
    }

    /// `share` is 0 at the base and 1 at the top.
    pub fn radius_at(&self, share: f32) -> f32 {
        self.bottom_radius + (self.top_radius - self.bottom_radius) * share.clamp(0.0, 1.0)
    }

    pub fn widest_radius(&self) -> f32 {
        self.bottom_radius.max(self.top_radius)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_lollipop_tree_is_close_round_its_trunk() {
        let trunk = [Vec3::X * 0.3, Vec3::X * -0.3];
        let crown = (0..360).map(|turn| (Vec2::from_angle(turn as f32) * 3.0).extend(0.0) + Vec3::Y * 9.0);
        let offset = Vec3::new(20.0, -1.0, 5.0);
        let bounds = Bounds::measure(&crown.chain(trunk).map(|at| at + offset).collect::<Vec<_>>());
        assert!(bounds.base.abs_diff_eq(offset, 1e-4), "{bounds:?}");
        assert!(
            (bounds.height - 12.0).abs() < 0.01 && (bounds.bottom_radius - 0.3).abs() < 0.01,
            "{bounds:?}"
        );
        assert!(bounds.top_radius < 4.3, "{bounds:?}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn measured_bounds_hold_every_vertex(
            vertices in prop::collection::vec([-9.0_f32..9.0, -9.0..9.0, -9.0..9.0].prop_map(Vec3::from), 1..40),
        ) {
            let bounds = Bounds::measure(&vertices);
            for vertex in vertices {
                let from_base = vertex - bounds.base;
                prop_assert!(from_base.xz().length() <= bounds.radius_at(from_base.y / bounds.height) + 1e-3);
            }
        }
    }
}
