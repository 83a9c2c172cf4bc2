//! Which properties the inspector shows.

use diorama_core::blur::FocusMode;
use diorama_core::blur::field::BlurModel;
use diorama_core::blur::method::BlurMethod;
use diorama_core::blur::plane::PlaneAlignment;

/// The properties that decide which others apply.
#[derive(Clone, Copy, PartialEq)]
pub struct Choices {
    pub focus_mode: FocusMode,
    pub alignment: PlaneAlignment,
    pub model: BlurModel,
    pub method: BlurMethod,
}

impl Choices {
    /// Whether the property called `name` has any effect, as the others are set.
    pub fn applies(&self, name: &str) -> bool {
        let (model, alignment) = (self.model, self.alignment);
        let layered = !self.method.follows_focus();
        let group = name.split_once('_').map_or("", |(group, _)| group);
        match (group, name) {
            ("layers", _) => layered,
            (_, "blur_method") => true,
            (
                "focus" | "focal" | "plane" | "vertical" | "blur" | "near" | "far" | "lens" | "screen"
                | "bokeh" | "debug",
                _,
            ) if layered => false,
            (_, "focus_screen_position") => self.focus_mode == FocusMode::Auto,
            (_, "focus_distance") => self.focus_mode == FocusMode::Distance,
            (_, "focal_point") => self.focus_mode == FocusMode::Point,
            (_, "vertical_bias") => {
                model != BlurModel::Screen
                    && matches!(alignment, PlaneAlignment::View | PlaneAlignment::FocalPoint)
            }
            (_, "near_range" | "near_transition" | "far_range" | "far_transition") => {
                model == BlurModel::Band
            }
            ("plane", _) => model != BlurModel::Screen,
            ("lens", _) => model == BlurModel::Lens,
            ("screen", _) => model == BlurModel::Screen,
            _ => true,
        }
    }
}
