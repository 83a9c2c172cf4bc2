//! Remembers that the driver cannot run its renderer's best method, so that every camera does without it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use godot::prelude::*;

use crate::runtime::server::{Renderer, renderer};

static REFUSED: AtomicBool = AtomicBool::new(false);

/// What the driver would not do.
pub struct Refusal(pub String);

impl Refusal {
    pub fn report(self) {
        if !REFUSED.swap(true, Relaxed) {
            godot_warn!(
                "Diorama: the Quad method is used, since this graphics driver refuses {}. Update the driver, or report this.",
                self.0
            );
        }
    }
}

pub fn allows_compute() -> bool {
    renderer() != Renderer::Compatibility && !REFUSED.load(Relaxed)
}

pub fn allows_canvas() -> bool {
    renderer() == Renderer::Compatibility && !REFUSED.load(Relaxed)
}

/// `rid`, if the driver made `what`.
pub fn made(rid: Rid, what: impl FnOnce() -> String) -> Result<Rid, Refusal> {
    if rid.is_valid() { Ok(rid) } else { Err(Refusal(what())) }
}
