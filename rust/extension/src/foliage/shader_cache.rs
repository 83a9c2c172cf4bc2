//! Compiles each rewritten shader once, for all the materials and nodes that share its code.

use std::collections::HashMap;
use std::rc::{Rc, Weak};

use diorama_core::rewrite::{self, Effects};
use godot::classes::Shader;
use godot::prelude::*;

use super::uniforms::UniformNames;
use crate::materials::parameters;
use crate::runtime::services;

pub struct FadeShader {
    pub shader: Gd<Shader>,
    pub ours: UniformNames,
    /// The user's own uniforms.
    pub theirs: Vec<StringName>,
}

#[derive(Default)]
struct Shaders(HashMap<(String, Effects), Weak<FadeShader>>);

/// The error says why `code` cannot fade, and what to do about it.
pub fn with_fade(code: &str, effects: Effects) -> Result<Rc<FadeShader>, String> {
    let key = (code.to_owned(), effects);
    if let Some(known) = services::with(|Shaders(shaders)| shaders.get(&key)?.upgrade()) {
        return Ok(known);
    }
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
    let shader = Rc::new(FadeShader { shader, ours, theirs });
    services::with(|Shaders(shaders)| {
        shaders.retain(|_, shader| shader.strong_count() > 0);
        shaders.insert(key, Rc::downgrade(&shader));
    });
    Ok(shader)
}
