//! Compiles each twin's shader once, for all the materials that share its code.

use std::rc::Rc;

use diorama_core::rewrite::twin::{self, Purpose, SCREEN_STAND_IN};
use godot::classes::image::Format;
use godot::classes::{Image, Shader};
use godot::prelude::*;

use crate::blur::raster::mark;
use crate::materials::parameters;
use crate::materials::shader_shelf::ShaderShelf;
use crate::runtime::server::{OwnedRid, server};
use crate::runtime::services;

/// After every other transparent thing, which the keys would otherwise hide.
pub const PRIORITY: i32 = 127;

pub struct TwinShader {
    shader: Gd<Shader>,
    /// The uniforms that are the original's too.
    pub uniforms: Vec<StringName>,
    screen_textures: Vec<StringName>,
}

#[derive(Default)]
struct ScreenStandIn(Option<OwnedRid>);

/// The error says why `code` can have no twin, and what to do about it.
pub fn get(code: &str, purpose: Purpose) -> Result<Rc<TwinShader>, String> {
    services::with(|shelf: &mut ShaderShelf<_, _>| shelf.get((code.to_owned(), purpose), || compile(code, purpose)))
}

fn compile(code: &str, purpose: Purpose) -> Result<TwinShader, String> {
    let twin = twin::twin(code, purpose, mark::DRAWS_TWINS).map_err(|refusal| refusal.to_string())?;
    let mut shader = Shader::new_gd();
    shader.set_code(&twin.code);
    let screen_textures: Vec<StringName> = twin.screen_textures.iter().map(StringName::from).collect();
    let mut uniforms = parameters::names(shader.get_rid());
    uniforms.retain(|name| !screen_textures.contains(name));
    Ok(TwinShader { shader, uniforms, screen_textures })
}

impl TwinShader {
    /// It must be dropped before the shader.
    pub fn make_material(&self) -> OwnedRid {
        let mut server = server();
        let material = OwnedRid(server.material_create());
        server.material_set_shader(*material, self.shader.get_rid());
        server.material_set_render_priority(*material, PRIORITY);
        for name in &self.screen_textures {
            server.material_set_param(*material, name, &screen_stand_in().to_variant());
        }
        material
    }
}

fn screen_stand_in() -> Rid {
    services::with(|ScreenStandIn(texture)| {
        let make = || {
            let texel = PackedByteArray::from(bytemuck::bytes_of(&[SCREEN_STAND_IN, SCREEN_STAND_IN, SCREEN_STAND_IN, 1.0]));
            let image = Image::create_from_data(1, 1, false, Format::RGBAF, &texel);
            OwnedRid(image.map_or(Rid::Invalid, |image| server().texture_2d_create(&image)))
        };
        **texture.get_or_insert_with(make)
    })
}
