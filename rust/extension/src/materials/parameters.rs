//! Keeps a copy's uniforms the same as the user's material's. Materials announce no such edits.

use godot::classes::base_material_3d::TextureParam;
use godot::classes::{BaseMaterial3D, Material, ShaderMaterial};
use godot::prelude::*;

use crate::runtime::server::server;

/// A uniform that has changed is taken to be animated, and is followed for this many frames.
const FRAMES_ANIMATED: u16 = 600;

pub fn names(shader: Rid) -> Vec<StringName> {
    let listed = server().get_shader_parameter_list(shader);
    // Groups are listed too, with no type.
    let uniforms = listed.iter_shared().filter(|entry| entry.at("type").booleanize());
    uniforms.map(|entry| StringName::from(&entry.at("name").to_string())).collect()
}

struct Parameter {
    name: StringName,
    /// Of the value last copied. An array itself would be shared with the user's, and change with it.
    hash: Option<u32>,
    frames_animated: u16,
}

#[derive(Default)]
pub struct Parameters {
    all: Vec<Parameter>,
    /// The copy holds textures by RID alone, and must not lose one before it hears of its successor.
    textures: Vec<Variant>,
}

impl Parameters {
    pub fn new(names: &[StringName]) -> Self {
        let all = names
            .iter()
            .map(|name| Parameter { name: name.clone(), hash: None, frames_animated: 0 })
            .collect();
        Self { all, textures: vec![] }
    }

    pub fn any_animated(&self) -> bool {
        self.all.iter().any(|parameter| parameter.frames_animated > 0)
    }

    pub fn copy(&mut self, source: &Gd<Material>, to: &[Rid], only_animated: bool) {
        let (mut server, from, mut holds_new_texture) = (server(), source.get_rid(), false);
        for parameter in
            self.all.iter_mut().filter(|parameter| !only_animated || parameter.frames_animated > 0)
        {
            parameter.frames_animated = parameter.frames_animated.saturating_sub(1);
            let value = server.material_get_param(from, &parameter.name);
            let hash = Some(value.hash_u32());
            if parameter.hash == hash {
                continue;
            }
            let sent = if value.is_nil() { default_texture(source, &parameter.name) } else { value.clone() };
            to.iter().for_each(|copy| server.material_set_param(*copy, &parameter.name, &sent));
            holds_new_texture |= matches!(value.get_type(), VariantType::RID | VariantType::ARRAY);
            parameter.frames_animated = if parameter.hash.is_some() { FRAMES_ANIMATED } else { 0 };
            parameter.hash = hash;
        }
        if holds_new_texture {
            self.textures = self.textures_of(source);
        }
    }

    fn textures_of(&self, source: &Gd<Material>) -> Vec<Variant> {
        if let Ok(material) = source.clone().try_cast::<ShaderMaterial>() {
            return self.all.iter().map(|parameter| material.get_shader_parameter(&parameter.name)).collect();
        }
        let slots = (0..TextureParam::MAX.ord()).map(TextureParam::from_ord);
        let stock = source.clone().try_cast::<BaseMaterial3D>().ok();
        slots.filter_map(|slot| Some(stock.as_ref()?.get_texture(slot)?.to_variant())).collect()
    }
}

/// A VisualShader keeps the textures of its nodes on the shader, not the material.
fn default_texture(source: &Gd<Material>, name: &StringName) -> Variant {
    let shader = source.clone().try_cast::<ShaderMaterial>().ok().and_then(|material| material.get_shader());
    let texture = shader.map(|shader| server().shader_get_default_texture_parameter(shader.get_rid(), name));
    texture.filter(Rid::is_valid).map_or(Variant::nil(), |texture| texture.to_variant())
}
