//! How much every point in space is blurred. A new blur model goes here and nowhere else.
//!
//! Each model measures a signed distance from focus as the ratio of two linear forms of the
//! homogeneous point, and ramps the radius up from it. `shaders/common/blur_radius.glslinc` is the
//! GPU's half, and the render tests hold the two together.

use bytemuck::{Pod, Zeroable};
use glam::{FloatExt, Mat4, Vec3, Vec4};

use super::View;
use super::plane::FocalPlane;
use crate::choice::choice;

choice!(BlurModel { Band = "Band", Lens = "Lens", Screen = "Screen" });

const HALF_FRAME_HEIGHT: f32 = 0.012;
/// Stands in for a transition of 0.
const HARD_CUT: f32 = 1e-6;

#[derive(Clone, Copy, Debug)]
pub struct SideSettings {
    pub range: f32,
    pub transition: f32,
    pub amount: f32,
}

/// Shares of the picture's height, with `center` counted from the top.
#[derive(Clone, Copy, Debug)]
pub struct StripSettings {
    pub center: f32,
    pub range: f32,
    pub transition: f32,
    pub angle: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct BlurSettings {
    pub model: BlurModel,
    /// The largest radius, as a share of the picture's height.
    pub size: f32,
    pub near: SideSettings,
    pub far: SideSettings,
    pub f_stop: f32,
    pub miniature_scale: f32,
    pub strip: StripSettings,
}

impl BlurSettings {
    /// The same picture of a world that is `scale` times larger.
    pub fn scaled(&self, scale: f32) -> Self {
        let side = |side: SideSettings| SideSettings {
            range: side.range * scale,
            transition: side.transition * scale,
            ..side
        };
        Self {
            near: side(self.near),
            far: side(self.far),
            miniature_scale: self.miniature_scale * scale,
            ..*self
        }
    }
}

/// The rise of the radius on one side of focus.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Ramp {
    pub range: f32,
    /// One over the transition.
    pub slope: f32,
    pub radius: f32,
    /// 1 if the sky takes this side's radius, else 0.
    pub claims_sky: f32,
}

impl Ramp {
    fn at(&self, distance: f32) -> f32 {
        ((distance - self.range) * self.slope).clamp(0.0, 1.0) * self.radius
    }

