//! The zone node.

use diorama_core::foliage::FadeStyle;
use diorama_core::foliage::formula::Zone;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use crate::properties::{Chosen, Number};
use crate::runtime::convert::vec3;
use crate::runtime::{frame, scene_index};

/// A sphere that dithers, shrinks or flattens the [FadingFoliage] instances in it.
///
/// It needs no wiring and may move: grass under a cart, a clearing round a building. A hidden zone does nothing.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct FoliageFadeZone {
    /// An instance whose origin is within this many metres gets the full [member strength]. The node's scale is ignored.
    #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
    #[var(set = set_radius)]
    #[init(val = Number::non_negative("radius", 1.5))]
    radius: Number,
    /// Metres past [member radius] over which the effect eases to none.
    #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
    #[var(set = set_falloff)]
    #[init(val = Number::non_negative("falloff", 1.0))]
    falloff: Number,
    /// How much of the [member style] an instance inside gets.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Number::share("strength", 1.0))]
    strength: Number,
    /// What happens to the instances inside.
    #[export]
    #[init(val = Chosen::new("style", FadeStyle::Flatten))]
    style: Chosen<FadeStyle>,
    /// The zone acts on foliage whose [member FadingFoliage.zone_mask] has any of these.
    #[export(flags = (Layer_1, Layer_2, Layer_3, Layer_4, Layer_5, Layer_6, Layer_7, Layer_8))]
    #[init(val = 1)]
    zone_layers: i64,
    base: Base<Node3D>,
}

#[godot_api]
impl FoliageFadeZone {
    /// Leaves out more and more pixels.
    #[constant]
    const STYLE_DITHER: i32 = FadeStyle::Dither as i32;
    /// Shrinks toward the base.
    #[constant]
    const STYLE_SHRINK: i32 = FadeStyle::Shrink as i32;
    /// Presses down to the base.
    #[constant]
    const STYLE_FLATTEN: i32 = FadeStyle::Flatten as i32;

    /// Sets [member radius].
    #[func]
    fn set_radius(&mut self, metres: f64) {
        self.radius.write(metres);
        self.base_mut().update_gizmos();
    }

    /// Sets [member falloff].
    #[func]
    fn set_falloff(&mut self, metres: f64) {
        self.falloff.write(metres);
        self.base_mut().update_gizmos();
    }

    pub fn zone(&self) -> Zone {
        Zone {
            center: vec3(self.to_gd().get_global_transform_interpolated().origin),
            radius: self.radius.get(),
            falloff: self.falloff.get(),
            strength: self.strength.get(),
            style: self.style.value,
        }
    }
}

#[godot_api]
impl INode3D for FoliageFadeZone {
    fn on_notification(&mut self, what: Node3DNotification) {
        frame::follow(what, || self.to_gd().upcast());
    }
}

pub struct PlacedZone {
    pub zone: Zone,
    pub layers: i64,
    pub world: Option<InstanceId>,
}

pub fn world_of(node: &Node3D) -> Option<InstanceId> {
    node.get_world_3d().map(|world| world.instance_id())
}

pub fn all_active() -> Vec<PlacedZone> {
    let visible =
        scene_index::nodes::<FoliageFadeZone>().into_iter().filter(|node| node.is_visible_in_tree());
    let placed = visible.map(|node| {
        let this = node.bind();
        PlacedZone { zone: this.zone(), layers: this.zone_layers, world: world_of(node.upcast_ref()) }
    });
    placed.filter(|placed| placed.zone.center.is_finite()).collect()
}
