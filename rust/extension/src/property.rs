//! Property types that check what they are given. A number out of range is clamped. A value with no
//! meaning gets one error, however often it is repeated, and the last good value stays.

use std::cell::Cell;
use std::ops::RangeInclusive;

use diorama_core::choice::Choice;
use glam::Vec3;
use godot::classes::Camera3D;
use godot::meta::ClassId;
use godot::meta::shape::{EnumeratorShape, GodotShape};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use crate::convert::vec3;

/// The most metres, or seconds, that any property takes. Its square still fits a float with room.
pub const LARGE: f32 = 1e7;

/// Says something once, until the cause has gone away.
#[derive(Default)]
pub struct Complaint(Cell<bool>);

impl Complaint {
    pub fn is_new(&self, has_cause: bool) -> bool {
        !self.0.replace(has_cause) && has_cause
    }
}

pub fn hide(property: &mut PropertyInfo, flags: PropertyUsageFlags) {
    property.usage = PropertyUsageFlags::from_ord(property.usage.ord() & !flags.ord());
}

/// Makes `$type` a property that Godot sees as `$via`, through its `shape`, `read` and `write`.
macro_rules! property {
    ([$($generics:tt)*] $type:ty, $via:ty $(, $extra:item)?) => {
        impl<$($generics)*> GodotConvert for $type {
            type Via = $via;

            fn godot_shape() -> GodotShape {
                Self::shape()
            }
        }

        impl<$($generics)*> Var for $type {
            type PubType = $via;

            fn var_get(field: &Self) -> $via {
                field.read()
            }

            fn var_set(field: &mut Self, value: $via) {
                field.write(value);
            }

            fn var_pub_get(field: &Self) -> $via {
                field.read()
            }

            fn var_pub_set(field: &mut Self, value: $via) {
                field.write(value);
            }
        }

        impl<$($generics)*> Export for $type { $($extra)? }
    };
}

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

pub struct Chosen<T> {
    name: &'static str,
    pub value: T,
    complaint: Complaint,
}

impl<T: Choice> Chosen<T> {
    pub fn new(name: &'static str, value: T) -> Self {
        Self { name, value, complaint: Complaint::default() }
    }

    fn read(&self) -> i64 {
        self.value.number().into()
    }

    fn write(&mut self, number: i64) {
        let choice = usize::try_from(number).ok().and_then(|index| T::ALL.get(index));
        if self.complaint.is_new(choice.is_none()) {
            let (name, last, labels) = (self.name, T::ALL.len() - 1, T::LABELS.join(", "));
            godot_error!(
                "Diorama: {name} cannot be {number}, so it stays as it was. Give it 0 to {last}: {labels}."
            );
        }
        self.value = *choice.unwrap_or(&self.value);
    }

    fn shape() -> GodotShape {
        let enumerators =
            T::LABELS.iter().zip(0..).map(|(label, number)| EnumeratorShape::new_int(label, number));
        GodotShape::Enum {
            variant_type: VariantType::INT,
            enumerators: enumerators.collect(),
            godot_name: None,
            is_bitfield: false,
        }
    }
}

property!([T: Choice] Chosen<T>, i64);

type NodeArray = Array<Option<Gd<Node3D>>>;

/// An `Array[Node3D]` that also takes a plain array, and outlives the nodes in it.
pub struct NodeList {
    name: &'static str,
    nodes: AnyArray,
    complaint: Complaint,
}

impl NodeList {
    pub fn new(name: &'static str) -> Self {
        Self { name, nodes: NodeArray::new().upcast_any_array(), complaint: Complaint::default() }
    }

    /// Where each node that is alive and in the tree is drawn this frame, counting each once.
    pub fn positions(&self) -> Vec<Vec3> {
        let mut nodes: Vec<Gd<Node3D>> =
            self.nodes.iter_shared().filter_map(|node| node.try_to().ok()).collect();
        let mut seen = Vec::with_capacity(nodes.len());
        nodes.retain(|node| {
            let first = !seen.contains(&node.instance_id());
            seen.push(node.instance_id());
            first && node.is_inside_tree()
        });
        let positions = nodes.iter_mut().map(|node| vec3(node.get_global_transform_interpolated().origin));
        positions.filter(|position| position.is_finite()).collect()
    }

    fn read(&self) -> AnyArray {
        self.nodes.clone()
    }

    pub fn write(&mut self, given: AnyArray) {
        if given.element_type() == self.nodes.element_type() {
            self.nodes = given;
            return;
        }
        let is_gone =
            |item: &Variant| item.is_nil() || (item.get_type() == VariantType::OBJECT && !item.booleanize());
        let as_node =
            |item: Variant| if is_gone(&item) { Ok(None) } else { item.try_to().map(Some).map_err(|_| item) };
        let nodes: Result<NodeArray, Variant> = given.iter_shared().map(as_node).collect();
        if let (true, Err(stranger)) = (self.complaint.is_new(nodes.is_err()), &nodes) {
            godot_error!(
                "Diorama: {} cannot hold {stranger}, so it stays as it was. Give it only Node3Ds.",
                self.name
            );
        }
        if let Ok(nodes) = nodes {
            self.nodes = nodes.upcast_any_array();
        }
    }

    fn shape() -> GodotShape {
        NodeArray::godot_shape()
    }
}

property!([] NodeList, AnyArray, fn as_node_class() -> Option<ClassId> { Some(Node3D::class_id()) });

/// A camera that reads as null once it is freed.
#[derive(Default)]
pub struct CameraSlot(Option<InstanceId>);

impl CameraSlot {
    pub fn read(&self) -> Option<Gd<Camera3D>> {
        Gd::try_from_instance_id(self.0?).ok()
    }

    fn write(&mut self, camera: Option<Gd<Camera3D>>) {
        self.0 = camera.map(|camera| camera.instance_id());
    }

    fn shape() -> GodotShape {
        Option::<Gd<Camera3D>>::godot_shape()
    }
}

property!([] CameraSlot, Option<Gd<Camera3D>>, fn as_node_class() -> Option<ClassId> { Some(Camera3D::class_id()) });
