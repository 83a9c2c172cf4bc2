//! Updates every Diorama node once a frame, after all scripts, tweens and animations and just before
//! drawing. Being apart from `_process` also lets a script on the node define its own.

use std::cell::{Cell, RefCell};

use godot::classes::Engine;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use crate::camera::{self, TiltShiftCamera};
use crate::connection::Connection;
use crate::foliage::{self, FadingFoliage, FoliageFadeZone};
use crate::server::server;
use crate::{census, monitors};

/// The nodes of one class that are in the tree.
pub struct Roster<T: GodotClass>(RefCell<Vec<Gd<T>>>);

impl<T: Inherits<Node>> Roster<T> {
    const fn new() -> Self {
        Self(RefCell::new(Vec::new()))
    }

    /// Keeps the roster by a node's notifications. Returns whether it is in the tree, if that changed.
    pub fn follow(&self, what: Node3DNotification, node: impl FnOnce() -> Gd<T>) -> Option<bool> {
        // A reloaded library gets no notice of the nodes that are in the tree already.
        let joins = matches!(what, Node3DNotification::ENTER_TREE | Node3DNotification::EXTENSION_RELOADED);
        let node = (joins || what == Node3DNotification::EXIT_TREE).then(node)?;
        if !joins {
            self.0.borrow_mut().retain(|known| known.instance_id_unchecked() != node.instance_id_unchecked());
        } else if node.upcast_ref::<Node>().is_inside_tree() {
            start(node.upcast_ref());
            self.0.borrow_mut().push(node);
        } else {
            return None;
        }
        Some(joins)
    }

    /// A copy, since updating a node can run scripts that add and remove others.
    pub fn nodes(&self) -> Vec<Gd<T>> {
        self.0.borrow().clone()
    }

    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }
}

thread_local! {
    pub static CAMERAS: Roster<TiltShiftCamera> = const { Roster::new() };
    pub static FOLIAGE: Roster<FadingFoliage> = const { Roster::new() };
    pub static ZONES: Roster<FoliageFadeZone> = const { Roster::new() };
    static BEFORE_DRAW: RefCell<Option<Connection>> = const { RefCell::new(None) };
    static UPDATED: Cell<bool> = const { Cell::new(false) };
}

fn start(node: &Node) {
    if BEFORE_DRAW.with_borrow(Option::is_none) {
        let callable = Callable::from_fn("diorama_update", |_| update());
        BEFORE_DRAW.set(Some(Connection::new(&server(), "frame_pre_draw", callable)));
        census::start(node.get_tree());
        monitors::add();
    }
}

fn update() {
    // A script may force more draws within one frame. Time passes only once.
    let time_passes = !UPDATED.replace(true);
    let delta = |node: &Node| {
        if time_passes && node.can_process() { node.get_process_delta_time() as f32 } else { 0.0 }
    };
    monitors::CAMERAS.time(|| camera::update_all(delta));
    foliage::update_all(delta);
}

/// Runs at the end of every frame, and stands in when nothing was drawn: headless, or minimised.
pub fn catch_up() {
    if BEFORE_DRAW.with_borrow(Option::is_some) && Engine::singleton().get_main_loop().is_some() {
        if !UPDATED.get() {
            update();
        }
        UPDATED.set(false);
        monitors::end_frame();
    }
}

/// The engine must hold none of our callables once the library is unloaded.
pub fn shut_down() {
    if BEFORE_DRAW.take().is_some() {
        census::stop();
        monitors::remove();
        camera::shut_down();
    }
}
