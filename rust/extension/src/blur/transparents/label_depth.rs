//! Gives Label3Ds and 3D sprites a last pass that writes their depth, so that they blur by their own
//! distance. The pass hangs on materials that those nodes keep in the server and never save.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;

use godot::classes::base_material_3d::BillboardMode;
use godot::classes::{GeometryInstance3D, Label3D, SpriteBase3D, label_3d, sprite_base_3d};
use godot::prelude::*;

use crate::blur::raster::{fullscreen, mark};
use crate::runtime::server::{OwnedRid, Sent, lock, on_render_thread, server};
use crate::runtime::{scene_index, services};

#[derive(Clone, Copy, PartialEq)]
struct Placement {
    billboard: BillboardMode,
    fixed_size: bool,
    shader: Rid,
}

struct DepthPass {
    material: OwnedRid,
    sent: Sent<(Placement, Rid)>,
}

/// A label's mesh, and how it is placed. With no placement, its passes are to be taken off.
type Label = (Rid, Option<Placement>);

/// The meshes that have passes, by their nodes.
#[derive(Default)]
struct Hooked(HashMap<InstanceId, Rid>);

/// By the material that each follows. On the render thread, where asking the server costs no wait.
static PASSES: Mutex<BTreeMap<Rid, DepthPass>> = Mutex::new(BTreeMap::new());

pub fn update(wanted: bool) {
    let mut old = services::with(|Hooked(hooked)| std::mem::take(hooked));
    let had_any = !old.is_empty();
    let mut labels: Vec<Label> = vec![];
    for node in if wanted { all_labels() } else { vec![] } {
        let (id, mesh) = (node.instance_id(), node.get_base());
        if let Some(placement) =
            Some(node).filter(|node| mesh.is_valid() && node.is_visible_in_tree()).and_then(placement)
        {
            old.remove(&id);
            services::with(|Hooked(hooked)| hooked.insert(id, mesh));
            labels.push((mesh, Some(placement)));
        }
    }
    labels.extend(old.into_iter().filter(|(id, _)| id.lookup_validity()).map(|(_, mesh)| (mesh, None)));
    if had_any || !labels.is_empty() {
        on_render_thread(move || hook(&labels));
    }
}

fn all_labels() -> Vec<Gd<GeometryInstance3D>> {
    let sprites = scene_index::nodes::<SpriteBase3D>().into_iter().map(Gd::upcast);
    scene_index::nodes::<Label3D>().into_iter().map(Gd::upcast).chain(sprites).collect()
}

/// A label makes new materials whenever its text changes, so only those on its mesh now are alive.
fn hook(labels: &[Label]) {
    let (mut server, mut passes) = (server(), lock(&PASSES));
    let mut old = std::mem::take(&mut *passes);
    for (mesh, placement) in labels {
        for surface in 0..server.mesh_get_surface_count(*mesh) {
            let source = server.mesh_surface_get_material(*mesh, surface);
            match placement {
                _ if !source.is_valid() => {}
                Some(placement) => {
                    let pass = passes
                        .entry(source)
                        .or_insert_with(|| old.remove(&source).unwrap_or_else(|| DepthPass::after(source)));
                    pass.follow(source, *placement);
                }
                None => server.material_set_next_pass(source, Rid::Invalid),
            }
        }
    }
}

/// None if the node writes depth by itself.
fn placement(node: Gd<GeometryInstance3D>) -> Option<Placement> {
    let (billboard, fixed_size, on_top, is_cut) = match node.try_cast::<Label3D>() {
        Ok(label) => (
            label.get_billboard_mode(),
            label.get_draw_flag(label_3d::DrawFlags::FIXED_SIZE),
            label.get_draw_flag(label_3d::DrawFlags::DISABLE_DEPTH_TEST),
            label.get_alpha_cut_mode() != label_3d::AlphaCutMode::DISABLED,
        ),
        Err(other) => {
            let sprite = other.try_cast::<SpriteBase3D>().ok()?;
            (
                sprite.get_billboard_mode(),
                sprite.get_draw_flag(sprite_base_3d::DrawFlags::FIXED_SIZE),
                sprite.get_draw_flag(sprite_base_3d::DrawFlags::DISABLE_DEPTH_TEST),
                sprite.get_alpha_cut_mode() != sprite_base_3d::AlphaCutMode::DISABLED,
            )
        }
    };
    // With its depth test off a pass writes no depth, so what is drawn on top gets depth where it is really seen.
    (!is_cut || on_top).then(|| Placement {
        billboard,
        fixed_size,
        shader: fullscreen::shader(("transparents/label_depth.gdshader", &[])),
    })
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
        let texture = server.material_get_param(source, "texture_albedo").try_to().unwrap_or(Rid::Invalid);
        if self.sent.update((placement, texture)).is_some() {
            server.material_set_shader(*self.material, placement.shader);
            server.material_set_param(*self.material, "shape", &texture.to_variant());
            server.material_set_param(*self.material, "billboard", &placement.billboard.ord().to_variant());
            server.material_set_param(*self.material, "fixed_size", &placement.fixed_size.to_variant());
        }
    }
}
