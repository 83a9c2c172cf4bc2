//! A node's properties as plain values.

use diorama_core::blur::focus::FocusSettings;
use diorama_core::blur::look::Look;
use diorama_core::blur::method::BlurMethod;
use diorama_core::blur::{BlurQuality, DebugView};

pub struct Settings {
    pub enabled: bool,
    pub focus: FocusSettings,
    pub look: Look,
    pub method: BlurMethod,
    pub quality: BlurQuality,
    pub blurs_transparents: bool,
    pub slice_count: usize,
    pub first_cut: f32,
    pub debug_view: DebugView,
}
