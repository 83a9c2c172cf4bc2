//! What is wrong with a set-up, and how to mend it.

use diorama_core::blur::method::BlurMethod;
use diorama_core::blur::plane::PlaneAlignment;
use godot::classes::{Camera3D, CameraAttributesPhysical, CameraAttributesPractical};

use super::settings::Settings;
use crate::runtime::server::{Renderer, renderer};

pub const SECOND_BLUR: &str =
    "This camera has a blur already, so this one does nothing. Remove one of them, or switch it off.";
const BUILT_IN_BLUR: &str = "Godot's own depth of field is on as well, so the picture is blurred twice. \
    Use a CameraAttributesPractical with its near and far blur off, on the camera or the WorldEnvironment.";
const NO_COMPOSITOR: &str = "The Compatibility renderer has no compositor, so the best method that it has is used. Set blur_method to Auto.";
const NO_CANVAS: &str = "The Canvas method is for the Compatibility renderer, so the best that this one has is used. Set blur_method to Auto.";
const NO_RANGE: &str = "focus_min_distance is above focus_max_distance, so autofocus finds nothing. Lower it, or set the other to 0.";
const FEW_TARGETS: &str =
    "The Targets plane needs two or more focus targets to tilt. Add them, or choose another alignment.";

/// Those that a running game says too.
pub fn in_game(camera: &Camera3D, settings: &Settings) -> impl Iterator<Item = &'static str> + use<> {
    let is_compatibility = renderer() == Renderer::Compatibility;
    let warnings = [
        (!is_compatibility && has_built_in_blur(camera), BUILT_IN_BLUR),
        (is_compatibility && settings.method == BlurMethod::Compositor, NO_COMPOSITOR),
        (!is_compatibility && settings.method == BlurMethod::Canvas, NO_CANVAS),
        (settings.focus.is_automatic() && settings.focus.range.is_empty(), NO_RANGE),
    ];
    warnings.into_iter().filter_map(|(applies, warning)| applies.then_some(warning))
}

/// A game's targets come and go.
pub fn in_editor(camera: &Camera3D, settings: &Settings) -> Vec<&'static str> {
    let lacks_targets =
        settings.look.plane.alignment == PlaneAlignment::Targets && settings.focus.targets.len() < 2;
    in_game(camera, settings).chain(lacks_targets.then_some(FEW_TARGETS)).collect()
}

fn has_built_in_blur(camera: &Camera3D) -> bool {
    let attributes = camera.get_attributes().or_else(|| camera.get_world_3d()?.get_camera_attributes());
    attributes.is_some_and(|attributes| match attributes.try_cast::<CameraAttributesPractical>() {
        Ok(practical) => practical.is_dof_blur_far_enabled() || practical.is_dof_blur_near_enabled(),
        Err(other) => other.try_cast::<CameraAttributesPhysical>().is_ok(),
    })
}
