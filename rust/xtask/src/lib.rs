//! Sets up, tests, measures and packages Diorama. The engine tests use it too, to start Godot.

pub mod addon;
pub mod api;
pub mod bench;
pub mod checks;
pub mod demo;
pub mod engine;
pub mod export;
pub mod files;
pub mod package;
pub mod platform;
pub mod project;
pub mod toolchain;
pub mod tools;
pub mod web_server;
