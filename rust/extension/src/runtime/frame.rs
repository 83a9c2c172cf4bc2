//! Updates each feature once a frame, after all scripts, tweens and animations and just before
//! drawing. Being apart from `_process` also lets a script on one of our nodes define its own.

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::connection::Connection;
use super::server::server;
use super::{monitors, scene_index, services};

#[derive(Clone, Copy)]
pub struct Feature {
    pub update: fn(&Frame),
    /// Frees what the feature holds on the render thread.
    pub shut_down: fn(),
}

pub struct Frame {
    /// A script may force more draws within one frame. Time passes only once.
    is_first_draw: bool,
}

/// Seconds since the last frame.
#[derive(Clone, Copy, Default)]
pub struct Time {
    /// Of the game's time, which stands still for a paused node.
    pub delta: f32,
    /// Neither paused nor scaled.
    pub real_delta: f32,
}

impl Frame {
    pub fn delta(&self, node: &Node) -> f32 {
        if self.is_first_draw && node.can_process() { node.get_process_delta_time() as f32 } else { 0.0 }
    }

    pub fn time(&self, node: &Node) -> Time {
        // With a time scale of 0, the engine does not tell.
        const USUAL: f64 = 1.0 / 60.0;
        let unscaled = Some(node.get_process_delta_time() / Engine::singleton().get_time_scale());
        let real_delta = unscaled.filter(|delta| delta.is_normal()).unwrap_or(USUAL) as f32;
        Time { delta: self.delta(node), real_delta: if self.is_first_draw { real_delta } else { 0.0 } }
    }
}

#[derive(Default)]
struct Schedule {
    features: Vec<Feature>,
    /// None until one of our nodes has been in a tree, so that a game with none pays nothing.
    before_draw: Option<Connection>,
    has_updated: bool,
}

pub fn subscribe(feature: Feature) {
    services::with(|schedule: &mut Schedule| schedule.features.push(feature));
}

fn is_running() -> bool {
    services::with(|schedule: &mut Schedule| schedule.before_draw.is_some())
}

/// Each of our nodes passes its notifications here. Returns whether it is in the tree, if that changed.
/// Some come before the node can be reached, so it is asked for only when needed.
pub fn follow(what: impl Into<i32>, node: impl Fn() -> Gd<Node>) -> Option<bool> {
    match NodeNotification::from(what.into()) {
        NodeNotification::EXIT_TREE => Some(false),
        // A reloaded library gets no notice of the nodes that are in the tree already.
        NodeNotification::ENTER_TREE | NodeNotification::EXTENSION_RELOADED if node().is_inside_tree() => {
            if !is_running() {
                start(&node().get_tree());
            }
            Some(true)
        }
        _ => None,
    }
}

fn start(tree: &Gd<SceneTree>) {
    let connection =
        Connection::new(&server(), "frame_pre_draw", Callable::from_fn("diorama_update", |_| update()));
    services::with(|schedule: &mut Schedule| schedule.before_draw = Some(connection));
    scene_index::start(tree);
    monitors::add();
}

fn update() {
    let (features, frame) = services::with(|schedule: &mut Schedule| {
        let is_first_draw = !std::mem::replace(&mut schedule.has_updated, true);
        (schedule.features.clone(), Frame { is_first_draw })
    });
    features.iter().for_each(|feature| (feature.update)(&frame));
}

/// Runs at the end of every frame, and stands in when nothing was drawn: headless, or minimised.
pub fn catch_up() {
    if is_running() && Engine::singleton().get_main_loop().is_some() {
        if !services::with(|schedule: &mut Schedule| schedule.has_updated) {
            update();
        }
        services::with(|schedule: &mut Schedule| schedule.has_updated = false);
        monitors::end_frame();
    }
}

/// The engine must hold none of our callables once the library is unloaded.
pub fn shut_down() {
    let schedule = services::with(std::mem::take::<Schedule>);
    if schedule.before_draw.is_some() {
        monitors::remove();
        schedule.features.iter().for_each(|feature| (feature.shut_down)());
        server().force_sync();
    }
    services::drop_all();
}
