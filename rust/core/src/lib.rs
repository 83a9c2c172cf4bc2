//! Diorama's maths, with no engine in it. Lengths are metres and angles radians. View space is
//! Godot's: x right, y up, looking down -z.

#![forbid(unsafe_code)]

pub mod blur;
pub mod choice;
pub mod foliage;
pub mod rewrite;
pub mod shader_files;

/// 0 at `from`, 1 at `to`, and smooth between, as in GLSL.
pub(crate) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
