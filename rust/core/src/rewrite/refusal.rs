//! Why a shader cannot fade.

use std::fmt;

pub const MAX_SHADER_BYTES: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    TooLarge,
    NoShaderType,
    NotSpatial,
    UnbalancedBraces,
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::TooLarge => "its shader is over 1 MB with its includes. Move its data into textures",
            Self::NoShaderType => "its shader does not begin with `shader_type spatial;`. Add that line",
            Self::NotSpatial => "its shader is not a spatial one. Use `shader_type spatial;`",
            Self::UnbalancedBraces => "its shader's braces do not match. Mend it in the shader editor",
        })
    }
}
