//! Saying something once, until the cause has gone away.

use std::cell::Cell;

#[derive(Default)]
pub struct Complaint(Cell<bool>);

impl Complaint {
    pub fn is_new(&self, has_cause: bool) -> bool {
        !self.0.replace(has_cause) && has_cause
    }
}
