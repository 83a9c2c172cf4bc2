//! Finds the shader that the engine generated for a StandardMaterial3D or ORMMaterial3D.
//!
//! There is no getter. But `inspect_native_shader_code` sends the shader, by a deferred call, to each
//! node in a group that the editor's source viewer belongs to, and one of our nodes joins for a moment.

use std::collections::VecDeque;

use godot::classes::Material;
use godot::prelude::*;

const GROUP: &str = "_native_shader_source_visualizer";

pub enum Request {
    /// Is the original's shader still the one that was copied?
    Check(Gd<Material>),
    /// Which shader has this duplicate?
    Adopt(Gd<Material>),
}

/// Requests, each with the `T` that waits for it.
pub struct Requests<T> {
    unsent: Vec<(T, Request)>,
    unanswered: VecDeque<(T, Request)>,
}

impl<T> Default for Requests<T> {
    fn default() -> Self {
        Self { unsent: vec![], unanswered: VecDeque::new() }
    }
}

impl<T> Requests<T> {
    pub fn add(&mut self, asker: T, request: Request) {
        self.unsent.push((asker, request));
    }

    /// `listener` must be in the tree. Its `_inspect_shader` is called once for each request, in order.
    pub fn send(&mut self, listener: &mut Gd<Node>) {
        if self.unsent.is_empty() {
            return;
        }
        let viewers = listener.get_tree().get_nodes_in_group(GROUP);
        viewers.iter_shared().for_each(|mut viewer| viewer.remove_from_group(GROUP));
        listener.add_to_group(GROUP);
        for (asker, mut request) in self.unsent.drain(..) {
            let (Request::Check(material) | Request::Adopt(material)) = &mut request;
            material.inspect_native_shader_code();
            self.unanswered.push_back((asker, request));
        }
        listener.remove_from_group(GROUP);
        viewers.iter_shared().for_each(|mut viewer| viewer.add_to_group(GROUP));
    }

    pub fn is_waiting(&self) -> bool {
        !self.unanswered.is_empty()
    }

    /// The one that the next answer is to.
    pub fn take_answered(&mut self) -> Option<(T, Request)> {
        self.unanswered.pop_front()
    }

    /// For when the listener has gone.
    pub fn take_back(&mut self) {
        self.unsent.extend(self.unanswered.drain(..));
    }
}
