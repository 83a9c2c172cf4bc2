//! One of an enum's values.

use diorama_core::choice::Choice;
use godot::meta::shape::{EnumeratorShape, GodotShape};
use godot::prelude::*;

use super::export::property;
use crate::runtime::complaint::Complaint;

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

    pub fn write(&mut self, number: i64) {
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
