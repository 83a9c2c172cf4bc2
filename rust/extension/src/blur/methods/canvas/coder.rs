//! Writes each pixel's blur radius into the alpha of the scene's picture.

use diorama_core::blur::field::BlurField;
use diorama_core::blur::sheets;
use godot::prelude::*;

use crate::blur::raster::fullscreen::Fullscreen;
use crate::blur::raster::mark::Mark;
use crate::blur::transparents::{DepthLowerer, LAST_PRIORITY, camera_fields};
use crate::runtime::convert::vector4_array;
use crate::runtime::server::Sent;

pub struct Coder {
    /// The twins that add codes are drawn between these and the writer.
    clearers: [Fullscreen; 2],
    writer: Fullscreen,
    depth_lowerer: Option<DepthLowerer>,
    pub mark: Mark,
    field: Sent<(BlurField, bool)>,
}

impl Default for Coder {
    fn default() -> Self {
        let (clearers, writer) =
            ([2, 1].map(|lead| Fullscreen::new(LAST_PRIORITY, lead)), Fullscreen::new(LAST_PRIORITY, -1));
        Self { clearers, writer, depth_lowerer: None, mark: Mark::default(), field: Sent::default() }
    }
}

impl Coder {
    pub fn show(&mut self, scenario: Rid, field: BlurField, draws_twins: bool) {
        let (mark, field) = (self.mark.bits(), sheets::in_shares(field));
        self.clearers[0].show(scenario, ("canvas/clear_alpha.gdshader", &[]), mark);
        self.clearers[1].show(scenario, ("canvas/clear_alpha.gdshader", &["SUBTRACTS"]), mark);
        self.writer.show(scenario, ("canvas/write_code.gdshader", &[]), mark);
        if self.field.update((field, draws_twins)).is_some() {
            self.writer.set("field", vector4_array(bytemuck::cast_slice(&[field])));
            if draws_twins {
                camera_fields::set(self.mark.number(), Some(field));
            }
        }
        if draws_twins {
            self.depth_lowerer.get_or_insert_default().show(scenario, mark)
        } else {
            self.stop_twins()
        }
    }

    fn stop_twins(&mut self) {
        if self.depth_lowerer.take().is_some() {
            camera_fields::set(self.mark.number(), None);
        }
    }
}

impl Drop for Coder {
    fn drop(&mut self) {
        self.stop_twins();
    }
}
