//! What the camera and the effect have in common.

use godot::prelude::*;

use super::controller::Controller;
use super::inspector::Choices;
use super::settings::Settings;

pub trait BlurNode {
    /// Its own switch is on, and so is the game's.
    fn is_enabled(&self) -> bool;
    fn settings(&self) -> Settings;
    fn choices(&self) -> Choices;
    fn controller(&self) -> &Controller;
    fn controller_mut(&mut self) -> &mut Controller;
    /// Stores it as `focal_point`, and leaves the mode alone.
    fn note_goal(&mut self, goal: Vector3);
    fn node(&self) -> Gd<Node>;
}

pub type AnyBlurNode = DynGd<Node, dyn BlurNode>;
