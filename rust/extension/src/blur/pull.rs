//! Reading the arguments of `pull_focus`.

use std::rc::Rc;

use diorama_core::blur::focus::Pull;
use godot::classes::Tween;
use godot::classes::tween::{EaseType, TransitionType};
use godot::prelude::*;

use crate::runtime::complaint::Complaint;

pub enum Destination {
    Target(Gd<Node3D>),
    Point(Vector3),
    Distance(f64),
}

impl Destination {
    fn of(to: &Variant) -> Option<Self> {
        match to.get_type() {
            VariantType::OBJECT => to.try_to().ok().map(Self::Target),
            VariantType::VECTOR3 | VariantType::VECTOR3I => {
                to.try_to_relaxed().ok().filter(|it: &Vector3| it.is_finite()).map(Self::Point)
            }
            VariantType::INT | VariantType::FLOAT => {
                to.try_to_relaxed().ok().filter(|it: &f64| it.is_finite()).map(Self::Distance)
            }
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct PullReader(Complaint);

impl PullReader {
    pub fn read(
        &self,
        to: &Variant,
        seconds: f64,
        transition: i32,
        ease: i32,
    ) -> Option<(Destination, Pull)> {
        let destination = Destination::of(to);
        let transition = TransitionType::values().iter().find(|known| known.ord() == transition);
        let curve = transition.zip(EaseType::values().iter().find(|known| known.ord() == ease));
        let fault = match destination {
            None => Some(format!("go to {to}, so the focus stays. Give it a Node3D, a Vector3 or a distance")),
            _ if !seconds.is_finite() => Some(format!("take {seconds} seconds, so the focus stays. Give it a finite time")),
            _ if curve.is_none() => Some("follow that curve, so the focus stays. Give it one of Tween's TRANS_ and one of its EASE_ constants".into()),
            _ => None,
        };
        if let (true, Some(fault)) = (self.0.is_new(fault.is_some()), &fault) {
            godot_error!("Diorama: pull_focus cannot {fault}.");
        }
        let (&transition, &ease) = curve?;
        let curve = move |time: f32| {
            Tween::interpolate_value(&0.0.to_variant(), &1.0.to_variant(), time.into(), 1.0, transition, ease)
                .to()
        };
        Some((
            destination.filter(|_| fault.is_none())?,
            Pull { seconds: seconds as f32, curve: Rc::new(curve) },
        ))
    }
}
