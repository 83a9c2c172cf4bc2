//! What the methods and probes that use the RenderingDevice share.

mod disk_cache;
pub mod hook;
pub mod passes;
pub mod programs;
pub mod refusal;
