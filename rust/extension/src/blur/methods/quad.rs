//! The `QUAD` method.

use diorama_core::blur::bokeh::Bokeh;
use diorama_core::blur::field::BlurField;
use diorama_core::blur::{BlurQuality, DebugView};
use diorama_core::choice::Choice;

use super::method::{Method, Shot};
use crate::blur::overrides::Claims;
use crate::blur::raster::fullscreen::Fullscreen;
use crate::blur::raster::mark::Mark;
use crate::blur::raster::tonemap::Tonemap;
use crate::blur::stage::Stage;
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
    style: Sent<(Bokeh, BlurQuality, DebugView)>,
    has_bright_lights: Sent<bool>,
    tonemap: Sent<Tonemap>,
}

impl Default for Quad {
    fn default() -> Self {
        let (mark, field, style, has_bright_lights, tonemap) = Default::default();
        Self { blur: Fullscreen::new(FIRST, 1), clear: None, mark, field, style, has_bright_lights, tonemap }
    }
}

impl Method for Quad {
    fn draw(&mut self, stage: &Stage, shot: &Shot) -> Claims {
        // Mobile fails to make the screen texture of a view that is only a few pixels across.
        if renderer() == Renderer::Mobile && stage.drawn_size().to_array().iter().any(|side| *side < 8) {
            return Claims::default();
        }
        let scenario = stage.world.get_scenario();
        if stage.viewport.has_transparent_background() {
            let clear = self.clear.get_or_insert_with(|| Fullscreen::new(FIRST, 2));
            clear.show(scenario, ("quad/clear.gdshader", &[]), self.mark.bits());
            self.blur.show(scenario, ("quad/blur.gdshader", &["BLURS_ALPHA"]), self.mark.bits());
        } else {
            self.clear = None;
            let flags =
                if faults::is_forced("coarse derivatives") { &["COARSE_DERIVATIVES"][..] } else { &[] };
            self.blur.show(scenario, ("quad/blur.gdshader", flags), self.mark.bits());
        }
        if let Some(field) = self.field.update(shot.optics.field) {
            self.blur.set("field", vector4_array(bytemuck::cast_slice(&[*field])));
        }
        if let Some((bokeh, quality, debug_view)) =
            self.style.update((shot.optics.bokeh, shot.quality, shot.debug_view))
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
        Claims { mark: Some(self.mark.bits()), ..Claims::default() }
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
