//! Compiles each twin's shader once, for all the materials that share its code.

use std::rc::Rc;

use diorama_core::rewrite::Refusal;
use diorama_core::rewrite::twin::{self, Output, Purpose, SCREEN_STAND_IN};
use godot::classes::image::Format;
use godot::classes::{Image, Shader};
use godot::prelude::*;

use super::camera_fields;
use crate::blur::raster::mark;
use crate::materials::parameters;
use crate::materials::shader_shelf::ShaderShelf;
use crate::runtime::server::{OwnedRid, Renderer, renderer, server};
use crate::runtime::services;

pub const LAST_PRIORITY: i32 = 127;

fn outputs() -> &'static [Output] {
    match renderer() {
        Renderer::Compatibility => &[Output::CanvasKeys, Output::CanvasCodes],
        _ => &[Output::Keys(mark::DRAWS_TWINS)],
    }
}

/// Twins take the priorities from this up, since their keys would hide whatever was drawn after them.
pub fn first_priority() -> i32 {
    LAST_PRIORITY + 1 - outputs().len() as i32
}

pub struct TwinShader {
    /// One for each output.
    shaders: Vec<Gd<Shader>>,
    /// The uniforms that are the original's too.
    pub uniforms: Vec<StringName>,
    own_textures: Vec<(StringName, Rid)>,
}

#[derive(Default)]
struct ScreenStandIn(Option<OwnedRid>);

pub fn get(code: &str, purpose: Purpose) -> Result<Rc<TwinShader>, Refusal> {
    services::with(|shelf: &mut ShaderShelf<_, _>| {
        shelf.get((code.to_owned(), purpose), || compile(code, purpose))
    })
}

fn compile(code: &str, purpose: Purpose) -> Result<TwinShader, Refusal> {
    let twins: Vec<_> =
        outputs().iter().map(|output| twin::twin(code, purpose, *output)).collect::<Result<_, _>>()?;
    let compile = |twin: &twin::Twin| {
        let mut shader = Shader::new_gd();
        shader.set_code(&twin.code);
        shader
    };
    let shaders: Vec<_> = twins.iter().map(compile).collect();
    let mut own_textures: Vec<_> =
        twins[0].screen_textures.iter().map(|name| (name.into(), screen_stand_in())).collect();
    if renderer() == Renderer::Compatibility {
        own_textures
            .push((StringName::from(&format!("{}camera_fields", twins[0].prefix)), camera_fields::texture()));
    }
    let mut uniforms = parameters::names(shaders[0].get_rid());
    uniforms.retain(|name| own_textures.iter().all(|(own, _)| own != name));
    Ok(TwinShader { shaders, uniforms, own_textures })
}

/// A material for each of a twin's shaders, each the next pass of the one before.
pub struct TwinMaterials {
    materials: Vec<OwnedRid>,
    pub shader: Rc<TwinShader>,
}

impl TwinMaterials {
    pub fn new(shader: Rc<TwinShader>) -> Self {
        let (mut server, mut materials) = (server(), Vec::<OwnedRid>::new());
        for (each, priority) in shader.shaders.iter().zip(first_priority()..) {
            let material = server.material_create();
            server.material_set_shader(material, each.get_rid());
            server.material_set_render_priority(material, priority);
            shader
                .own_textures
                .iter()
                .for_each(|(name, texture)| server.material_set_param(material, name, &texture.to_variant()));
            materials.last().inspect(|before| server.material_set_next_pass(before.0, material));
            materials.push(OwnedRid(material));
        }
        Self { materials, shader }
    }

    pub fn all(&self) -> Vec<Rid> {
        self.materials.iter().map(|material| material.0).collect()
    }

    pub fn first(&self) -> Rid {
        self.materials[0].0
    }

    pub fn set_next_pass(&self, next: Rid) {
        self.materials.last().inspect(|last| server().material_set_next_pass(last.0, next));
    }
}

fn screen_stand_in() -> Rid {
    services::with(|ScreenStandIn(texture)| {
        let make = || {
            let texel = PackedByteArray::from(bytemuck::bytes_of(&[
                SCREEN_STAND_IN,
                SCREEN_STAND_IN,
                SCREEN_STAND_IN,
                1.0,
            ]));
            let image = Image::create_from_data(1, 1, false, Format::RGBAF, &texel);
            OwnedRid(image.map_or(Rid::Invalid, |image| server().texture_2d_create(&image)))
        };
        **texture.get_or_insert_with(make)
    })
}
