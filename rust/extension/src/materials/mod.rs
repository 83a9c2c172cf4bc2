//! Reading, copying and following the user's materials.

pub mod parameters;
pub mod shader_shelf;
pub mod stock_shader;
pub mod watch;
