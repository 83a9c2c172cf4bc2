//! Passes over the whole update while every blur is off, until something happens that could wake one.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use godot::prelude::*;

use crate::runtime::services;

pub const SETTLED: &str = "focus_settled";

static STIRRED: AtomicBool = AtomicBool::new(false);

/// The nodes that are off, and [`SETTLED`], which is slow to make.
#[derive(Default)]
struct Idle(Option<(Vec<Gd<Node>>, StringName)>);

/// Call when a switch changes, a pull begins, or a node enters or leaves the tree.
pub fn stir() {
    STIRRED.store(true, Relaxed);
}

pub fn begin(nodes: Vec<Gd<Node>>) {
    services::with(|Idle(idle)| *idle = Some((nodes, SETTLED.into())));
}

/// Nothing announces a new listener, so that is asked.
pub fn goes_on() -> bool {
    let is_stirred = STIRRED.swap(false, Relaxed);
    services::with(|Idle(idle)| {
        idle.take_if(|(nodes, signal)| is_stirred || nodes.iter().any(|node| node.has_connections(&*signal)));
        idle.is_some()
    })
}
