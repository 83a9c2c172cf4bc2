//! Sprites and labels. Their materials exist only in the server, and do not tell which shader they have.

use godot::classes::base_material_3d::{
    BillboardMode, CullMode, Flags, ShadingMode, TextureFilter, Transparency,
};
use godot::classes::{GeometryInstance3D, Material, StandardMaterial3D};
use godot::prelude::*;

use super::twin_shaders::first_priority;
use crate::runtime::server::server;
use crate::runtime::services;

/// As both classes number it.
const ALPHA_CUT_DISCARD: i32 = 1;
const ALPHA_CUT_PRE_PASS: i32 = 2;
const ALPHA_CUT_HASH: i32 = 3;

/// What makes a difference to a twin's shader.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Style {
    transparency: Transparency,
    billboard: BillboardMode,
    filter: TextureFilter,
    is_double_sided: bool,
    is_fixed_in_size: bool,
    is_on_top: bool,
    pub is_drawn_among_twins: bool,
    is_distance_field: bool,
}

/// They are slow to make. Sprites and labels share the properties' names, and not their getters.
struct Names {
    properties: [StringName; 8],
    uniforms: [StringName; 4],
}

impl Default for Names {
    fn default() -> Self {
        let properties = [
            "transparent",
            "alpha_cut",
            "billboard",
            "texture_filter",
            "double_sided",
            "fixed_size",
            "no_depth_test",
            "render_priority",
        ];
        let uniforms = ["texture_albedo", "alpha_scissor_threshold", "msdf_pixel_range", "msdf_outline_size"];
        Self { properties: properties.map(StringName::from), uniforms: uniforms.map(StringName::from) }
    }
}

impl Style {
    pub fn of(node: &GeometryInstance3D) -> Self {
        let [transparent, cut, billboard, filter, double_sided, fixed_size, on_top, priority] =
            services::with(|names: &mut Names| names.properties.each_ref().map(|name| node.get(name)));
        Self {
            // A label has no `transparent`.
            transparency: match cut.try_to() {
                _ if transparent.try_to().is_ok_and(|is: bool| !is) => Transparency::DISABLED,
                Ok(ALPHA_CUT_DISCARD) => Transparency::ALPHA_SCISSOR,
                Ok(ALPHA_CUT_PRE_PASS) => Transparency::ALPHA_DEPTH_PRE_PASS,
                Ok(ALPHA_CUT_HASH) => Transparency::ALPHA_HASH,
                _ => Transparency::ALPHA,
            },
            billboard: billboard.try_to().unwrap_or(BillboardMode::DISABLED),
            filter: filter.try_to().unwrap_or(TextureFilter::LINEAR),
            is_double_sided: double_sided.booleanize(),
            is_fixed_in_size: fixed_size.booleanize(),
            is_on_top: on_top.booleanize(),
            is_drawn_among_twins: priority.try_to().is_ok_and(|priority: i32| priority >= first_priority())
                && !on_top.booleanize(),
            is_distance_field: false,
        }
    }

    /// For one of the node's materials.
    pub fn with(self, texturing: Texturing) -> Self {
        Self { is_distance_field: texturing.numbers[1] != 0, ..self }
    }

    pub fn is_transparent(&self) -> bool {
        [Transparency::ALPHA, Transparency::ALPHA_DEPTH_PRE_PASS].contains(&self.transparency)
            || self.is_on_top
    }

    /// One whose shader places and shapes things as the node's does.
    pub fn material(&self) -> Gd<Material> {
        let mut material = StandardMaterial3D::new_gd();
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_transparency(self.transparency);
        material.set_billboard_mode(self.billboard);
        material.set_texture_filter(self.filter);
        material.set_cull_mode(if self.is_double_sided { CullMode::DISABLED } else { CullMode::BACK });
        for (flag, is_set) in [
            (Flags::ALBEDO_FROM_VERTEX_COLOR, true),
            (Flags::BILLBOARD_KEEP_SCALE, true),
            (Flags::USE_TEXTURE_REPEAT, false),
            (Flags::FIXED_SIZE, self.is_fixed_in_size),
            (Flags::DISABLE_DEPTH_TEST, self.is_on_top),
            (Flags::ALBEDO_TEXTURE_MSDF, self.is_distance_field),
        ] {
            material.set_flag(flag, is_set);
        }
        material.upcast()
    }
}

/// The uniforms in which two materials of one style can differ.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Texturing {
    texture: Rid,
    /// The bits of floats.
    numbers: [u32; 3],
}

impl Texturing {
    pub fn of(material: Rid) -> Self {
        let [texture, numbers @ ..] = services::with(|names: &mut Names| {
            names.uniforms.each_ref().map(|name| server().material_get_param(material, name))
        });
        Self {
            texture: texture.try_to().unwrap_or(Rid::Invalid),
            numbers: numbers.map(|number| number.try_to_relaxed().map_or(0, f32::to_bits)),
        }
    }

    /// Quicker than [`Self::of`].
    pub fn texture_of(material: Rid) -> Rid {
        let texture =
            services::with(|names: &mut Names| server().material_get_param(material, &names.uniforms[0]));
        texture.try_to().unwrap_or(Rid::Invalid)
    }

    pub fn copy(from: Rid, to: Rid, uniforms: &[StringName]) {
        for name in uniforms {
            server().material_set_param(to, name, &server().material_get_param(from, name));
        }
    }
}

/// Those on its mesh now. A label makes new ones whenever its text changes.
pub fn materials(node: &GeometryInstance3D) -> impl Iterator<Item = Rid> + use<> {
    let mesh = node.get_base();
    let count = if mesh.is_valid() { server().mesh_get_surface_count(mesh) } else { 0 };
    (0..count).map(move |surface| server().mesh_surface_get_material(mesh, surface)).filter(Rid::is_valid)
}

/// Has them drawn just before the twins, whose keys would hide them. The node undoes this whenever it redraws.
pub fn make_way(node: &GeometryInstance3D) {
    let in_order: Vec<Rid> = materials(node).collect();
    for (material, priority) in in_order.into_iter().rev().zip((0..first_priority()).rev()) {
        server().material_set_render_priority(material, priority);
    }
}
