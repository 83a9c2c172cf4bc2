//! The `QUAD` method.

use diorama_core::camera::bokeh::Bokeh;
use diorama_core::camera::field::BlurField;
use diorama_core::camera::{BlurQuality, DebugView};
use diorama_core::choice::Choice;

use super::fullscreen::Fullscreen;
use super::mark::Mark;
use super::render_path::{Shot, Stage};
use super::tonemap::Tonemap;
use crate::runtime::convert::vector4_array;
use crate::runtime::faults;
use crate::runtime::server::{Renderer, Sent, renderer};

/// The screen is copied before transparent things are drawn, so any drawn earlier would be erased.
const FIRST: i32 = -128;

pub struct Quad {
    blur: Fullscreen,
    clear: Option<Fullscreen>,
    mark: Mark,
    field: Sent<BlurField>,
    look: Sent<(Bokeh, BlurQuality, DebugView)>,
    has_bright_lights: Sent<bool>,
    tonemap: Sent<Tonemap>,
}

impl Default for Quad {
    fn default() -> Self {
        let (mark, field, look, has_bright_lights, tonemap) = Default::default();
        Self { blur: Fullscreen::new(FIRST, 1), clear: None, mark, field, look, has_bright_lights, tonemap }
    }
}

impl Quad {
    /// Mobile fails to make the screen texture of a view that is only a few pixels across.
    pub fn fits(stage: &Stage) -> bool {
        renderer() != Renderer::Mobile || stage.drawn_size().to_array().iter().all(|side| *side >= 8)
    }

    /// Returns the mark that the camera must have.
    pub fn draw(&mut self, stage: &Stage, shot: &Shot) -> u32 {
        let scenario = stage.world.get_scenario();
        if stage.viewport.has_transparent_background() {
            let clear = self.clear.get_or_insert_with(|| Fullscreen::new(FIRST, 2));
            clear.show(scenario, ("spatial/quad_clear.gdshader", &[]), &self.mark);
            self.blur.show(scenario, ("spatial/quad_blur.gdshader", &["BLURS_ALPHA"]), &self.mark);
        } else {
            self.clear = None;
            let flags =
                if faults::is_forced("coarse derivatives") { &["COARSE_DERIVATIVES"][..] } else { &[] };
            self.blur.show(scenario, ("spatial/quad_blur.gdshader", flags), &self.mark);
        }
        if let Some(field) = self.field.update(shot.optics.field) {
            self.blur.set("field", vector4_array(bytemuck::cast_slice(&[*field])));
        }
        if let Some((bokeh, quality, debug_view)) =
            self.look.update((shot.bokeh, shot.quality, shot.debug_view))
        {
            self.blur.set("aperture", vector4_array(&[bokeh.frame(), bokeh.shape()]));
            self.blur.set("most_taps", most_taps(*quality));
            self.blur.set("debug_view", debug_view.number());
        }
        let is_float = renderer() == Renderer::ForwardPlus
            || (renderer() == Renderer::Mobile && stage.viewport.is_using_hdr_2d());
        if self.has_bright_lights.update(is_float).is_some() {
            self.blur.set("has_bright_lights", is_float);
        }
        if renderer() == Renderer::Compatibility
            && let Some(tonemap) = self.tonemap.update(Tonemap::of_materials(stage))
        {
            tonemap.send(&self.blur);
        }
        self.mark.bits()
    }
}

/// For each pixel and each of its two discs.
fn most_taps(quality: BlurQuality) -> i32 {
    match quality {
        BlurQuality::Low => 6,
        BlurQuality::Medium => 12,
        BlurQuality::High => 32,
    }
}
