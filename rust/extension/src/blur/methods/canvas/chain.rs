//! The passes between the scene's picture and the composite, for colour or for alpha.

use diorama_core::blur::sheets::{Layout, PASSES, SHEETS};
use godot::classes::rendering_server::ViewportClearMode;
use godot::prelude::*;

use super::hidden_view::HiddenView;
use super::paint::Paint;
use crate::runtime::server::server;

/// What a chain blurs, as `channels` numbers it.
#[derive(Clone, Copy, PartialEq)]
pub enum Channels {
    Light,
    StoredColor,
    Alpha,
}

pub struct Chain {
    pub sheets: [HiddenView; SHEETS.len()],
    pub paints: [Paint; PASSES.len()],
    pub channels: Channels,
}

impl Chain {
    pub fn new(channels: Channels) -> Self {
        let chain = Self { sheets: Default::default(), paints: Default::default(), channels };
        let mut server = server();
        for sheet in &chain.sheets {
            server.viewport_set_disable_3d(sheet.viewport, true);
            server.viewport_set_transparent_background(sheet.viewport, true);
            server.viewport_set_clear_mode(sheet.viewport, ViewportClearMode::NEVER);
        }
        for (paint, pass) in chain.paints.iter().zip(&PASSES) {
            server.viewport_attach_canvas(chain.sheets[pass.sheet].viewport, *paint.canvas);
            paint.set(&"channels".into(), &(channels as i32).to_variant());
            for (name, sheet) in SHEETS.iter().zip(&chain.sheets).take(pass.sheet) {
                paint.set(&StringName::from(*name), &sheet.texture().to_variant());
            }
        }
        chain
    }

    /// Each flag goes only to the passes that heed it, so that the rest are not compiled again.
    pub fn use_shaders(&mut self, is_shaped: bool) {
        for (paint, pass) in self.paints.iter_mut().zip(&PASSES) {
            let flags: &[&str] = match pass.sheet {
                0 if self.channels != Channels::Light => &["CODES_APART"],
                _ if is_shaped && pass.file.ends_with("/gather.gdshader") => &["SHAPED"],
                _ => &[],
            };
            paint.use_shader((pass.file, flags));
        }
    }

    pub fn lay_out(&mut self, layout: &Layout) {
        for (number, sheet) in self.sheets.iter_mut().enumerate() {
            sheet.resize(Vector2i::from_array(layout.sheet_size(number).as_ivec2().to_array()));
        }
        let rectangles =
            layout.regions().map(|region| Rect2::from_components(region.x, region.y, region.z, region.w));
        for (paint, pass) in self.paints.iter().zip(&PASSES) {
            paint.cover(layout.drawn_by(pass).map(|region| (region, rectangles[region])));
        }
    }

    /// The foreground's and the background's.
    pub fn results(&self) -> [Rid; 2] {
        let [.., background, foreground] = &self.sheets;
        [foreground.texture(), background.texture()]
    }
}
