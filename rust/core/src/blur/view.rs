//! Where a camera stands and what it takes in.

use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// View space to world space, without scale.
    pub transform: Affine3A,
    /// OpenGL's convention: y up, and z from -1 at the near plane to 1 at the far one.
    pub projection: Mat4,
    pub near: f32,
    /// An orthographic camera's `size`.
    pub size: f32,
}

impl View {
    pub fn position(&self) -> Vec3 {
        self.transform.translation.into()
    }

    pub fn right(&self) -> Vec3 {
        self.transform.matrix3.x_axis.into()
    }

    pub fn up(&self) -> Vec3 {
        self.transform.matrix3.y_axis.into()
    }

    pub fn forward(&self) -> Vec3 {
        (-self.transform.matrix3.z_axis).into()
    }

    pub fn is_orthographic(&self) -> bool {
        self.projection.w_axis.w == 1.0
    }

    pub fn direction_to_view(&self, world: Vec3) -> Vec3 {
        self.transform.matrix3.transpose() * world
    }

    /// Subtracts before it rotates, which keeps precision far from the origin.
    pub fn point_to_view(&self, world: Vec3) -> Vec3 {
        self.direction_to_view(world - self.position())
    }

    /// Metres along the view axis, and no less than to the near plane.
    pub fn depth_of(&self, world: Vec3) -> f32 {
        self.forward().dot(world - self.position()).max(self.near)
    }

    /// Width over height.
    pub fn aspect(&self) -> f32 {
        (self.projection.y_axis.y / self.projection.x_axis.x).abs()
    }

    /// The view-space point drawn at `screen` (0 to 1, from the top left), `depth` metres ahead.
    pub fn unproject(&self, screen: Vec2, depth: f32) -> Vec3 {
        let on_axis = self.projection * Vec3::new(0.0, 0.0, -depth).extend(1.0);
        let ndc = Vec2::new(screen.x * 2.0 - 1.0, 1.0 - screen.y * 2.0);
        let scale = Vec2::new(self.projection.x_axis.x, self.projection.y_axis.y);
        ((ndc * on_axis.w - on_axis.truncate().truncate()) / scale).extend(-depth)
    }
}

/// The four sides of a view, and its far plane, facing in.
#[derive(Clone, Copy)]
pub struct Sight {
    pub position: Vec3,
    /// Over world space, less `position`.
    planes: [Vec4; 5],
}

impl Sight {
    /// A little wider than the view, since each eye of a headset sees more than its camera says.
    pub fn of(view: &View) -> Self {
        const WIDENING: f32 = 1.15;
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| view.projection.row(row));
        let wider = w * WIDENING;
        let in_world = |plane: Vec4| {
            view.transform.transform_vector3(plane.truncate()).extend(plane.w)
                / plane.truncate().length().max(1e-12)
        };
        Self {
            position: view.position(),
            planes: [wider + x, wider - x, wider + y, wider - y, w - z].map(in_world),
        }
    }

    /// `sphere` is a middle and a radius.
    pub fn takes_in(&self, sphere: Vec4) -> bool {
        let middle = (sphere.truncate() - self.position).extend(1.0);
        self.planes.iter().all(|plane| plane.dot(middle) >= -sphere.w)
    }
}

#[test]
fn a_sight_takes_in_what_touches_the_view() {
    let sight = Sight::of(&View::looking(Vec3::X * 5.0, Vec3::X * 9.0, Vec3::Y));
    let seen = [(15.0, 0.0, 0.1), (15.0, 20.0, 6.0), (15.0, 20.0, 1.0), (0.0, 0.0, 1.0), (2000.0, 0.0, 1.0)]
        .map(|(ahead, aside, radius)| sight.takes_in(Vec4::new(ahead, 0.0, aside, radius)));
    assert_eq!(seen, [true, true, false, false, false]);
}

/// Finds where one view draws the points of another's view space.
pub struct Reprojection(Mat4);

impl Reprojection {
    /// Places are measured from `origin`, on the screen of `to`.
    pub fn new(from: &View, to: &View, origin: Vec2) -> Self {
        let turn = to.transform.matrix3.transpose() * from.transform.matrix3;
        let carry = Affine3A { matrix3: turn, translation: to.point_to_view(from.position()).into() };
        let [x, y, w] = [0, 1, 3].map(|row| to.projection.row(row));
        let across = (x / 2.0 + w * (0.5 - origin.x)) * to.aspect();
        let down = w * (0.5 - origin.y) - y / 2.0;
        Self(Mat4::from_cols(across, down, Vec4::NEG_Z, w).transpose() * carry)
    }

    /// The place, in heights of the picture with y down, and the depth. None behind the camera.
    pub fn apply(&self, point: Vec3) -> Option<(Vec2, f32)> {
        let carried = self.0 * point.extend(1.0);
        (carried.z > 0.0).then(|| (Vec2::new(carried.x, carried.y) / carried.w, carried.z))
    }

    /// How far from the origin the line through `at` is drawn, at `depth` or at half that.
    pub fn parallax(&self, from: &View, at: Vec2, depth: f32) -> f32 {
        let shift =
            |depth| self.apply(from.unproject(at, depth)).map_or(f32::MAX, |(place, _)| place.length());
        shift(depth).max(shift(depth / 2.0))
    }
}

#[test]
fn reprojection_undoes_unprojection() {
    let (from, to) = (View::at_origin(), View::looking(Vec3::new(3.0, 4.0, 5.0), Vec3::NEG_Z * 9.0, Vec3::Y));
    let world = to.transform.transform_point3(to.unproject(Vec2::new(0.7, 0.2), 12.0));
    let (place, depth) = Reprojection::new(&from, &to, Vec2::new(0.6, 0.5)).apply(world).unwrap();
    assert!(place.extend(depth).abs_diff_eq(Vec3::new(0.2, -0.3, 12.0), 1e-4), "{place} {depth}");
}

#[cfg(test)]
impl View {
    pub(crate) fn looking(eye: Vec3, target: Vec3, up: Vec3) -> Self {
        Self {
            transform: Affine3A::look_at_rh(eye, target, up).inverse(),
            projection: Mat4::perspective_rh_gl(60_f32.to_radians(), 2.0, 0.1, 1000.0),
            near: 0.1,
            size: 1.0,
        }
    }

    pub(crate) fn at_origin() -> Self {
        Self::looking(Vec3::ZERO, Vec3::NEG_Z, Vec3::Y)
    }
}
