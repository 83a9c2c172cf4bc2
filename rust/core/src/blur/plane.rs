//! Which way the plane of focus faces.

use glam::{Quat, Vec3};

use super::View;
use crate::choice::choice;

choice!(PlaneAlignment {
    View = "View",
    FocalPoint = "Focal Point",
    Ground = "Ground",
    Targets = "Targets",
});

/// A camera this close to the plane is on it, so rounding cannot swap the near and far sides.
const ON_PLANE: f32 = 1e-3;

#[derive(Clone, Copy, Debug)]
pub struct PlaneSettings {
    pub alignment: PlaneAlignment,
    pub vertical_bias: f32,
    pub tilt: f32,
    pub swing: f32,
}

/// In world space. The unit normal points away from the camera, to the far side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FocalPlane {
    pub point: Vec3,
    pub normal: Vec3,
}

impl FocalPlane {
    /// `fitted` is the normal of the plane through the targets.
    pub fn new(settings: &PlaneSettings, view: &View, focal_point: Vec3, fitted: Vec3) -> Self {
        // No lens focuses behind itself. The ground's height has a meaning wherever it is given.
        let shortfall = view.near + view.point_to_view(focal_point).z;
        let point = match settings.alignment {
            PlaneAlignment::Ground => focal_point,
            _ => focal_point + view.forward() * shortfall.max(0.0),
        };
        let sight = point - view.position();
        let away = |normal: Vec3| if normal.dot(sight) < -ON_PLANE { -normal } else { normal };
        // Looking straight down, the top of the picture is the way that the camera was heading.
        let biased = |normal: Vec3| {
            let biased = normal * Vec3::new(1.0, settings.vertical_bias, 1.0);
            let heading = view.up() * -normal.y.signum();
            if biased.length() > 1e-4 { biased.normalize() } else { heading }
        };
        let normal = away(match settings.alignment {
            PlaneAlignment::View => biased(view.forward()),
            PlaneAlignment::FocalPoint => biased(sight.normalize_or(view.forward())),
            PlaneAlignment::Ground => Vec3::NEG_Y,
            PlaneAlignment::Targets => fitted,
        });

        let right = view.right().reject_from_normalized(normal).normalize_or(view.forward());
        let tilted = Quat::from_axis_angle(right, -settings.tilt) * normal;
        let swung = Quat::from_axis_angle(right.cross(tilted), settings.swing) * tilted;
        Self { point, normal: away(swung.normalize()) }
    }

    /// Negative on the camera's side.
    pub fn distance_to(&self, world: Vec3) -> f32 {
        self.normal.dot(world - self.point)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::blur::plane_fit::normal_through;
    use crate::choice::Choice;

    const SQUARE: PlaneSettings =
        PlaneSettings { alignment: PlaneAlignment::View, vertical_bias: 1.0, tilt: 0.0, swing: 0.0 };
    const AHEAD: Vec3 = Vec3::new(0.0, 0.0, -10.0);

    #[test]
    fn tilt_leans_the_top_away_and_swing_the_right_side() {
        let plane = |settings| FocalPlane::new(&settings, &View::at_origin(), AHEAD, Vec3::ZERO);
        let angle = 45_f32.to_radians();
        let tilted = plane(PlaneSettings { tilt: angle, ..SQUARE });
        assert!(tilted.distance_to(Vec3::new(5.0, 3.0, -13.0)).abs() < 1e-5);
        let swung = plane(PlaneSettings { swing: angle, ..SQUARE });
        assert!(swung.distance_to(Vec3::new(3.0, 5.0, -13.0)).abs() < 1e-5);
    }

    #[test]
    fn an_upright_plane_does_not_jump_as_the_camera_turns_straight_down() {
        for lean in [1.0, 0.01, 1e-5, 0.0] {
            let view = View::looking(Vec3::new(0.0, 10.0, lean), Vec3::ZERO, Vec3::NEG_Z);
            let upright = PlaneSettings { vertical_bias: 0.0, ..SQUARE };
            let normal = FocalPlane::new(&upright, &view, Vec3::ZERO, Vec3::ZERO).normal;
            assert!(normal.abs_diff_eq(Vec3::NEG_Z, 1e-3), "{lean}: {normal}");
        }
    }

    #[test]
    fn a_focal_point_behind_the_camera_moves_to_the_near_plane() {
        let plane = FocalPlane::new(&SQUARE, &View::at_origin(), Vec3::Z * 5.0, Vec3::ZERO);
        assert!(plane.point.abs_diff_eq(Vec3::NEG_Z * 0.1, 1e-5));
        assert!(plane.normal.abs_diff_eq(Vec3::NEG_Z, 1e-5));
    }

    fn lattice_point() -> impl Strategy<Value = Vec3> {
        // Few values, so that points often coincide or line up.
        [-2..3, -2..3, -2..3].prop_map(|cell| glam::IVec3::from(cell).as_vec3() * 3.0)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 4000, ..Default::default() })]

        #[test]
        fn every_plane_has_a_unit_normal_facing_away(
            alignment in prop::sample::select(PlaneAlignment::ALL),
            vertical_bias in prop::sample::select(&[0.0_f32, 0.5, 1.0][..]),
            (tilt, swing) in (-1.6_f32..1.6, -1.6_f32..1.6),
            focal_point in lattice_point(),
            targets in prop::collection::vec(lattice_point(), 0..5),
        ) {
            let settings = PlaneSettings { alignment, vertical_bias, tilt, swing };
            let plane = FocalPlane::new(&settings, &View::at_origin(), focal_point, normal_through(&targets, &View::at_origin()));
            prop_assert!(plane.normal.is_normalized());
            prop_assert!(plane.distance_to(Vec3::ZERO) <= 2.0 * ON_PLANE);
        }

        #[test]
        fn the_plane_holds_any_two_or_three_targets(
            targets in prop::collection::vec(lattice_point().prop_map(|at| at + AHEAD), 2..4),
        ) {
            let settings = PlaneSettings { alignment: PlaneAlignment::Targets, ..SQUARE };
            let mean = targets.iter().sum::<Vec3>() / targets.len() as f32;
            let plane = FocalPlane::new(&settings, &View::at_origin(), mean, normal_through(&targets, &View::at_origin()));
            for target in targets {
                prop_assert!(plane.distance_to(target).abs() < 1e-3);
            }
        }
    }
}
