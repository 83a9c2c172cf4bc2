//! The `COMPOSITOR` method. This file is the main thread's side; the rest runs on the render thread.

mod buffers;
mod picture;
mod recorder;

use self::recorder::{Job, Recorder};
use super::method::{Method, Shot};
use crate::blur::device::hook::{Hook, Step};
use crate::blur::overrides::Claims;
use crate::blur::raster::mark;
use crate::blur::stage::Stage;
use crate::blur::transparents::{self, DepthLowerer, Twins};

#[derive(Default)]
pub struct Compositor {
    hook: Hook<Recorder>,
    depth_lowerer: Option<DepthLowerer>,
}

impl Method for Compositor {
    fn draw(&mut self, stage: &Stage, shot: &Shot) -> Claims {
        let twins = transparents::look(stage, &shot.optics.view, shot.blurs_transparents);
        let job = Job { shot: *shot, twins, keeps_alpha: stage.viewport.has_transparent_background() };
        if self.hook.work().job.replace(job) != Some(job) {
            self.hook.redraw();
        }
        let blur = Some(self.hook.effect(job.blur_step()));
        if twins != Twins::InSight {
            return Claims { effects: [None, blur], ..Claims::default() };
        }
        self.depth_lowerer.get_or_insert_default().show(stage.world.get_scenario(), mark::DRAWS_TWINS);
        Claims {
            mark: Some(mark::DRAWS_TWINS),
            first_effect: Some(self.hook.effect(Step::AfterTwins)),
            effects: [Some(self.hook.effect(Step::BeforeTransparents)), blur],
            clip: None,
        }
    }
}
