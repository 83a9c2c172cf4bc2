//! One frame of every camera and effect.

use godot::classes::Camera3D;
use godot::prelude::*;

use super::controller::Outcome;
use super::idle::{self, SETTLED};
use super::node::BlurNode;
use super::pairing::{self, Pair};
use super::{methods, queries, transparents};
use crate::runtime::convert::vector3;
use crate::runtime::frame::Frame;
use crate::runtime::server::in_editor;

/// Whoever hears one of these may call back into any node, or free it.
enum News {
    Settled(Gd<Node>),
    Inspector(Gd<Node>),
    Gizmo(Gd<Camera3D>),
}

pub fn all(frame: &Frame) {
    if !idle::goes_on() {
        step_all(frame).into_iter().for_each(announce);
    }
}

fn step_all(frame: &Frame) -> Vec<News> {
    let mut nodes = pairing::nodes();
    // Each is bound once, since that costs a system call.
    let mut bound: Vec<_> =
        nodes.iter_mut().map(|node| (node.clone().into_gd(), node.dyn_bind_mut())).collect();
    let pairs = pairing::of(bound.iter().map(|(plain, node)| (plain, node.is_enabled())));
    // Cameras change hands first, so that one node's letting go cannot undo another's work.
    for ((plain, node), pair) in bound.iter_mut().zip(&pairs) {
        hand_over(plain, &mut **node, pair);
    }
    if bound.iter().zip(&pairs).all(|((_, node), pair)| node.controller().is_asleep() && !pair.is_enabled) {
        idle::begin(bound.iter().map(|(plain, _)| plain.clone()).collect());
    }
    let (listener, mut news) = (bound.first().map(|(plain, _)| plain.clone()), vec![]);
    for ((plain, mut node), Pair { camera, .. }) in bound.into_iter().zip(pairs) {
        if node.controller().is_asleep() {
            continue;
        }
        let (settings, time) = (node.settings(), frame.time(&plain));
        let outcome =
            camera.as_ref().and_then(|camera| node.controller_mut().update(camera, &settings, time));
        if in_editor() {
            news.extend(for_editor(plain, &mut *node, camera.zip(outcome)));
        } else if let Some(outcome) = outcome {
            node.note_goal(vector3(outcome.focused.goal));
            news.extend(outcome.focused.has_settled.then_some(News::Settled(plain)));
        }
    }
    methods::end_frame();
    transparents::end_frame(listener.as_ref());
    news
}

/// A node that shows nothing sleeps, unless a script waits for its focus: cutscenes must play with the blur off.
fn hand_over(plain: &Node, node: &mut dyn BlurNode, pair: &Pair) {
    // In the editor, any camera may be previewed.
    let is_shown = || pair.camera.as_ref().is_some_and(|camera| in_editor() || camera.is_current());
    let draws = pair.is_enabled && !pair.yields && is_shown();
    let is_needed = draws || in_editor() || plain.has_connections(SETTLED);
    let controller = node.controller_mut();
    controller.yields = pair.yields;
    controller.attach(pair.camera.as_ref());
    controller.set_drawing(draws);
    controller.set_asleep(!is_needed && !controller.focus.is_pulling());
}

fn for_editor(plain: Gd<Node>, node: &mut dyn BlurNode, drawn: Option<(Gd<Camera3D>, Outcome)>) -> Vec<News> {
    let (choices, warnings, acts) = (node.choices(), queries::warnings(node), node.is_enabled());
    let controller = node.controller_mut();
    let inspector = controller.inspector.update((choices, warnings)).map(|_| News::Inspector(plain));
    let gizmo = drawn.and_then(|(camera, outcome)| {
        controller.gizmo.update((camera.instance_id(), outcome.optics, choices, acts))?;
        Some(News::Gizmo(camera))
    });
    inspector.into_iter().chain(gizmo).collect()
}

fn announce(news: News) {
    match news {
        News::Settled(mut node) if node.is_instance_valid() => drop(node.emit_signal(SETTLED, &[])),
        News::Inspector(mut node) if node.is_instance_valid() => {
            node.notify_property_list_changed();
            node.update_configuration_warnings();
        }
        News::Gizmo(mut camera) if camera.is_instance_valid() => camera.update_gizmos(),
        _ => {}
    }
}
