//! All of one node's faded materials: one for each source material, mesh and role.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::rc::{Rc, Weak};

use diorama_core::rewrite::Effects;
use godot::classes::Material;
use godot::prelude::*;

use super::faded_material::{Faded, FadedMaterial};
use super::shape::Shape;
use super::uniforms::{Role, Uniforms};
use crate::materials::stock_shader::Requests;

type Key = (Option<InstanceId>, InstanceId, Role);

#[derive(Default)]
pub struct Library {
    by_key: HashMap<Key, Weak<RefCell<FadedMaterial>>>,
    /// In the order that they are next polled.
    materials: VecDeque<Faded>,
    requests: Requests<Faded>,
    effects: Effects,
    uniforms: Uniforms,
}

impl Library {
    pub fn len(&self) -> usize {
        self.materials.len()
    }

    pub fn has_raw(&self) -> bool {
        self.materials.iter().any(|faded| faded.borrow().role == Role::Raw)
    }

    pub fn get(&mut self, source: Option<Gd<Material>>, shape: &Rc<Shape>, role: Role) -> Faded {
        let key = (source.as_ref().map(Gd::instance_id), shape.mesh.instance_id(), role);
        self.by_key.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
            let faded = Rc::new(RefCell::new(FadedMaterial::new(source, shape.clone(), role)));
            self.by_key.insert(key, Rc::downgrade(&faded));
            self.materials.push_back(faded.clone());
            self.poll_one(&faded, true);
            faded
        })
    }

    /// Polls the `count` that have waited longest.
    pub fn poll(&mut self, count: usize, at_once: bool) {
        for _ in 0..count.min(self.len()) {
            if self.materials.front().is_some_and(|faded| !is_used(faded)) {
                self.drop_unused();
            }
            let Some(faded) = self.materials.front().cloned() else { return };
            self.materials.rotate_left(1);
            self.poll_one(&faded, at_once);
        }
    }

    pub fn drop_unused(&mut self) {
        // Dropping one can free the next pass that it held.
        while !self.materials.iter().all(is_used) {
            self.materials.retain(is_used);
            self.by_key.retain(|_, faded| faded.strong_count() > 0);
        }
    }

    fn poll_one(&mut self, faded: &Faded, at_once: bool) {
        let request = faded.borrow_mut().poll(self.effects, &self.uniforms, at_once);
        request.into_iter().for_each(|request| self.requests.add(faded.clone(), request));

        let (next, shape, role) = {
            let this = faded.borrow();
            (this.source.as_ref().and_then(|source| source.get_next_pass()), this.shape.clone(), this.role)
        };
        let next = next.map(|next| self.get(Some(next), &shape, role));
        let mut this = faded.borrow_mut();
        let drawn = next
            .as_ref()
            .map(|next| next.borrow())
            .and_then(|next| if next.is_ready() { next.drawn() } else { Some(next.copy.clone().upcast()) });
        if this.copy.get_next_pass() != drawn {
            this.copy.set_next_pass(drawn.as_ref());
        }
        this.next_pass = next;
    }

    pub fn follow_animated(&self) {
        self.materials.iter().for_each(|faded| faded.borrow_mut().copy_parameters(true));
    }

    pub fn send_requests(&mut self, listener: &mut Gd<Node>) {
        self.requests.send(listener);
    }

    pub fn is_waiting(&self) -> bool {
        self.requests.is_waiting()
    }

    pub fn answer(&mut self, shader: Rid) {
        if let Some((faded, request)) = self.requests.take_answered() {
            let next = faded.borrow_mut().answer(request, shader, self.effects, &self.uniforms);
            next.into_iter().for_each(|next| self.requests.add(faded.clone(), next));
        }
    }

    pub fn set_effects(&mut self, effects: Effects) {
        if std::mem::replace(&mut self.effects, effects) != effects {
            self.materials.iter().for_each(|faded| faded.borrow_mut().compile(effects, &self.uniforms));
        }
    }

    pub fn uniforms(&self) -> &Uniforms {
        &self.uniforms
    }

    pub fn set_uniforms(&mut self, uniforms: Uniforms) {
        if uniforms != self.uniforms {
            self.materials.iter().for_each(|faded| faded.borrow().send(&uniforms, Some(&self.uniforms)));
            self.uniforms = uniforms;
        }
    }
}

fn is_used(faded: &Faded) -> bool {
    Rc::strong_count(faded) > 1 || is_lent_out(&faded.borrow())
}

/// A tool may hold only the RID of what `make_material` gave it, so the copy lives while its mesh does.
fn is_lent_out(faded: &FadedMaterial) -> bool {
    faded.role == Role::Raw && (faded.copy.get_reference_count() > 1 || faded.shape.is_held_elsewhere())
}
