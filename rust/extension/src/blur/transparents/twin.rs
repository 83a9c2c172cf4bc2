//! The twin of one of the user's materials. It follows edits to the original, and is drawn as its next pass.

use std::cell::RefCell;
use std::rc::Rc;

use diorama_core::rewrite::twin::{Purpose, Traits};
use godot::classes::Material;
use godot::prelude::*;

use super::twin_shaders::{self, TwinMaterials, first_priority};
use crate::materials::parameters::Parameters;
use crate::materials::shader_source::{Polled, ShaderSource};
use crate::materials::stock_shader::Request;
use crate::runtime::server::{Renderer, renderer, server};

pub type SharedTwin = Rc<RefCell<Twin>>;

pub struct Twin {
    source: Option<Gd<Material>>,
    purpose: Purpose,
    code: ShaderSource,
    /// None until the original's code is known, and if it is one that gets no twin.
    pub materials: Option<TwinMaterials>,
    /// The original must be drawn before the twins: their keys would hide it, or it would spoil their codes.
    is_disturbed: bool,
    parameters: Parameters,
    /// While it is the original's next pass: its own material, and the original's own next pass and priority.
    hung: Option<(Rid, Rid, i32)>,
}

impl Twin {
    pub fn new(source: Option<Gd<Material>>, purpose: Purpose) -> Self {
        let (code, parameters) = Default::default();
        Self { source, purpose, code, materials: None, is_disturbed: false, parameters, hung: None }
    }

    pub fn is_known(&self) -> bool {
        self.code.is_known()
    }

    pub fn poll(&mut self) -> Option<Request> {
        self.copy_parameters(false);
        let polled = self.code.poll(self.source.as_ref(), false);
        self.follow(polled)
    }

    /// Takes the answer to a request, which may raise another.
    pub fn answer(&mut self, request: Request, shader: Rid) -> Option<Request> {
        let polled = self.code.answer(request, shader);
        self.follow(polled)
    }

    pub fn is_animated(&self) -> bool {
        self.parameters.any_animated()
    }

    pub fn copy_parameters(&mut self, only_animated: bool) {
        if let Some((source, materials)) = self.source.as_ref().zip(self.materials.as_ref()) {
            self.parameters.copy(source, &materials.all(), only_animated);
        }
    }

    fn follow(&mut self, polled: Polled) -> Option<Request> {
        match polled {
            Polled::Ask(request) => return Some(request),
            Polled::Changed => self.compile(),
            Polled::Same => {}
        }
        None
    }

    /// Code that cannot be rewritten cannot be drawn either, and the engine has said why.
    fn compile(&mut self) {
        let was_hung = self.hung.is_some();
        self.hang(false);
        let traits =
            self.code.code().and_then(|code| Traits::of(code).ok()).filter(|it| !it.is_screen_effect);
        let shader = traits.and(self.code.code()).and_then(|code| twin_shaders::get(code, self.purpose).ok());
        self.is_disturbed =
            traits.is_some_and(|traits| traits.tests_depth || renderer() == Renderer::Compatibility);
        self.parameters = Parameters::new(shader.as_ref().map_or(&[], |shader| &shader.uniforms));
        self.materials = shader.map(TwinMaterials::new);
        self.copy_parameters(false);
        self.hang(was_hung);
    }

    /// Goes between the original and its own next pass, or comes out again. A script that assigns that undoes this.
    pub fn hang(&mut self, hangs: bool) {
        let Some(source) = &self.source else { return };
        let next = source.get_next_pass().map_or(Rid::Invalid, |next| next.get_rid());
        let priority = source.get_render_priority();
        let wanted =
            self.materials.as_ref().filter(|_| hangs).map(|materials| (materials.first(), next, priority));
        if std::mem::replace(&mut self.hung, wanted) != wanted {
            self.materials.iter().for_each(|materials| materials.set_next_pass(next));
            server().material_set_next_pass(source.get_rid(), wanted.map_or(next, |(material, ..)| material));
            if priority >= first_priority() && self.is_disturbed {
                let before_twins = wanted.map(|_| first_priority() - 1);
                server().material_set_render_priority(source.get_rid(), before_twins.unwrap_or(priority));
            }
        }
    }
}

impl Drop for Twin {
    fn drop(&mut self) {
        self.hang(false);
    }
}
