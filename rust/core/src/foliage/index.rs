//! Finding the few instances that a viewer can fade, in a forest of any size.
//!
//! A balanced tree of boxes round the instances' origins, kept as a heap, in the node's own space so
//! that moving the node costs nothing.

use glam::{Affine3A, Mat3A, Vec3};

use super::bounds::Bounds;
use super::formula::Viewer;

const LEAF_SIZE: usize = 16;

/// A transform in 40 bytes, so that with the boxes an instance costs under 48.
#[derive(Clone, Copy)]
struct Instance {
    origin: Vec3,
    /// The longest axis, and what `i16::MAX` stands for in `basis`.
    scale: f32,
    basis: [i16; 9],
    number: u32,
}

impl Instance {
    fn new(number: usize, transform: Affine3A) -> Self {
        let basis = transform.matrix3;
        let scale = longest_axis(basis);
        let basis = basis.to_cols_array().map(|value| (value / scale * f32::from(i16::MAX)).round() as i16);
        Self { origin: transform.translation.into(), scale, basis, number: number as u32 }
    }

    fn transform(&self) -> Affine3A {
        let matrix3 = Mat3A::from_cols_array(&self.basis.map(f32::from)) * (self.scale / f32::from(i16::MAX));
        Affine3A { matrix3, translation: self.origin.into() }
    }
}

fn longest_axis(basis: Mat3A) -> f32 {
    basis.x_axis.length().max(basis.y_axis.length()).max(basis.z_axis.length())
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    pub low: Vec3,
    pub high: Vec3,
}

impl Extent {
    const EMPTY: Self = Self { low: Vec3::MAX, high: Vec3::MIN };

    fn with(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    fn around(center: Vec3, half: Vec3) -> Self {
        Self { low: center - half, high: center + half }
    }

    /// The box round this one once it is transformed.
    pub fn transformed(self, transform: &Affine3A) -> Self {
        let half = transform.matrix3.abs() * ((self.high - self.low) / 2.0);
        Self::around(transform.transform_point3(self.low.midpoint(self.high)), half)
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { low: self.low - margin, high: self.high + margin }
    }

    pub fn distance_to(&self, point: Vec3) -> f32 {
        point.distance(point.max(self.low).min(self.high))
    }
}

/// A segment and how far round it a viewer fades things.
pub struct Reach {
    from: Vec3,
    /// One over each component of the step to the segment's end.
    per_step: Vec3,
    margin: Vec3,
}

impl Reach {
    /// Every reach of `viewer`, in the space that `from_world` maps to.
    pub fn all(viewer: &Viewer, from_world: &Affine3A) -> Vec<Self> {
        let rows = from_world.matrix3.transpose();
        let stretch = Vec3::new(rows.x_axis.length(), rows.y_axis.length(), rows.z_axis.length());
        // The fade ends a margin out from the side and the end at once, so farther at the rim.
        let reach = |from: Vec3, to: Vec3, margin: f32| {
            let step = from_world.transform_vector3(to - from);
            Self {
                from: from_world.transform_point3(from),
                per_step: step.recip().clamp(Vec3::splat(-1e20), Vec3::splat(1e20)),
                margin: stretch * margin * std::f32::consts::SQRT_2,
            }
        };
        let near = viewer
            .fades_near
            .then(|| reach(viewer.position, viewer.position, viewer.start_distance + viewer.length));
        let sights =
            viewer.targets.iter().map(|target| reach(viewer.eye_for(*target), *target, viewer.reveal_radius));
        near.into_iter().chain(sights).collect()
    }

    pub fn touches(&self, extent: &Extent) -> bool {
        let a = (extent.low - self.margin - self.from) * self.per_step;
        let b = (extent.high + self.margin - self.from) * self.per_step;
        a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(1.0)
    }
}

pub struct InstanceIndex {
    instances: Vec<Instance>,
    /// Node n's children are 2n and 2n + 1. Each box holds its instances' whole volumes.
    extents: Vec<Extent>,
    /// The box of one instance's volume, in mesh units.
    volume: Extent,
}

impl InstanceIndex {
    /// Instances of no size, or not finite, draw nothing and are left out.
    pub fn new(bounds: Bounds, transforms: impl ExactSizeIterator<Item = Affine3A>) -> Self {
        let mut instances = Vec::with_capacity(transforms.len());
        instances.extend(
            transforms
                .enumerate()
                .filter(|(_, transform)| transform.is_finite() && longest_axis(transform.matrix3) > 0.0)
                .map(|(number, transform)| Instance::new(number, transform)),
        );
        let leaves = instances.len().div_ceil(LEAF_SIZE).next_power_of_two();
        let half = Vec3::new(bounds.widest_radius(), bounds.height / 2.0, bounds.widest_radius());
        let volume = Extent::around(bounds.base + Vec3::Y * half.y, half);
        let mut extents = vec![Extent::EMPTY; leaves * 2];
        build(&mut extents, 1, &mut instances, volume);
        Self { instances, extents, volume }
    }

