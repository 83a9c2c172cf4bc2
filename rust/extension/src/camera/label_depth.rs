//! Gives Label3Ds and 3D sprites a last pass that writes their depth, so that they blur by their own
//! distance. The pass hangs on materials that those nodes keep in the server and never save.

use std::cell::RefCell;
use std::collections::HashMap;

use godot::classes::base_material_3d::BillboardMode;
use godot::classes::{GeometryInstance3D, Label3D, SpriteBase3D, label_3d, sprite_base_3d};
use godot::prelude::*;

use super::{fullscreen, mark};
use crate::census::{self, Kind};
use crate::server::{OwnedRid, Sent, server};

#[derive(Clone, Copy, PartialEq)]
struct Placement {
    billboard: BillboardMode,
    fixed_size: bool,
    on_top: bool,
}

struct DepthPass {
    material: OwnedRid,
    sent: Sent<(Placement, Variant)>,
}

thread_local! {
    /// By the material that each follows. Freeing a pass unhooks it.
    static PASSES: RefCell<HashMap<Rid, DepthPass>> = RefCell::default();
}

pub fn update(wanted: bool) {
    let mut old = PASSES.take();
    let labels = if wanted { census::nodes::<GeometryInstance3D>(Kind::Label) } else { vec![] };
    let mut passes = HashMap::with_capacity(old.len());
    for label in labels.into_iter().filter(|label| label.is_visible_in_tree()) {
        let mesh = label.get_base();
        let Some(placement) = placement(label).filter(|_| mesh.is_valid()) else { continue };
        let server = server();
        // A label makes new materials whenever its text changes.
        for surface in 0..server.mesh_get_surface_count(mesh) {
            let source = server.mesh_surface_get_material(mesh, surface);
            if source.is_valid() {
                let mut pass = old.remove(&source).unwrap_or_else(|| DepthPass::after(source));
                pass.follow(source, placement);
                passes.insert(source, pass);
            }
        }
    }
    PASSES.set(passes);
}

/// None if the node writes depth by itself.
fn placement(node: Gd<GeometryInstance3D>) -> Option<Placement> {
    let (placement, is_cut) = match node.try_cast::<Label3D>() {
        Ok(label) => (
            Placement {
                billboard: label.get_billboard_mode(),
                fixed_size: label.get_draw_flag(label_3d::DrawFlags::FIXED_SIZE),
                on_top: label.get_draw_flag(label_3d::DrawFlags::DISABLE_DEPTH_TEST),
            },
            label.get_alpha_cut_mode() != label_3d::AlphaCutMode::DISABLED,
        ),
        Err(other) => {
            let sprite = other.try_cast::<SpriteBase3D>().ok()?;
            let placement = Placement {
                billboard: sprite.get_billboard_mode(),
                fixed_size: sprite.get_draw_flag(sprite_base_3d::DrawFlags::FIXED_SIZE),
                on_top: sprite.get_draw_flag(sprite_base_3d::DrawFlags::DISABLE_DEPTH_TEST),
            };
            (placement, sprite.get_alpha_cut_mode() != sprite_base_3d::AlphaCutMode::DISABLED)
        }
    };
    (!is_cut || placement.on_top).then_some(placement)
}

impl DepthPass {
    fn after(source: Rid) -> Self {
        let mut server = server();
        let material = OwnedRid(server.material_create());
        // After every other transparent thing, which the depth would otherwise cut holes in.
        server.material_set_render_priority(*material, 127);
        server.material_set_param(*material, "camera_mark", &mark::BLURS_LABELS.to_variant());
        let is_field = !server.material_get_param(source, "msdf_pixel_range").is_nil();
        server.material_set_param(*material, "distance_field", &is_field.to_variant());
        server.material_set_next_pass(source, *material);
        Self { material, sent: Sent::default() }
    }

    fn follow(&mut self, source: Rid, placement: Placement) {
        let mut server = server();
        if let Some((_, texture)) =
            self.sent.update((placement, server.material_get_param(source, "texture_albedo")))
        {
            let flags = if placement.on_top { &["ON_TOP"][..] } else { &[] };
            server.material_set_shader(
                *self.material,
                fullscreen::shader(("spatial/label_depth.gdshader", flags)),
            );
            server.material_set_param(*self.material, "shape", texture);
            server.material_set_param(*self.material, "billboard", &placement.billboard.ord().to_variant());
            server.material_set_param(*self.material, "fixed_size", &placement.fixed_size.to_variant());
        }
    }
}
