//! Which instances fade, and by how much.

pub mod bounds;
pub mod formula;
pub mod index;
pub mod tables;
pub mod timed;

use crate::choice::choice;

choice!(
    /// A new style also needs its case in `shaders/foliage/foliage_fade.gdshaderinc`.
    FadeStyle { Dither = "Dither", Shrink = "Shrink", Flatten = "Flatten" }
);
choice!(BoundsMode { Auto = "Auto", Custom = "Custom" });

/// The lengths of the arrays in `shaders/foliage/foliage_fade.gdshaderinc`.
pub const MAX_REVEAL_TARGETS: usize = 8;
pub const MAX_ZONES: usize = 32;

#[test]
fn the_shader_has_room_for_every_target_and_zone() {
    let shader = crate::rewrite::FADE_LIBRARY;
    assert!(shader.contains(&format!("diorama_targets[{MAX_REVEAL_TARGETS}];")));
    assert!(shader.contains(&format!("diorama_zones[{}];", MAX_ZONES * 2)));
}
