//! Whether the engine draws a material among the transparent things.

use std::collections::HashMap;

use diorama_core::rewrite::twin::Traits;
use godot::classes::base_material_3d::{
    AlphaAntiAliasing, BlendMode, DepthDrawMode, DepthTest, DistanceFadeMode, Feature, Flags, Transparency,
};
use godot::classes::{BaseMaterial3D, Material, ShaderMaterial};
use godot::prelude::*;

use crate::materials::shader_source::code_of;
use crate::materials::watch::Watch;
use crate::runtime::server::{Renderer, renderer};

/// What is known of each custom shader.
#[derive(Default)]
pub struct Transparencies {
    by_shader: HashMap<InstanceId, (Watch, bool)>,
    /// How many there were when they were last gone through.
    swept: usize,
}

impl Transparencies {
    pub fn is_transparent(&mut self, material: &Gd<Material>) -> bool {
        let shader = match material.clone().try_cast::<BaseMaterial3D>() {
            Ok(stock) => return is_stock_transparent(&stock),
            Err(other) => other.try_cast::<ShaderMaterial>().ok().and_then(|custom| custom.get_shader()),
        };
        shader.is_some_and(|shader| match self.by_shader.get(&shader.instance_id()) {
            Some((watch, is_transparent)) if !watch.has_changed() => *is_transparent,
            _ => {
                let is_transparent = Traits::of(&code_of(&shader))
                    .is_ok_and(|it| it.is_transparent && (!it.is_screen_effect || may_write_depth(it)));
                self.sweep();
                self.by_shader.insert(shader.instance_id(), (Watch::new(shader.upcast()), is_transparent));
                is_transparent
            }
        })
    }

    /// Lets go of shaders that the game has, whenever the number has doubled.
    fn sweep(&mut self) {
        if self.by_shader.len() > 2 * self.swept {
            self.by_shader.retain(|_, (watch, _)| watch.is_held_elsewhere());
            self.swept = self.by_shader.len();
        }
    }
}

/// A screen effect gets no twin, but the blur must then put back the depth that it covered.
fn may_write_depth(traits: Traits) -> bool {
    traits.tests_depth && renderer() == Renderer::Mobile
}

fn is_stock_transparent(material: &BaseMaterial3D) -> bool {
    let transparency = material.get_transparency();
    let is_cut = transparency == Transparency::ALPHA_SCISSOR || transparency == Transparency::ALPHA_HASH;
    (transparency != Transparency::DISABLED
        && !(is_cut && material.get_alpha_antialiasing() == AlphaAntiAliasing::OFF))
        || material.get_blend_mode() != BlendMode::MIX
        || material.get_depth_draw_mode() == DepthDrawMode::DISABLED
        || material.get_depth_test() != DepthTest::DEFAULT
        || material.get_flag(Flags::DISABLE_DEPTH_TEST)
        || material.get_feature(Feature::REFRACTION)
        || material.is_proximity_fade_enabled()
        || material.get_distance_fade() == DistanceFadeMode::PIXEL_ALPHA
}
