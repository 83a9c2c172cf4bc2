//! Makes new shaders from a user's preprocessed spatial one.

mod edits;
mod fade;
mod outline;
mod refusal;
#[cfg(test)]
mod tests;
mod tokens;
pub mod twin;

pub use fade::{Effects, FADE_LIBRARY, Rewritten, add_fade};
pub use refusal::{MAX_SHADER_BYTES, Refusal};
