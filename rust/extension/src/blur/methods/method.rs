//! What a method is given, and what it does.

use diorama_core::blur::optics::Optics;
use diorama_core::blur::{BlurQuality, DebugView};

use crate::blur::overrides::Claims;
use crate::blur::stage::Stage;

/// Everything that one frame is drawn from.
#[derive(Clone, Copy, PartialEq)]
pub struct Shot {
    pub optics: Optics,
    pub quality: BlurQuality,
    pub blurs_transparents: bool,
    pub debug_view: DebugView,
    pub slice_count: usize,
    pub first_cut: f32,
}

/// One camera's way of drawing the blur. Dropping it frees all that it made.
pub trait Method {
    /// Called before each frame. It leaves the camera itself alone, and returns what it needs of it.
    fn draw(&mut self, stage: &Stage, shot: &Shot) -> Claims;
}
