//! Follows the preprocessed code of a material's shader.

use diorama_core::shader_files;
use godot::classes::{BaseMaterial3D, Material, Shader, ShaderMaterial};
use godot::prelude::*;

use super::stock_shader::Request;
use super::watch::Watch;
use crate::runtime::server::server;

#[derive(Default)]
enum Origin {
    #[default]
    Unknown,
    /// No material, or no shader on it.
    Default,
    Custom(Watch),
    /// The engine frees a generated shader with its last material, so a duplicate holds it.
    Stock {
        _holder: Gd<Material>,
        shader: Rid,
    },
    /// Not a material that draws meshes.
    Foreign,
}

pub enum Polled {
    Same,
    Changed,
    /// It is for [`ShaderSource::answer`] to tell.
    Ask(Request),
}

#[derive(Default)]
pub struct ShaderSource {
    origin: Origin,
    code: String,
}

pub fn code_of(shader: &Shader) -> String {
    // An empty shader has no RID.
    Some(shader.get_rid())
        .filter(Rid::is_valid)
        .map_or_else(String::new, |rid| server().shader_get_code(rid).to_string())
}

impl ShaderSource {
    pub fn is_known(&self) -> bool {
        !matches!(self.origin, Origin::Unknown)
    }

    /// None until it is known, and for a material that does not draw meshes.
    pub fn code(&self) -> Option<&str> {
        (!matches!(self.origin, Origin::Unknown | Origin::Foreign)).then_some(&self.code)
    }

    /// With `at_once`, a changed stock shader takes one answer to arrive, not two.
    pub fn poll(&mut self, material: Option<&Gd<Material>>, at_once: bool) -> Polled {
        let shader = match material.cloned().map(Gd::try_cast::<ShaderMaterial>) {
            None => None,
            Some(Ok(material)) => material.get_shader(),
            Some(Err(other)) if other.clone().try_cast::<BaseMaterial3D>().is_ok() => {
                let adopts = at_once || !self.is_known();
                return Polled::Ask(if adopts {
                    Request::Adopt(other.duplicate_resource())
                } else {
                    Request::Check(other)
                });
            }
            Some(Err(_)) if matches!(self.origin, Origin::Foreign) => return Polled::Same,
            Some(Err(_)) => return self.take(Origin::Foreign, String::new()),
        };
        match (shader, &self.origin) {
            (None, Origin::Default) => Polled::Same,
            (Some(shader), Origin::Custom(watch))
                if watch.is_of(shader.instance_id()) && !watch.has_changed() =>
            {
                Polled::Same
            }
            (Some(shader), _) => {
                self.take(Origin::Custom(Watch::new(shader.clone().upcast())), code_of(&shader))
            }
            (None, _) => {
                self.take(Origin::Default, shader_files::source("common/default_material.gdshader", &[]))
            }
        }
    }

    /// Takes the answer to a request, which may raise another.
    pub fn answer(&mut self, request: Request, shader: Rid) -> Polled {
        match request {
            _ if matches!(self.origin, Origin::Stock { shader: known, .. } if known == shader) => {
                Polled::Same
            }
            Request::Check(source) => Polled::Ask(Request::Adopt(source.duplicate_resource())),
            Request::Adopt(holder) => self.take(
                Origin::Stock { _holder: holder, shader },
                server().shader_get_code(shader).to_string(),
            ),
        }
    }

    fn take(&mut self, origin: Origin, code: String) -> Polled {
        *self = Self { origin, code };
        Polled::Changed
    }
}
