//! The blur: its nodes, the controller behind them, and the ways in which it is drawn.

mod autofocus;
mod camera;
mod controller;
mod device;
mod inspector;
mod methods;
mod overrides;
mod raster;
mod settings;
mod stage;
mod transparents;
mod warnings;

pub use camera::TiltShiftCamera;

use self::transparents::label_depth;
use crate::runtime::frame::{self, Feature, Frame};
use crate::runtime::server::on_render_thread;
use crate::runtime::{monitors, scene_index};

pub fn subscribe() {
    frame::subscribe(Feature { update: |frame| monitors::CAMERAS.time(|| update_all(frame)), shut_down });
}

fn update_all(frame: &Frame) {
    let mut labels_need_depth = false;
    for camera in scene_index::nodes::<TiltShiftCamera>() {
        if camera.is_instance_valid() && camera.is_inside_tree() {
            let delta = frame.delta(camera.upcast_ref());
            labels_need_depth |= TiltShiftCamera::update(camera, delta);
        }
    }
    label_depth::update(labels_need_depth);
}

fn shut_down() {
    label_depth::update(false);
    on_render_thread(device::programs::free_all);
}
