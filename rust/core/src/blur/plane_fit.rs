//! The plane that best fits a few points, turned from the view as little as they allow.

use glam::{DMat3, DVec3, Vec3};

use super::View;
use crate::smoothstep;

/// Points that stray from a line by less than the first share of its length count as on it; past
/// the second they fix the plane alone. Between, the plane turns smoothly.
const COLLINEAR: (f32, f32) = (0.003, 0.015);

/// A unit normal, facing either way.
pub(super) fn normal_through(points: &[Vec3], view: &View) -> Vec3 {
    let mean = points.iter().map(|point| point.as_dvec3()).sum::<DVec3>() / points.len() as f64;
    let scatter = points.iter().fold(DMat3::ZERO, |sum, point| {
        let offset = point.as_dvec3() - mean;
        sum + DMat3::from_cols(offset * offset.x, offset * offset.y, offset * offset.z)
    });
    if trace(scatter) < 1e-8 {
        return view.forward();
    }
    let line = longest_axis(scatter);
    let square_to_line = |direction: Vec3| direction.as_dvec3().reject_from_normalized(line);
    let least_turned = Some(square_to_line(view.forward()))
        .filter(|normal| normal.length() > 1e-4)
        .unwrap_or_else(|| square_to_line(-view.up()))
        .normalize();

    // What is left is a turn about the line: the least-squares angle of a 2D scatter.
    let across = line.cross(least_turned);
    let spread = |a: DVec3, b: DVec3| a.dot(scatter * b);
    let cosine = spread(across, across) - spread(least_turned, least_turned);
    let sine = -2.0 * spread(across, least_turned);
    let straying = (cosine.hypot(sine) / spread(line, line)).sqrt() as f32;
    let turn = sine.atan2(cosine) / 2.0 * f64::from(smoothstep(COLLINEAR.0, COLLINEAR.1, straying));
    (least_turned * turn.cos() + across * turn.sin()).as_vec3()
}

fn trace(matrix: DMat3) -> f64 {
    matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z
}

/// Squaring a scatter matrix again and again leaves only its greatest eigenvector in its columns.
fn longest_axis(scatter: DMat3) -> DVec3 {
    let power = (0..16).fold(scatter, |power, _| power * power / trace(power).powi(2));
    let longer = |a: DVec3, b: DVec3| if a.length_squared() > b.length_squared() { a } else { b };
    longer(longer(power.x_axis, power.y_axis), power.z_axis).normalize()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_normal(points: &[[f32; 3]], expected: Vec3) {
        let points: Vec<Vec3> = points.iter().copied().map(Vec3::from).collect();
        let normal = normal_through(&points, &View::at_origin());
        assert!(normal.dot(expected.normalize()).abs() > 0.9999, "{normal}");
    }

    #[test]
    fn points_on_a_line_turn_the_plane_least() {
        let turned = Vec3::new(1.0, 0.0, 1.0);
        assert_normal(&[[-1.0, 0.0, -5.0], [1.0, 0.0, -7.0]], turned);
        assert_normal(&[[-1.0, 0.0, -5.0], [0.0, 0.001, -6.001], [1.0, 0.0, -7.0]], turned);
    }

    #[test]
    fn many_points_get_the_best_fit() {
        let rough_floor = [[-5.0, 0.2, -5.0], [5.0, -0.2, -5.0], [5.0, 0.2, -15.0], [-5.0, -0.2, -15.0]];
        assert_normal(&rough_floor, Vec3::Y);
    }
}