    pub fn bytes(&self) -> usize {
        self.instances.capacity() * size_of::<Instance>() + size_of_val(&self.extents[..])
    }

    /// Calls `visit` once with the number and transform of each instance that may be within a reach.
    pub fn near(&self, reaches: &[Reach], visit: &mut impl FnMut(u32, Affine3A)) {
        self.search(1, &self.instances, reaches, visit);
    }

    fn search(
        &self,
        node: usize,
        instances: &[Instance],
        reaches: &[Reach],
        visit: &mut impl FnMut(u32, Affine3A),
    ) {
        let reached = |extent: &Extent| reaches.iter().any(|reach| reach.touches(extent));
        if !reached(&self.extents[node]) {
            return;
        }
        if node * 2 < self.extents.len() {
            let (left, right) = instances.split_at(instances.len() / 2);
            self.search(node * 2, left, reaches, visit);
            return self.search(node * 2 + 1, right, reaches, visit);
        }
        for instance in instances {
            let transform = instance.transform();
            if reached(&self.volume.transformed(&transform)) {
                visit(instance.number, transform);
            }
        }
    }
}

fn build(extents: &mut [Extent], node: usize, instances: &mut [Instance], volume: Extent) -> Extent {
    extents[node] = if node * 2 >= extents.len() {
        instances
            .iter()
            .map(|instance| volume.transformed(&instance.transform()))
            .fold(Extent::EMPTY, Extent::with)
    } else {
        // A sample is enough to tell the longest side.
        let sample = instances.iter().step_by(instances.len() / 32 + 1);
        let spread = sample
            .map(|instance| Extent::around(instance.origin, Vec3::ZERO))
            .fold(Extent::EMPTY, Extent::with);
        let axis = (spread.high - spread.low).max_position();
        let middle = instances.len() / 2;
        instances.select_nth_unstable_by(middle, |a, b| a.origin[axis].total_cmp(&b.origin[axis]));
        let (left, right) = instances.split_at_mut(middle);
        build(extents, node * 2, left, volume).with(build(extents, node * 2 + 1, right, volume))
    };
    extents[node]
}

#[cfg(test)]
mod tests {
    use glam::{EulerRot, Quat};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::foliage::formula::Volume;
    use crate::foliage::formula::tests::{TREE, viewer};

    fn point(reach: f32) -> impl Strategy<Value = Vec3> {
        [-reach..reach, -reach..reach, -reach..reach].prop_map(Vec3::from)
    }

    fn placement(scale: impl Strategy<Value = Vec3>) -> impl Strategy<Value = Affine3A> {
        (scale, point(3.0), point(30.0)).prop_map(|(scale, turn, at)| {
            let turn = Quat::from_euler(EulerRot::XYZ, turn.x, turn.y, turn.z);
            Affine3A::from_scale_rotation_translation(scale, turn, at)
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_faded_instance_is_found_once(
            forest in prop::collection::vec(placement(point(2.0)), 0..200),
            node in placement((0.3_f32..2.0).prop_map(Vec3::splat)),
            position in point(30.0),
            targets in prop::collection::vec(point(30.0), 0..3),
            orthographic in any::<bool>(),
        ) {
            let viewer = Viewer { targets, orthographic, ..viewer(position) };
            let mut visits = vec![0; forest.len()];
            InstanceIndex::new(TREE, forest.iter().copied())
                .near(&Reach::all(&viewer, &node.inverse()), &mut |number, _| visits[number as usize] += 1);
            for (instance, visits) in forest.iter().zip(visits) {
                let faded = viewer.opacity(&Volume::new(TREE, &(node * *instance))) < 0.99;
                prop_assert!(visits <= 1 && (visits == 1 || !faded));
            }
        }
    }

    #[test]
    fn a_large_forest_costs_few_bytes_and_few_visits() {
        // Just past a power of two, where the boxes cost most.
        let count = LEAF_SIZE * 4096 + 1;
        let grid = (0..count)
            .map(|n| Affine3A::from_translation(Vec3::new((n % 256) as f32, 0.0, (n / 256) as f32) * 5.0));
        let index = InstanceIndex::new(TREE, grid);
        assert!(index.bytes() <= 48 * count);
        let mut visits = 0;
        index.near(&Reach::all(&viewer(Vec3::new(500.0, 2.0, 500.0)), &Affine3A::IDENTITY), &mut |_, _| {
            visits += 1
        });
        assert_eq!(visits, 9);
    }
}
