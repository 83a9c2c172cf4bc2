//! A hidden view that draws the scene as the user's viewport would have.

use godot::classes::rendering_server::{ViewportAnisotropicFiltering, ViewportDebugDraw, ViewportMsaa};
use godot::classes::viewport::PositionalShadowAtlasQuadrantSubdiv as Subdivision;
use godot::classes::{Viewport, World3D};
use godot::prelude::*;

use super::hidden_view::HiddenView;
use crate::blur::stage::Stage;
use crate::runtime::server::{Sent, server};

/// All that the renderer heeds of a viewport.
#[derive(PartialEq)]
struct Settings {
    /// Held, since a viewport complains if its world is freed first.
    world: Gd<World3D>,
    is_transparent: bool,
    msaa: i32,
    scale: f32,
    debug_draw: i32,
    culls_occluded: bool,
    mipmap_bias: f32,
    lod_threshold: f32,
    anisotropy: i32,
    shadow_atlas: (i32, bool, [Subdivision; 4]),
}

#[derive(Default)]
pub struct SceneView {
    pub view: HiddenView,
    settings: Sent<Settings>,
    scenario: Sent<Rid>,
    camera: Sent<Rid>,
}

impl SceneView {
    pub fn follow(&mut self, stage: &Stage, camera: Rid, is_transparent: bool) {
        let (mut server, to) = (server(), self.view.viewport);
        self.view.resize(stage.size());
        // Before the last world is let go of.
        if self.scenario.update(stage.world.get_scenario()).is_some() {
            server.viewport_set_scenario(to, stage.world.get_scenario());
        }
        if self.camera.update(camera).is_some() {
            server.viewport_attach_camera(to, camera);
        }
        if let Some(settings) =
            self.settings.update(Settings::of(&stage.viewport, stage.world.clone(), is_transparent))
        {
            server.viewport_set_transparent_background(to, settings.is_transparent);
            server.viewport_set_msaa_3d(to, ViewportMsaa::from_ord(settings.msaa));
            server.viewport_set_scaling_3d_scale(to, settings.scale);
            server.viewport_set_debug_draw(to, ViewportDebugDraw::from_ord(settings.debug_draw));
            server.viewport_set_use_occlusion_culling(to, settings.culls_occluded);
            server.viewport_set_texture_mipmap_bias(to, settings.mipmap_bias);
            server.viewport_set_anisotropic_filtering_level(
                to,
                ViewportAnisotropicFiltering::from_ord(settings.anisotropy),
            );
            self.view.node.set_mesh_lod_threshold(settings.lod_threshold);
            let (size, has_16_bits, quadrants) = settings.shadow_atlas;
            server.viewport_set_positional_shadow_atlas_size_ex(to, size).use_16_bits(has_16_bits).done();
            for (quadrant, subdivision) in (0..).zip(quadrants) {
                // None, then the powers of four.
                server.viewport_set_positional_shadow_atlas_quadrant_subdivision(
                    to,
                    quadrant,
                    (1 << (2 * subdivision.ord())) / 4,
                );
            }
        }
    }
}

impl Settings {
    fn of(viewport: &Viewport, world: Gd<World3D>, is_transparent: bool) -> Self {
        let quadrants =
            [0, 1, 2, 3].map(|quadrant| viewport.get_positional_shadow_atlas_quadrant_subdiv(quadrant));
        Self {
            world,
            is_transparent,
            msaa: viewport.get_msaa_3d().ord(),
            scale: viewport.get_scaling_3d_scale(),
            debug_draw: viewport.get_debug_draw().ord(),
            culls_occluded: viewport.is_using_occlusion_culling(),
            mipmap_bias: viewport.get_texture_mipmap_bias(),
            lod_threshold: viewport.get_mesh_lod_threshold(),
            anisotropy: viewport.get_anisotropic_filtering_level().ord(),
            shadow_atlas: (
                viewport.get_positional_shadow_atlas_size(),
                viewport.get_positional_shadow_atlas_16_bits(),
                quadrants,
            ),
        }
    }
}
