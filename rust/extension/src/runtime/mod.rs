//! What every feature runs on. It knows none of them: they subscribe.

pub mod complaint;
pub mod connection;
pub mod convert;
pub mod faults;
pub mod frame;
pub mod monitors;
pub mod scene_index;
pub mod server;
pub mod services;
