//! Which properties the inspector shows.

use diorama_core::blur::FocusMode;
use diorama_core::blur::field::BlurModel;
use diorama_core::blur::method::BlurMethod;
use diorama_core::blur::plane::PlaneAlignment;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use crate::properties::hide;

/// The properties that decide which others apply.
#[derive(Clone, Copy, PartialEq)]
pub struct Choices {
    pub focus_mode: FocusMode,
    pub method: BlurMethod,
    /// None while an assigned look replaces the node's own.
    pub own_look: Option<(BlurModel, PlaneAlignment)>,
}

impl Choices {
    pub fn of_look(model: BlurModel, alignment: PlaneAlignment) -> Self {
        Self { focus_mode: FocusMode::Auto, method: BlurMethod::Auto, own_look: Some((model, alignment)) }
    }

    pub fn validate(&self, property: &mut PropertyInfo) {
        let name = property.property_name.to_string();
        // Loading a stored focal point would select its mode.
        if name == "focal_point" && self.focus_mode != FocusMode::Point {
            hide(property, PropertyUsageFlags::STORAGE);
        }
        if !self.applies(&name) {
            hide(property, PropertyUsageFlags::EDITOR);
        }
    }

    /// Whether the property called `name` has any effect, as the others are set.
    pub fn applies(&self, name: &str) -> bool {
        let mode_is = |mode| self.focus_mode == mode;
        let model_is = |models: &[BlurModel]| self.own_look.is_some_and(|(model, _)| models.contains(&model));
        let takes_depth = model_is(&[BlurModel::Band, BlurModel::Lens]);
        let with_focus = match name {
            "layers_count" | "layers_first_distance" => return !self.method.follows_focus(),
            "focus_screen_position" | "focus_min_distance" | "focus_max_distance" => mode_is(FocusMode::Auto),
            "focus_distance" => mode_is(FocusMode::Distance),
            "focal_point" => mode_is(FocusMode::Point),
            "focus_mode"
            | "focus_targets"
            | "focus_offset"
            | "focus_keep_targets_sharp"
            | "focus_smoothing" => true,
            "look" | "look_blend_time" | "blur_quality" | "blur_transparents" | "debug_view" => true,
            "plane_alignment" | "plane_tilt" | "plane_swing" | "blur_reference_distance" => takes_depth,
            "vertical_bias" => {
                takes_depth
                    && matches!(self.own_look, Some((_, PlaneAlignment::View | PlaneAlignment::FocalPoint)))
            }
            "near_range" | "near_transition" | "far_range" | "far_transition" => model_is(&[BlurModel::Band]),
            "lens_f_stop" | "lens_miniature_scale" => model_is(&[BlurModel::Lens]),
            "screen_center" | "screen_range" | "screen_transition" | "screen_angle" => {
                model_is(&[BlurModel::Screen])
            }
            "blur_model" | "blur_size" | "near_amount" | "far_amount" => self.own_look.is_some(),
            _ if name.starts_with("bokeh_") => self.own_look.is_some(),
            _ => return true,
        };
        with_focus && self.method.follows_focus()
    }
}
