//! The blur: its classes, the controller behind them, and the ways in which it is drawn.

mod autofocus;
mod camera;
mod controller;
mod device;
mod effect;
pub mod host;
pub mod idle;
mod inspector;
mod look;
mod members;
pub mod methods;
pub mod node;
mod overrides;
pub mod pairing;
mod pull;
pub mod queries;
mod raster;
mod settings;
mod stage;
pub mod switches;
pub mod transparents;
mod update;
mod warnings;

use crate::runtime::frame::{self, Feature};
use crate::runtime::server::on_render_thread;
use crate::runtime::{monitors, scene_index};

pub fn subscribe() {
    switches::register();
    scene_index::listen(transparents::notice_moved);
    frame::subscribe(Feature { update: |frame| monitors::CAMERAS.time(|| update::all(frame)), shut_down });
}

fn shut_down() {
    transparents::end_frame(None);
    on_render_thread(device::programs::free_all);
}
