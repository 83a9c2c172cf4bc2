//! What is wrong with a set-up, and how to mend it.

use diorama_core::blur::method::BlurMethod;
use diorama_core::blur::plane::PlaneAlignment;
use godot::classes::{Camera3D, CameraAttributesPhysical, CameraAttributesPractical};

use super::settings::Settings;
use crate::runtime::server::{Renderer, renderer};

pub const FALLBACK: &str =
    "The Compatibility renderer has no compositor, so the Quad method is used. Set blur_method to Auto.";

pub fn falls_back(method: BlurMethod) -> bool {
    method == BlurMethod::Compositor && renderer() == Renderer::Compatibility
}

pub fn all(camera: &Camera3D, settings: &Settings) -> Vec<&'static str> {
    if !settings.enabled || !camera.is_inside_tree() {
        return vec![];
    }
    let attributes = camera.get_attributes().or_else(|| camera.get_world_3d()?.get_camera_attributes());
    let built_in_blur =
        attributes.is_some_and(|attributes| match attributes.try_cast::<CameraAttributesPractical>() {
            Ok(practical) => practical.is_dof_blur_far_enabled() || practical.is_dof_blur_near_enabled(),
            Err(other) => other.try_cast::<CameraAttributesPhysical>().is_ok(),
        });
    let lacks_targets =
        settings.look.plane.alignment == PlaneAlignment::Targets && settings.focus.targets.len() < 2;
    let warnings = [
        (
            built_in_blur,
            "Godot's own depth of field is on as well, so the picture is blurred twice. \
                Use a CameraAttributesPractical with its near and far blur off, on the camera or the WorldEnvironment.",
        ),
        (falls_back(settings.method), FALLBACK),
        (
            lacks_targets,
            "The Targets plane needs two or more focus targets to tilt. Add them, or choose another alignment.",
        ),
    ];
    warnings.into_iter().filter_map(|(applies, warning)| applies.then_some(warning)).collect()
}