    fn mix(&self, other: &Self, share: f32) -> Self {
        // Transitions blend by their ratio, which a hard cut would make endless without this much more.
        const PADDING: f32 = 0.02;
        let [from, to] = [self, other].map(|ramp| (ramp.slope.recip() + PADDING).ln());
        Self {
            range: self.range.lerp(other.range, share),
            slope: (from.lerp(to, share).exp() - PADDING).max(HARD_CUT).recip(),
            radius: self.radius.lerp(other.radius, share),
            claims_sky: if share < 0.5 { self.claims_sky } else { other.claims_sky },
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct BlurField {
    pub dividend: Vec4,
    pub divisor: Vec4,
    pub near: Ramp,
    pub far: Ramp,
}

impl BlurField {
    /// A field over view space, with radii as shares of the picture's height.
    pub fn new(settings: &BlurSettings, plane: &FocalPlane, view: &View) -> Self {
        let normal = view.direction_to_view(plane.normal);
        let reach = normal.dot(view.point_to_view(plane.point));
        let (dividend, divisor) = match settings.model {
            BlurModel::Band => (normal.extend(-reach), Vec4::W),
            BlurModel::Lens => lens_forms(settings, normal, reach, view),
            BlurModel::Screen => strip_forms(&settings.strip, view),
        };
        let ramp = |side: SideSettings, claims_sky: bool| {
            let (range, transition) = match settings.model {
                BlurModel::Band => (side.range, side.transition),
                BlurModel::Lens => (0.0, settings.size),
                BlurModel::Screen => (settings.strip.range, settings.strip.transition),
            };
            let (slope, radius) = (transition.max(HARD_CUT).recip(), settings.size * side.amount);
            Ramp { range, slope, radius, claims_sky: claims_sky.into() }
        };
        let far = ramp(settings.far, settings.model != BlurModel::Screen);
        Self { dividend, divisor, near: ramp(settings.near, false), far }
    }

    fn distance(&self, point: Vec3) -> f32 {
        let point = point.extend(1.0);
        self.dividend.dot(point) / self.divisor.dot(point).max(f32::EPSILON)
    }

    /// Negative on the near side.
    pub fn radius_at(&self, point: Vec3) -> f32 {
        let distance = self.distance(point);
        self.far.at(distance) - self.near.at(-distance)
    }

    /// Widens the sharp band until `point` has at most `tolerance` of the full blur, unless it is behind the camera.
    pub fn hold(&mut self, point: Vec3, tolerance: f32) {
        if point.z < 0.0 {
            let distance = self.distance(point);
            self.near.range = self.near.range.max(-distance - tolerance / self.near.slope);
            self.far.range = self.far.range.max(distance - tolerance / self.far.slope);
        }
    }

    /// A field part of the way to `other`, whatever their models. `focus` is ahead of the camera.
    pub fn mix(&self, other: &Self, share: f32, focus: Vec3) -> Self {
        let [from, to] = [self, other].map(|field| field.normalized(focus));
        Self {
            dividend: from.dividend.lerp(to.dividend, share),
            divisor: from.divisor.lerp(to.divisor, share),
            near: from.near.mix(&to.near, share),
            far: from.far.mix(&to.far, share),
        }
    }

    /// The same field, with a divisor of 1 at `focus`, and with distances round it as shares of its own.
    fn normalized(&self, focus: Vec3) -> Self {
        let divisor = self.divisor.dot(focus.extend(1.0));
        let gradient = (self.dividend - self.divisor * self.distance(focus)).truncate() / divisor;
        let unit = (gradient.length() * focus.length()).max(1e-9);
        let ramp = |ramp: Ramp| Ramp { range: ramp.range / unit, slope: ramp.slope * unit, ..ramp };
        Self {
            dividend: self.dividend / (divisor * unit),
            divisor: self.divisor / divisor,
            near: ramp(self.near),
            far: ramp(self.far),
        }
    }

    /// The same field over the space that `to_view` maps from, with radii in pixels.
    pub fn in_pixels(mut self, to_view: Mat4, picture_height: f32) -> Self {
        self.dividend = to_view.transpose() * self.dividend;
        self.divisor = to_view.transpose() * self.divisor;
        self.near.radius *= picture_height;
        self.far.radius *= picture_height;
        self
    }
}

/// A thin lens blurs by (diameter / 2) (1/zf - 1/z) / (2 tan(fov / 2)). On the ray to p, at depth z,
/// 1/zf is dot(normal, p) / (reach z), so the bracket is (dot(normal, p) / reach - 1) / z.
///
/// An orthographic view is the limit as the camera backs away with the framing kept: the radius
/// grows evenly with the distance from the plane along the view.
fn lens_forms(settings: &BlurSettings, normal: Vec3, reach: f32, view: &View) -> (Vec4, Vec4) {
    // 1 / tan(fov / 2), or 2 / size.
    let zoom = view.projection.y_axis.y.abs();
    let diameter = HALF_FRAME_HEIGHT * zoom / settings.f_stop * settings.miniature_scale;
    let strength = normal.extend(-reach) * diameter * zoom / 4.0;
    if view.is_orthographic() {
        (strength / normal.z.abs().max(0.01), Vec4::W)
    } else {
        (strength / reach.max(view.near), Vec4::NEG_Z)
    }
}

/// Above the strip is the far side.
fn strip_forms(strip: &StripSettings, view: &View) -> (Vec4, Vec4) {
    let projection = view.projection;
    let right = projection.row(0) * view.aspect() / 2.0;
    let above = projection.row(1) / 2.0 + projection.row(3) * (strip.center - 0.5);
    (above * strip.angle.cos() - right * strip.angle.sin(), projection.row(3))
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;

    const BAND: BlurSettings = BlurSettings {
        model: BlurModel::Band,
        size: 0.1,
        near: SideSettings { range: 1.0, transition: 2.0, amount: 0.5 },
        far: SideSettings { range: 2.0, transition: 0.0, amount: 1.0 },
        f_stop: 2.0,
        miniature_scale: 10.0,
        strip: StripSettings { center: 0.6, range: 0.1, transition: 0.2, angle: 0.0 },
    };
    const PLANE: FocalPlane = FocalPlane { point: Vec3::new(0.0, 0.0, -10.0), normal: Vec3::NEG_Z };

    fn assert_near(measured: f32, expected: f32) {
        assert!((measured - expected).abs() < 1e-5, "{measured} is not {expected}");
    }

    #[test]
    fn the_band_ramps_on_each_side_and_widens() {
        let mut field = BlurField::new(&BAND, &PLANE, &View::at_origin());
        for (depth, radius) in [(1.0, -0.05), (8.0, -0.025), (9.5, 0.0), (11.99, 0.0), (12.01, 0.1)] {
            assert_near(field.radius_at(Vec3::NEG_Z * depth), radius);
        }
        field.hold(Vec3::NEG_Z * 6.0, 0.0);
        assert_near(field.radius_at(Vec3::NEG_Z * 6.0), 0.0);
        assert_near(field.radius_at(Vec3::NEG_Z * 5.0), -0.025);
    }

    #[test]
    fn a_tilted_lens_follows_the_thin_lens_equation() {
        let plane = FocalPlane { normal: Vec3::new(0.0, -0.8, -0.6), ..PLANE };
        let lens = BlurSettings { model: BlurModel::Lens, ..BAND };
        let field = BlurField::new(&lens, &plane, &View::at_origin());
        let tangent = 30_f32.to_radians().tan();
        let diameter = 0.012 / tangent / 2.0 * 10.0;
        let ray = Vec3::new(0.2, 0.1, -1.0);
        let plane_depth = plane.normal.dot(plane.point) / plane.normal.dot(ray);
        let expected = diameter / 2.0 * (1.0 / plane_depth - 1.0 / 40.0) / (2.0 * tangent);
        assert_near(field.radius_at(ray * 40.0), expected);
    }

    #[test]
    fn an_orthographic_lens_is_the_limit_of_a_long_one() {
        let lens = BlurSettings { model: BlurModel::Lens, ..BAND };
        let radius = |projection| {
            let view = View { projection, ..View::looking(Vec3::Z * 990.0, Vec3::ZERO, Vec3::Y) };
            BlurField::new(&lens, &PLANE, &view).radius_at(Vec3::NEG_Z * 1003.0)
        };
        let long = radius(Mat4::perspective_rh_gl(0.004, 1.0, 0.1, 2000.0));
        assert_near(radius(Mat4::orthographic_rh_gl(-2.0, 2.0, -2.0, 2.0, 0.1, 2000.0)), long * 1.003);
    }

    #[test]
    fn the_strip_ignores_depth() {
        let view = View::at_origin();
        let field = BlurField::new(&BlurSettings { model: BlurModel::Screen, ..BAND }, &PLANE, &view);
        for depth in [1.0, 300.0] {
            for (down, radius) in [(0.4, 0.05), (0.65, 0.0), (0.8, -0.025)] {
                assert_near(field.radius_at(view.unproject(Vec2::new(0.2, down), depth)), radius);
            }
        }
    }
}
