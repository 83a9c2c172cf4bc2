//! A node's properties as plain values.

use diorama_core::blur::focus::goal::FocusSettings;
use diorama_core::blur::look::Look;
use diorama_core::blur::method::BlurMethod;
use diorama_core::blur::{BlurQuality, DebugView};

pub struct Settings {
    pub focus: FocusSettings,
    pub look: Look,
    /// Tells one assigned look from another. 0 is the node's own.
    pub look_number: u64,
    pub look_blend_time: f32,
    pub method: BlurMethod,
    pub quality: BlurQuality,
    pub blurs_transparents: bool,
    pub slice_count: usize,
    pub first_cut: f32,
    pub debug_view: DebugView,
}
