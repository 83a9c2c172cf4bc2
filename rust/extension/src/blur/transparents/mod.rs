//! Giving transparent things a depth to blur by.

pub mod label_depth;
