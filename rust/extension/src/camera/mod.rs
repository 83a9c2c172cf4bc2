//! TiltShiftCamera, and the ways in which its blur is drawn.

mod compositor;
mod depth_viewport;
mod fullscreen;
mod label_depth;
mod layers;
mod mark;
mod node;
mod quad;
mod render_path;
mod settings;
mod side_view;
mod slice_look;
mod tonemap;

use godot::prelude::*;
pub use node::TiltShiftCamera;
#[cfg(feature = "editor")]
pub use settings::Optics;

use crate::runtime::frame::{self, Feature, Frame};
use crate::runtime::{monitors, scene_index};

pub fn subscribe() {
    frame::subscribe(Feature { update: |frame| monitors::CAMERAS.time(|| update_all(frame)), shut_down });
}

fn update_all(frame: &Frame) {
    let mut labels_need_depth = false;
    for mut camera in scene_index::nodes::<TiltShiftCamera>() {
        if !camera.is_instance_valid() || !camera.is_inside_tree() {
            continue;
        }
        let delta = frame.delta(camera.upcast_ref());
        let outcome = camera.bind_mut().update(delta);
        labels_need_depth |= outcome.blurs_labels;
        // Whoever hears these may call back into the camera.
        if outcome.inspector_changed {
            camera.notify_property_list_changed();
            camera.update_configuration_warnings();
        }
        if outcome.gizmo_changed {
            camera.update_gizmos();
        }
        if outcome.settled {
            camera.signals().focus_settled().emit();
        }
    }
    label_depth::update(labels_need_depth);
}

fn shut_down() {
    label_depth::update(false);
    compositor::shut_down();
}
