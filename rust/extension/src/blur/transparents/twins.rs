//! All the twins: one for each material and purpose, and one for each way that sprites and labels look.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use diorama_core::rewrite::twin::Purpose;
use godot::classes::Material;
use godot::prelude::*;

use super::flat::{Style, Texturing};
use super::twin::{SharedTwin, Twin};
use super::twin_shaders::TwinMaterials;
use crate::materials::stock_shader::Requests;

const POLLS_PER_FRAME: usize = 2;
/// What nothing uses is kept for this many frames, since effects come and go.
const FRAMES_KEPT: u64 = 300;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    NextPass(InstanceId),
    /// With the overlay that it is drawn before.
    Overlay(Option<InstanceId>, Purpose, Rid),
    /// A material that has the shader of some sprites or labels.
    Template(Style, Purpose),
}

struct Kept {
    twin: SharedTwin,
    /// Each node that draws it holds a copy.
    users: Rc<()>,
    last_used: u64,
}

/// Keeps a twin in use.
#[derive(Clone)]
pub struct Held {
    pub twin: SharedTwin,
    _user: Rc<()>,
}

#[derive(Default)]
pub struct Twins {
    by_key: HashMap<Key, Kept>,
    /// In the order that they are next polled.
    due: VecDeque<Key>,
    /// In use, and yet to be hung.
    unsettled: Vec<Key>,
    /// Their uniforms are followed in every frame.
    animated: Vec<SharedTwin>,
    flat: HashMap<(Style, Purpose, Texturing), (Rc<TwinMaterials>, u64)>,
    pub requests: Requests<SharedTwin>,
    frame: u64,
}

impl Twins {
    /// It is the material's next pass while it is held.
    pub fn after(&mut self, material: &Gd<Material>) -> Held {
        self.hold(Key::NextPass(material.instance_id()), || {
            Twin::new(Some(material.clone()), Purpose::Blurred)
        })
    }

    pub fn as_overlay(&mut self, material: Option<Gd<Material>>, purpose: Purpose, users: Rid) -> Held {
        self.hold(Key::Overlay(material.as_ref().map(Gd::instance_id), purpose, users), || {
            Twin::new(material, purpose)
        })
    }

    fn hold(&mut self, key: Key, make: impl FnOnce() -> Twin) -> Held {
        let kept = self.by_key.entry(key).or_insert_with(|| {
            self.due.push_back(key);
            Kept { twin: Rc::new(RefCell::new(make())), users: Rc::default(), last_used: self.frame }
        });
        if Rc::strong_count(&kept.users) == 1 {
            kept.poll(&mut self.requests, &mut self.animated);
            self.unsettled.push(key);
        }
        Held { twin: kept.twin.clone(), _user: kept.users.clone() }
    }

    /// `source` is the server's material of a sprite or label. None until its shader is known.
    pub fn of_flat(&mut self, style: Style, purpose: Purpose, source: Rid) -> Option<Rc<TwinMaterials>> {
        let texturing = Texturing::of(source);
        let style = style.with(texturing);
        if let Some((known, _)) = self.flat.get(&(style, purpose, texturing)) {
            return Some(known.clone());
        }
        let template = Key::Template(style, purpose);
        if !self.by_key.contains_key(&template) {
            self.hold(template, || Twin::new(Some(style.material()), purpose));
        }
        let shader = self.by_key[&template].twin.borrow().materials.as_ref()?.shader.clone();
        let twin = Rc::new(TwinMaterials::new(shader));
        twin.all().into_iter().for_each(|material| Texturing::copy(source, material, &twin.shader.uniforms));
        self.flat.insert((style, purpose, texturing), (twin.clone(), self.frame));
        Some(twin)
    }

    pub fn answer(&mut self, shader: Rid) {
        if let Some((twin, request)) = self.requests.take_answered() {
            let next = twin.borrow_mut().answer(request, shader);
            next.into_iter().for_each(|next| self.requests.add(twin.clone(), next));
        }
    }

    /// Hangs what has come into use, as soon as it has a shader.
    pub fn settle(&mut self) {
        self.unsettled.retain(|key| {
            self.by_key.get(key).is_some_and(|kept| {
                kept.hang(*key);
                !kept.twin.borrow().is_known()
            })
        });
    }

    /// Follows edits, and lets go of what is not used.
    pub fn poll(&mut self) {
        self.frame += 1;
        self.animated.retain(|twin| {
            twin.borrow_mut().copy_parameters(true);
            twin.borrow().is_animated()
        });
        for _ in 0..POLLS_PER_FRAME.min(self.due.len()) {
            self.poll_next();
        }
        if self.frame.is_multiple_of(FRAMES_KEPT / 4) {
            self.flat.retain(|_, (twin, last_used)| {
                *last_used = if Rc::strong_count(twin) > 1 { self.frame } else { *last_used };
                self.frame - *last_used < FRAMES_KEPT
            });
        }
    }

    /// Passes over those that need no polling.
    fn poll_next(&mut self) {
        const MOST_PASSED_OVER: usize = 32;
        for _ in 0..MOST_PASSED_OVER.min(self.due.len()) {
            let Some(key) = self.due.pop_front().filter(|key| !matches!(key, Key::Template(..))) else {
                continue;
            };
            let Some(kept) = self.by_key.get_mut(&key) else { continue };
            kept.hang(key);
            if kept.is_used() {
                kept.last_used = self.frame;
                self.due.push_back(key);
                if kept.twin.borrow().is_known() {
                    kept.poll(&mut self.requests, &mut self.animated);
                }
                return;
            } else if self.frame - kept.last_used < FRAMES_KEPT {
                self.due.push_back(key);
            } else {
                self.by_key.remove(&key);
            }
        }
    }
}

impl Kept {
    fn is_used(&self) -> bool {
        Rc::strong_count(&self.users) > 1
    }

    fn poll(&self, requests: &mut Requests<SharedTwin>, animated: &mut Vec<SharedTwin>) {
        let mut twin = self.twin.borrow_mut();
        let was_animated = twin.is_animated();
        twin.poll().into_iter().for_each(|request| requests.add(self.twin.clone(), request));
        animated.extend((twin.is_animated() && !was_animated).then(|| self.twin.clone()));
    }

    fn hang(&self, key: Key) {
        self.twin.borrow_mut().hang(self.is_used() && matches!(key, Key::NextPass(_)));
    }
}
