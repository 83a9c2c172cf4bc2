//! The `COMPOSITOR` method. This file is the main thread's side; the rest runs on the render thread.

mod buffers;
mod recorder;

use self::recorder::{Job, Recorder};
use super::method::{Method, Shot};
use crate::blur::device::hook::Hook;
use crate::blur::overrides::Claims;
use crate::blur::raster::mark;
use crate::blur::stage::Stage;

#[derive(Default)]
pub struct Compositor(Hook<Recorder>);

impl Method for Compositor {
    fn draw(&mut self, stage: &Stage, shot: &Shot) -> Claims {
        let job = Job { shot: *shot, transparent: stage.viewport.has_transparent_background() };
        if self.0.work().job.replace(job) != Some(job) {
            self.0.redraw();
        }
        Claims {
            effect: Some(self.0.effect(!shot.blurs_transparents)),
            mark: shot.blurs_transparents.then_some(mark::BLURS_LABELS),
            clip: None,
        }
    }
}
