//! The probes that read depth for autofocus. A new one is a file here, and a line in [`PROBES`].

mod compute;
pub mod probe;
mod viewport;

use self::probe::Probe;
use super::device::refusal;
use crate::runtime::server::in_editor;

/// Whether a probe can run, and how to make it.
type Listed = (fn() -> bool, fn() -> Box<dyn Probe>);

/// The best first.
const PROBES: [Listed; 2] = [
    // In the editor, a camera is drawn only while it is previewed.
    (|| refusal::allows_compute() && !in_editor(), || Box::<compute::ComputeProbe>::default()),
    (|| true, || Box::<viewport::ViewportProbe>::default()),
];

/// Holds the best probe that can run, which a refusal may change.
#[derive(Default)]
pub struct BestProbe(Option<(usize, Box<dyn Probe>)>);

impl BestProbe {
    pub fn get(&mut self) -> Option<&mut dyn Probe> {
        let best = PROBES.iter().position(|(can_run, _)| can_run())?;
        self.0.take_if(|(held, _)| *held != best);
        Some(self.0.get_or_insert_with(|| (best, PROBES[best].1())).1.as_mut())
    }

    pub fn existing(&mut self) -> Option<&mut dyn Probe> {
        Some(self.0.as_mut()?.1.as_mut())
    }
}
