//! A triangle that covers the picture of one camera, with one of our spatial shaders on it.

use std::collections::HashMap;

use diorama_core::blur::sheets;
use diorama_core::shader_files;
use glam::Vec3;
use godot::classes::Shader;
use godot::classes::rendering_server::{ArrayType, InstanceFlags, PrimitiveType, ShadowCastingSetting};
use godot::prelude::*;

use super::mark;
use crate::runtime::convert::vector3;
use crate::runtime::server::{OwnedRid, Sent, server};
use crate::runtime::services;

pub type ShaderName = (&'static str, &'static [&'static str]);

/// Kept until shutdown, so that switching cameras or methods compiles nothing again.
#[derive(Default)]
struct Shaders(HashMap<ShaderName, Gd<Shader>>);

pub fn shader(name: ShaderName) -> Rid {
    services::with(|Shaders(shaders)| {
        let compile = || {
            let mut shader = Shader::new_gd();
            let header = if name.0.starts_with("canvas/") { sheets::header() } else { String::new() };
            shader.set_code(&(header + &shader_files::source(name.0, name.1)));
            shader
        };
        shaders.entry(name).or_insert_with(compile).get_rid()
    })
}

pub struct Fullscreen {
    instance: OwnedRid,
    _mesh: OwnedRid,
    material: OwnedRid,
    placement: Sent<(Rid, ShaderName, u32)>,
    cube: Sent<(Vec3, f32)>,
}

impl Fullscreen {
    /// Among things of one priority, those with more `lead` are drawn first. The scene's have none.
    pub fn new(render_priority: i32, lead: i8) -> Self {
        let mut server = server();
        let (mesh, material, instance) =
            (server.mesh_create(), server.material_create(), server.instance_create());
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
        let corners = [(-1.0, -1.0), (3.0, -1.0), (-1.0, 3.0)].map(|(x, y)| Vector3::new(x, y, 0.0));
        arrays.set(ArrayType::VERTEX.ord() as usize, &PackedVector3Array::from(corners).to_variant());
        server.mesh_add_surface_from_arrays(mesh, PrimitiveType::TRIANGLES, &arrays);
        server.mesh_surface_set_material(mesh, 0, material);
        server.material_set_render_priority(material, render_priority);

        server.instance_set_base(instance, mesh);
        // Ignoring culling would ignore layers too, so the box holds the whole world instead.
        server.instance_set_custom_aabb(instance, Aabb::new(Vector3::splat(-1e8), Vector3::splat(2e8)));
        server.instance_set_pivot_data(instance, -1e8 * f32::from(lead), false);
        server.instance_geometry_set_cast_shadows_setting(instance, ShadowCastingSetting::OFF);
        server.instance_geometry_set_flag(instance, InstanceFlags::IGNORE_OCCLUSION_CULLING, true);
        server.instance_geometry_set_flag(instance, InstanceFlags::USE_BAKED_LIGHT, false);
        Self {
            instance: OwnedRid(instance),
            _mesh: OwnedRid(mesh),
            material: OwnedRid(material),
            placement: Sent::default(),
            cube: Sent::default(),
        }
    }

    pub fn show(&mut self, scenario: Rid, name: ShaderName, mark: u32) {
        if self.placement.update((scenario, name, mark)).is_some() {
            server().material_set_shader(*self.material, shader(name));
            self.set("camera_mark", mark);
            server().instance_set_layer_mask(*self.instance, mark::layer(mark));
            server().instance_set_scenario(*self.instance, scenario);
        }
    }

    /// Leaves it to the cameras that see some of the cube within `extent` of `center`.
    pub fn confine(&mut self, center: Vec3, extent: f32) {
        if self.cube.update((center, extent)).is_some() {
            server().instance_set_custom_aabb(
                *self.instance,
                Aabb::new(vector3(center - extent), Vector3::splat(2.0 * extent)),
            );
        }
    }

    pub fn set(&self, uniform: &str, value: impl ToGodot) {
        server().material_set_param(*self.material, uniform, &value.to_variant());
    }
}
