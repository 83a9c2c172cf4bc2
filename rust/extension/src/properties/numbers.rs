//! Numbers and vectors, held within a range.

use std::ops::RangeInclusive;

use glam::Vec3;
use godot::meta::shape::GodotShape;
use godot::prelude::*;

use super::export::property;
use crate::runtime::complaint::Complaint;
use crate::runtime::convert::vec3;

/// The most metres, or seconds, that any property takes. Its square still fits a float with room.
pub const LARGE: f32 = 1e7;

pub trait Bounded: GodotConvert + Copy + std::fmt::Display {
    /// None for NaN and infinity.
    fn clamped(self, range: &RangeInclusive<f32>) -> Option<Self>;
}

impl Bounded for f64 {
    fn clamped(self, range: &RangeInclusive<f32>) -> Option<Self> {
        // Compared as floats, so that a limit such as 0.1 reads back as it was given.
        let narrow = (self as f32).clamp(*range.start(), *range.end());
        self.is_finite().then_some(if narrow == self as f32 { self } else { narrow.into() })
    }
}

impl Bounded for i64 {
    fn clamped(self, range: &RangeInclusive<f32>) -> Option<Self> {
        Some(self.clamp(*range.start() as i64, *range.end() as i64))
    }
}

impl Bounded for Vector2 {
    fn clamped(self, range: &RangeInclusive<f32>) -> Option<Self> {
        self.is_finite().then(|| self.clamp(Self::splat(*range.start()), Self::splat(*range.end())))
    }
}

impl Bounded for Vector3 {
    fn clamped(self, range: &RangeInclusive<f32>) -> Option<Self> {
        self.is_finite().then(|| self.clamp(Self::splat(*range.start()), Self::splat(*range.end())))
    }
}

pub struct Checked<T> {
    name: &'static str,
    value: T,
    range: RangeInclusive<f32>,
    complaint: Complaint,
}

pub type Number = Checked<f64>;

impl<T: Bounded> Checked<T> {
    pub fn new(name: &'static str, value: T, range: RangeInclusive<f32>) -> Self {
        Self { name, value, range, complaint: Complaint::default() }
    }

    pub fn read(&self) -> T {
        self.value
    }

    /// True if the value was taken.
    pub fn write(&mut self, value: T) -> bool {
        let clamped = value.clamped(&self.range);
        if self.complaint.is_new(clamped.is_none()) {
            godot_error!(
                "Diorama: {} cannot be {value}, so it stays {}. Give it a finite value.",
                self.name,
                self.value
            );
        }
        self.value = clamped.unwrap_or(self.value);
        clamped.is_some()
    }

    fn shape() -> GodotShape {
        T::godot_shape()
    }
}

impl Number {
    /// A length or a time.
    pub fn non_negative(name: &'static str, value: f64) -> Self {
        Self::new(name, value, 0.0..=LARGE)
    }

    pub fn share(name: &'static str, value: f64) -> Self {
        Self::new(name, value, 0.0..=1.0)
    }

    pub fn angle(name: &'static str) -> Self {
        Self::new(name, 0.0, -1e4..=1e4)
    }

    pub fn get(&self) -> f32 {
        self.value as f32
    }
}

impl Checked<Vector3> {
    pub fn position(name: &'static str) -> Self {
        Self::new(name, Vector3::ZERO, -LARGE..=LARGE)
    }

    pub fn get(&self) -> Vec3 {
        vec3(self.value)
    }
}

property!([] Checked<f64>, f64);
property!([] Checked<i64>, i64);
property!([] Checked<Vector2>, Vector2);
property!([] Checked<Vector3>, Vector3);
