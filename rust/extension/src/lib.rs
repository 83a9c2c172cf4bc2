//! Diorama's nodes. Data flows one way: a node's properties, plain settings, `diorama_core`'s maths,
//! GPU parameters, a method. Nodes change what is drawn only through the RenderingServer, so a
//! saved scene holds nothing of ours but their properties.

mod blur;
#[cfg(feature = "editor")]
mod editor;
mod foliage;
mod materials;
mod properties;
mod runtime;

use godot::init::InitStage;
use godot::prelude::*;

use crate::runtime::frame;

struct Diorama;

// SAFETY: the entry point is only ever called by Godot.
#[gdextension(entry_symbol = diorama_init)]
unsafe impl ExtensionLibrary for Diorama {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            blur::subscribe();
            foliage::subscribe();
        }
    }

    fn on_main_loop_frame() {
        frame::catch_up();
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            frame::shut_down();
        }
    }
}
