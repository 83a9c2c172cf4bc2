//! One instance's opacity. `shaders/foliage/foliage_fade.gdshaderinc` is the GPU's half, and the render
//! tests hold the two together.

use glam::{Affine3A, Vec3};

use super::FadeStyle;
use super::bounds::Bounds;
use crate::smoothstep;

/// Keeps divisions finite where a length is 0.
pub const TINY: f32 = 1e-5;

/// A camera and what it must see, in world space.
#[derive(Clone, Debug, PartialEq)]
pub struct Viewer {
    pub position: Vec3,
    pub forward: Vec3,
    pub orthographic: bool,
    pub fades_near: bool,
    pub start_distance: f32,
    pub length: f32,
    pub targets: Vec<Vec3>,
    pub reveal_radius: f32,
}

impl Viewer {
    /// Where the line of sight to `target` begins. An orthographic camera's are parallel.
    pub fn eye_for(&self, target: Vec3) -> Vec3 {
        if self.orthographic {
            target - self.forward * (target - self.position).dot(self.forward).max(0.0)
        } else {
            self.position
        }
    }

    pub fn opacity(&self, volume: &Volume) -> f32 {
        let near =
            if self.fades_near { volume.ramp(self.position, self.start_distance, self.length) } else { 1.0 };
        let reveal = |target: &Vec3| volume.reveal(self.eye_for(*target), *target, self.reveal_radius);
        self.targets.iter().map(reveal).fold(near, f32::min)
    }
}

/// An instance's bounds, in world space.
pub struct Volume {
    bounds: Bounds,
    base: Vec3,
    up: Vec3,
    height: f32,
    /// Dotted with a world offset, these give it in mesh units along the mesh's x and z.
    to_mesh: [Vec3; 2],
}

impl Volume {
    pub fn new(bounds: Bounds, instance: &Affine3A) -> Self {
        let basis = glam::Mat3::from(instance.matrix3);
        let stretch = basis.y_axis.length().max(TINY);
        Self {
            bounds,
            base: instance.transform_point3(bounds.base),
            up: basis.y_axis / stretch,
            height: bounds.height * stretch,
            to_mesh: [basis.x_axis, basis.z_axis].map(|axis| axis / axis.length_squared().max(TINY * TINY)),
        }
    }

    /// 0 within `start` metres of the volume, rising to 1 over `length` more.
    fn ramp(&self, point: Vec3, start: f32, length: f32) -> f32 {
        let along = (point - self.base).dot(self.up);
        let outward = point - self.base - self.up * along;
        let across = outward.length();
        let in_mesh_units = outward.dot(self.to_mesh[0]).hypot(outward.dot(self.to_mesh[1]));
        let radius = self.bounds.radius_at(along / self.height) * across / in_mesh_units.max(TINY);
        let rise = |gap: f32| ((gap - start) / length.max(TINY)).clamp(0.0, 1.0);
        (rise(across - radius) + rise((along - self.height / 2.0).abs() - self.height / 2.0)).min(1.0)
    }

    /// 0 where the line of sight passes within half of `radius`, and 1 beyond all of it or where
    /// the instance stands behind the target.
    fn reveal(&self, eye: Vec3, target: Vec3, radius: f32) -> f32 {
        let sight = target - eye;
        let (from_base, climb) = (eye - self.base, sight.dot(self.up));
        let level = sight - self.up * climb;
        let closest = -from_base.dot(level) / level.length_squared().max(TINY);
        let climb_or_tiny = if climb.abs() < TINY { TINY } else { climb };
        let [at_base, at_top] = [0.0, self.height]
            .map(|height| ((height - from_base.dot(self.up)) / climb_or_tiny).clamp(0.0, 1.0));
        let opacity = [closest.clamp(0.0, 1.0), at_base, at_top]
            .map(|share| self.ramp(eye + sight * share, radius / 2.0, radius / 2.0))
            .into_iter()
            .fold(1.0, f32::min);
        let lead =
            ((target - self.base).dot(sight) + (-climb * self.height).max(0.0)) / sight.length().max(TINY);
        opacity.max(1.0 - (lead / (radius / 2.0).max(TINY)).clamp(0.0, 1.0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zone {
    pub center: Vec3,
    pub radius: f32,
    pub falloff: f32,
    pub strength: f32,
    pub style: FadeStyle,
}

impl Zone {
    pub fn opacity(&self, origin: Vec3) -> f32 {
        let beyond = origin.distance(self.center) - self.radius;
        1.0 - self.strength * (1.0 - smoothstep(0.0, self.falloff.max(TINY), beyond))
    }

    pub fn reach(&self) -> f32 {
        self.radius + self.falloff
    }
}

#[cfg(test)]
pub(super) mod tests {
    use glam::Quat;

    use super::*;

    pub const TREE: Bounds = Bounds { base: Vec3::ZERO, height: 10.0, bottom_radius: 1.0, top_radius: 3.0 };

    pub fn viewer(position: Vec3) -> Viewer {
        Viewer {
            position,
            forward: Vec3::NEG_Z,
            orthographic: false,
            fades_near: true,
            start_distance: 1.0,
            length: 2.0,
            targets: vec![],
            reveal_radius: 1.0,
        }
    }

    #[test]
    fn the_volume_follows_the_instance() {
        let scale = Vec3::new(-3.0, 2.0, 1.0);
        let turn = Quat::from_rotation_z(77_f32.to_radians());
        let instance = Affine3A::from_scale_rotation_translation(scale, turn, Vec3::splat(50.0));
        let volume = Volume::new(TREE, &instance);
        for (upright, expected) in [
            ([0.0, 5.0, 0.0], 0.0),
            ([8.0, 10.0, 0.0], 0.5),
            ([0.0, 10.0, 4.0], 0.5),
            ([0.0, 21.5, 0.0], 0.25),
            ([0.0, 21.5, 5.0], 0.75),
            ([0.0, 24.0, 0.0], 1.0),
        ] {
            let opacity = viewer(turn * Vec3::from(upright) + 50.0).opacity(&volume);
            assert!((opacity - expected).abs() < 1e-4, "{upright:?}: {opacity}");
        }
    }

    #[test]
    fn only_what_stands_before_a_target_fades() {
        let opacity = |viewer: &Viewer, x, z| {
            viewer.opacity(&Volume::new(TREE, &Affine3A::from_translation(Vec3::new(x, 0.0, z))))
        };
        let mut viewer = Viewer { targets: vec![Vec3::Y], ..viewer(Vec3::new(0.0, 1.0, 20.0)) };
        assert_eq!(
            [(0.0, 9.0), (3.0, 9.0), (0.0, -1.0)].map(|(x, z)| opacity(&viewer, x, z)),
            [0.0, 1.0, 1.0]
        );
        viewer.position.x = 10.0;
        assert_eq!([opacity(&viewer, 0.0, 9.0), opacity(&viewer, 4.5, 9.0)], [1.0, 0.0]);
        viewer.orthographic = true;
        assert_eq!([opacity(&viewer, 0.0, 9.0), opacity(&viewer, 4.5, 9.0)], [0.0, 1.0]);
        viewer = Viewer { position: Vec3::Y * 40.0, forward: Vec3::NEG_Y, ..viewer };
        assert_eq!([opacity(&viewer, 2.5, 0.0), opacity(&viewer, 4.5, 0.0)], [0.0, 1.0], "under a crown");
    }
}
