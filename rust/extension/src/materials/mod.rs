//! Reading, copying and following the user's materials.

pub mod parameters;
pub mod shader_shelf;
pub mod shader_source;
pub mod stand_ins;
pub mod stock_shader;
pub mod watch;
