//! What Compatibility will do to a material's output, for `shaders/common/untonemap.gdshaderinc`.

use godot::classes::Environment;
use godot::classes::environment::ToneMapper;
use godot::prelude::*;

use super::fullscreen::Fullscreen;
use crate::blur::stage::Stage;

#[derive(Clone, Copy, PartialEq)]
pub struct Tonemap {
    mapper: ToneMapper,
    exposure: f32,
    white: f32,
    contrast: f32,
}

pub fn environment(stage: &Stage) -> Option<Gd<Environment>> {
    stage
        .camera
        .get_environment()
        .or_else(|| stage.world.get_environment())
        .or_else(|| stage.world.get_fallback_environment())
}

impl Tonemap {
    pub const NONE: Self = Self { mapper: ToneMapper::LINEAR, exposure: 1.0, white: 1.0, contrast: 1.0 };

    /// The exposure always applies to materials; the curve only if no later pass is there to apply it.
    pub fn of_materials(stage: &Stage) -> Self {
        let Some(environment) = environment(stage) else { return Self::NONE };
        let has_later_pass = environment.is_glow_enabled()
            || environment.is_ssao_enabled()
            || environment.is_adjustment_enabled()
            || (stage.viewport.get_scaling_3d_scale() - 1.0).abs() > 1e-4;
        let mapper = if has_later_pass { ToneMapper::LINEAR } else { environment.get_tonemapper() };
        let white = if mapper == ToneMapper::AGX {
            environment.get_tonemap_agx_white()
        } else {
            environment.get_tonemap_white()
        };
        Self {
            mapper,
            exposure: environment.get_tonemap_exposure(),
            white,
            contrast: environment.get_tonemap_agx_contrast(),
        }
    }

    pub fn apply_to(&self, environment: &mut Environment) {
        environment.set_tonemapper(self.mapper);
        environment.set_tonemap_exposure(self.exposure);
        environment.set_tonemap_white(self.white);
        environment.set_tonemap_agx_white(self.white);
        environment.set_tonemap_agx_contrast(self.contrast);
    }

    pub fn send(&self, to: &Fullscreen) {
        to.set("tonemapper", self.mapper.ord());
        to.set("tonemap_exposure", self.exposure);
        to.set("tonemap_white", self.white);
        to.set("tonemap_contrast", self.contrast);
    }
}
