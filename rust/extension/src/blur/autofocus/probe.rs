//! What a depth probe does.

use diorama_core::blur::autofocus::grid::{Aim, Reading};
use godot::prelude::*;

use crate::blur::stage::Stage;

/// One camera's way of bringing depths back to the CPU. Dropping it frees all that it made.
pub trait Probe {
    /// Asks for a reading of the frame that is about to be drawn. A busy probe lets it pass.
    fn ask(&mut self, stage: &Stage, aim: &Aim);

    /// The newest reading, once.
    fn take(&mut self) -> Option<Reading>;

    /// A compositor effect that the camera must run for it.
    fn effect(&mut self) -> Option<Rid> {
        None
    }
}
