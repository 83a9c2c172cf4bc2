//! From a camera's settings to the few numbers that every blur method needs.

pub mod autofocus;
pub mod bokeh;
pub mod field;
pub mod focus;
pub mod look;
pub mod method;
pub mod optics;
pub mod pass_sources;
pub mod passes;
pub mod plane;
mod plane_fit;
pub mod sheets;
pub mod slices;
pub mod view;

pub use view::View;

use crate::choice::choice;

choice!(FocusMode { Auto = "Auto", Point = "Point", Distance = "Distance" });
choice!(BlurQuality { Low = "Low", Medium = "Medium", High = "High" });
choice!(DebugView { None = "None", Focus = "Focus", BlurSize = "Blur Size" });
