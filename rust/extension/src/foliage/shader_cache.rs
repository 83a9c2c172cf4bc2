//! Compiles each rewritten shader once, for all the materials and nodes that share its code.

use std::rc::Rc;

use diorama_core::rewrite::{self, Effects};
use godot::classes::Shader;
use godot::prelude::*;

use super::uniforms::UniformNames;
use crate::materials::parameters;
use crate::materials::shader_shelf::ShaderShelf;
use crate::runtime::services;

pub struct FadeShader {
    pub shader: Gd<Shader>,
    pub ours: UniformNames,
    /// The user's own uniforms.
    pub theirs: Vec<StringName>,
}

/// The error says why `code` cannot fade, and what to do about it.
pub fn with_fade(code: &str, effects: Effects) -> Result<Rc<FadeShader>, String> {
    services::with(|shelf: &mut ShaderShelf<_, _>| {
        shelf.get((code.to_owned(), effects), || compile(code, effects))
    })
}

fn compile(code: &str, effects: Effects) -> Result<FadeShader, String> {
    let rewritten = rewrite::add_fade(code, effects).map_err(|refusal| refusal.to_string())?;
    let mut shader = Shader::new_gd();
    shader.set_code(&rewritten.code);
    let ours = UniformNames::new(&rewritten.prefix);
    let mut theirs = parameters::names(shader.get_rid());
    // Only a shader that compiles lists its uniforms.
    if !theirs.iter().any(|name| ours.contains(name)) {
        return Err("its shader does not compile with the fade added. Mend the error above; the fade needs one free varying".into());
    }
    theirs.retain(|name| !ours.contains(name));
    Ok(FadeShader { shader, ours, theirs })
}
