//! Diorama's CPU time, as custom monitors in the debugger and in `Performance`.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use godot::classes::Performance;
use godot::prelude::*;

use super::server::shared_callable;

pub struct Monitor {
    name: &'static str,
    /// Nanoseconds.
    this_frame: AtomicU64,
    last_frame: AtomicU64,
}

pub static CAMERAS: Monitor = Monitor::new("Diorama/Cameras (ms)");
pub static BLUR_COMMANDS: Monitor = Monitor::new("Diorama/Blur commands (ms)");
/// This is part of the cameras' time.
pub static TRANSPARENTS: Monitor = Monitor::new("Diorama/Transparent things (ms)");
pub static FOLIAGE: Monitor = Monitor::new("Diorama/Foliage (ms)");
pub static POLLING: Monitor = Monitor::new("Diorama/Foliage polling (ms)");
static ALL: [&Monitor; 5] = [&CAMERAS, &TRANSPARENTS, &BLUR_COMMANDS, &FOLIAGE, &POLLING];

impl Monitor {
    const fn new(name: &'static str) -> Self {
        Self { name, this_frame: AtomicU64::new(0), last_frame: AtomicU64::new(0) }
    }

    pub fn time<T>(&self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.this_frame.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        result
    }
}

pub fn end_frame() {
    for monitor in ALL {
        monitor.last_frame.store(monitor.this_frame.swap(0, Relaxed), Relaxed);
    }
}

pub fn add() {
    for monitor in ALL {
        let read = shared_callable(monitor.name, |_| monitor.last_frame.load(Relaxed) as f64 / 1e6);
        Performance::singleton().add_custom_monitor(monitor.name, &read);
    }
}

pub fn remove() {
    for monitor in ALL {
        Performance::singleton().remove_custom_monitor(monitor.name);
    }
}
