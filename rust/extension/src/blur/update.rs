//! One frame of every camera and effect.

use godot::prelude::*;

use super::idle::{self, SETTLED};
use super::pairing::{self, Pair};
use super::queries;
use super::transparents::label_depth;
use crate::runtime::convert::vector3;
use crate::runtime::frame::Frame;
use crate::runtime::server::in_editor;

pub fn all(frame: &Frame) {
    if idle::goes_on() {
        return;
    }
    // Cameras change hands first, so that one node's letting go cannot undo another's work.
    let mut pairs = pairing::all();
    let asleep: Vec<Pair> = pairs.extract_if(.., |pair| !is_awake(pair)).collect();
    if pairs.is_empty() && asleep.iter().all(|pair| !pair.is_enabled) {
        idle::begin(asleep.into_iter().map(|pair| pair.node.into_gd()).collect());
    }
    let (mut labels_need_depth, mut settled) = (false, vec![]);
    for Pair { node, camera, .. } in &mut pairs {
        let (time, mut plain, mut this) = (frame.time(node), node.clone().into_gd(), node.dyn_bind_mut());
        let settings = this.settings();
        let outcome =
            camera.as_ref().and_then(|camera| this.controller_mut().update(camera, &settings, time));
        labels_need_depth |= outcome.as_ref().is_some_and(|outcome| outcome.blurs_labels);
        if in_editor() {
            let (choices, warnings, acts) = (this.choices(), queries::warnings(&*this), this.is_enabled());
            let controller = this.controller_mut();
            let inspector_changed = controller.inspector.update((choices, warnings)).is_some();
            let drawn = outcome.map(|it| (camera.as_ref().map(Gd::instance_id), it.optics, choices, acts));
            let gizmo_changed = drawn.is_some_and(|drawn| controller.gizmo.update(drawn).is_some());
            // The editor answers these by calling back into the node.
            drop(this);
            if inspector_changed {
                plain.notify_property_list_changed();
                plain.update_configuration_warnings();
            }
            camera.iter_mut().filter(|_| gizmo_changed).for_each(|camera| camera.update_gizmos());
        } else if let Some(outcome) = outcome {
            this.note_goal(vector3(outcome.focused.goal));
            settled.extend(outcome.focused.has_settled.then_some(plain));
        }
    }
    label_depth::update(labels_need_depth);
    // Last, since whoever hears it may free any of these nodes.
    for mut node in settled.into_iter().filter(Gd::is_instance_valid) {
        node.emit_signal(SETTLED, &[]);
    }
}

/// A node that shows nothing sleeps, unless a script waits for its focus: cutscenes must play with the blur off.
fn is_awake(pair: &mut Pair) -> bool {
    // In the editor, any camera may be previewed.
    let is_shown = || pair.camera.as_ref().is_some_and(|camera| in_editor() || camera.is_current());
    let draws = pair.is_enabled && !pair.yields && is_shown();
    let is_needed = draws || in_editor() || pair.node.has_connections(SETTLED);
    let mut node = pair.node.dyn_bind_mut();
    let controller = node.controller_mut();
    controller.yields = pair.yields;
    controller.attach(pair.camera.as_ref());
    controller.set_drawing(draws);
    controller.set_asleep(!is_needed && !controller.focus.is_pulling());
    !controller.is_asleep()
}
