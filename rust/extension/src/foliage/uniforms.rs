//! The uniforms of `shaders/foliage/foliage_fade.gdshaderinc`.

use diorama_core::foliage::bounds::Bounds;
use glam::{IVec4, Vec4};
use godot::prelude::*;

use crate::runtime::convert::{vector4, vector4_array};
use crate::runtime::server::server;

/// Whose running fades and hidden flags a material reads.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// From `make_material`: the CPU knows nothing of its instances.
    Raw,
    Child,
    Own,
    /// Forward+ joins like meshes into one draw, where their instance numbers mean nothing.
    ChildMesh,
}

/// The same for all of a node's materials. The default fades nothing.
#[derive(Clone, Default, PartialEq)]
pub struct Uniforms {
    pub custom_bounds: Option<Bounds>,
    pub shape: Vec4,
    pub options: IVec4,
    pub counts: IVec4,
    pub camera: [Vec4; 2],
    pub targets: Vec<Vec4>,
    pub zones: Vec<Vec4>,
    pub table: Option<Rid>,
}

const NAMES: [&str; 10] =
    ["axis", "radii", "role", "shape", "options", "counts", "camera", "targets", "zones", "table"];

pub struct UniformNames([StringName; NAMES.len()]);

impl UniformNames {
    pub fn new(prefix: &str) -> Self {
        Self(NAMES.map(|name| StringName::from(&format!("{prefix}{name}"))))
    }

    pub fn contains(&self, name: &StringName) -> bool {
        self.0.contains(name)
    }

    /// Sends what differs from `old`, or everything if there is none.
    pub fn send(&self, material: Rid, role: Role, measured: Bounds, new: &Uniforms, old: Option<&Uniforms>) {
        let [axis, radii, role_name, shape, options, counts, camera, targets, zones, table] = &self.0;
        let mut server = server();
        macro_rules! send {
            ($field:ident, $name:ident, $value:expr) => {
                if old.is_none_or(|old| old.$field != new.$field) {
                    server.material_set_param(material, $name, &$value.to_variant());
                }
            };
        }
        let bounds = new.custom_bounds.unwrap_or(measured);
        send!(custom_bounds, axis, vector4(bounds.base.extend(bounds.height)));
        send!(custom_bounds, radii, Vector2::new(bounds.bottom_radius, bounds.top_radius));
        send!(custom_bounds, role_name, role as i32);
        send!(shape, shape, vector4(new.shape));
        send!(options, options, Vector4i::from_array(new.options.into()));
        send!(counts, counts, Vector4i::from_array(new.counts.into()));
        send!(camera, camera, vector4_array(&new.camera));
        send!(targets, targets, vector4_array(&new.targets));
        send!(zones, zones, vector4_array(&new.zones));
        send!(table, table, new.table.map_or(Variant::nil(), |texture| texture.to_variant()));
    }
}
