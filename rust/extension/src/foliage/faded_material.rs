//! A copy of one of the user's materials with the fade added, which follows edits to the original.

use std::cell::RefCell;
use std::rc::Rc;

use diorama_core::rewrite::Effects;
use godot::classes::{Material, ShaderMaterial};
use godot::prelude::*;

use super::shader_cache::{self, FadeShader};
use super::shape::Shape;
use super::uniforms::{Role, Uniforms};
use crate::materials::parameters::{self, Parameters};
use crate::materials::shader_source::{Polled, ShaderSource};
use crate::materials::stock_shader::Request;
use crate::runtime::complaint::Complaint;

pub type Faded = Rc<RefCell<FadedMaterial>>;

pub struct FadedMaterial {
    pub source: Option<Gd<Material>>,
    pub copy: Gd<ShaderMaterial>,
    pub shape: Rc<Shape>,
    pub role: Role,
    pub next_pass: Option<Faded>,
    code: ShaderSource,
    shader: Option<Rc<FadeShader>>,
    parameters: Parameters,
    refusal: Complaint,
}

impl FadedMaterial {
    pub fn new(source: Option<Gd<Material>>, shape: Rc<Shape>, role: Role) -> Self {
        let (code, shader, parameters, refusal) = Default::default();
        let copy = ShaderMaterial::new_gd();
        Self { source, copy, shape, role, next_pass: None, code, shader, parameters, refusal }
    }

    /// What to draw with: the user's own until the copy is ready, and if there can be none.
    pub fn drawn(&self) -> Option<Gd<Material>> {
        if self.copy.get_shader().is_some() { Some(self.copy.clone().upcast()) } else { self.source.clone() }
    }

    pub fn is_ready(&self) -> bool {
        self.code.is_known()
    }

    /// Picks up edits. With `at_once`, a changed stock shader takes one answer to arrive, not two.
    pub fn poll(&mut self, effects: Effects, uniforms: &Uniforms, at_once: bool) -> Option<Request> {
        if self.shape.is_stale() {
            self.shape = Shape::of(&self.shape.mesh);
            self.send(uniforms, None);
        }
        let priority = self.source.as_ref().map_or(0, |source| source.get_render_priority());
        if priority != self.copy.get_render_priority() {
            self.copy.set_render_priority(priority);
        }
        self.copy_parameters(false);
        let polled = self.code.poll(self.source.as_ref(), at_once);
        self.follow(polled, effects, uniforms)
    }

    /// Takes the answer to a request, which may raise another.
    pub fn answer(
        &mut self,
        request: Request,
        shader: Rid,
        effects: Effects,
        uniforms: &Uniforms,
    ) -> Option<Request> {
        let polled = self.code.answer(request, shader);
        self.follow(polled, effects, uniforms)
    }

    fn follow(&mut self, polled: Polled, effects: Effects, uniforms: &Uniforms) -> Option<Request> {
        match polled {
            Polled::Ask(request) => return Some(request),
            Polled::Changed if self.code.code().is_some() => self.compile(effects, uniforms),
            Polled::Changed => self.refuse(self.source.as_ref().map(|source| {
                format!(
                    "a {} does not draw meshes. Use a StandardMaterial3D or a ShaderMaterial",
                    source.get_class()
                )
            })),
            Polled::Same => {}
        }
        None
    }

    pub fn compile(&mut self, effects: Effects, uniforms: &Uniforms) {
        let Some(code) = self.code.code() else { return };
        let result = shader_cache::with_fade(code, effects);
        // A copy that is in use already goes on drawing, with the user's own shader.
        let own_shader =
            self.source.clone().and_then(|source| source.try_cast::<ShaderMaterial>().ok()?.get_shader());
        let (shader, names) = match &result {
            Ok(faded) => (Some(faded.shader.clone()), faded.theirs.clone()),
            Err(_) => {
                let usable = own_shader.filter(|shader| shader.get_rid().is_valid());
                let names = usable.as_ref().map(|shader| parameters::names(shader.get_rid()));
                (usable, names.unwrap_or_default())
            }
        };
        self.copy.set_shader(shader.as_ref());
        self.parameters = Parameters::new(&names);
        self.shader = result.as_ref().ok().cloned();
        self.refuse(result.err());
        self.copy_parameters(false);
        self.send(uniforms, None);
    }

    fn refuse(&self, reason: Option<String>) {
        if let (true, Some(reason), Some(source)) =
            (self.refusal.is_new(reason.is_some()), reason, &self.source)
        {
            let name = [source.get_path(), source.get_name(), source.get_class()]
                .into_iter()
                .find(|name| !name.is_empty());
            godot_warn!(
                "Diorama: the material {} is drawn as it is and will not fade: {reason}.",
                name.unwrap_or_default()
            );
        }
    }

    pub fn copy_parameters(&mut self, only_animated: bool) {
        if let Some(source) =
            self.source.as_ref().filter(|_| !only_animated || self.parameters.any_animated())
        {
            self.parameters.copy(source, &[self.copy.get_rid()], only_animated);
        }
    }

    pub fn send(&self, new: &Uniforms, old: Option<&Uniforms>) {
        if let Some(shader) = &self.shader {
            shader.ours.send(self.copy.get_rid(), self.role, self.shape.bounds, new, old);
        }
    }
}
