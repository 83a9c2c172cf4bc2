//! How the blur looks, as a resource.

use super::members::of_looks::*;
use crate::runtime::server::in_editor;

class_with_look! {
    /// How a blur looks: its plane, its model and its bokeh.
    ///
    /// Assign it to [member TiltShiftCamera.look] or [member TiltShiftEffect.look]. Focus, quality and method stay on
    /// the node. There are six ready in [code]res://addons/diorama/looks/[/code].
    TiltShiftLook: Resource {} {} {}
}
api_with_look!(TiltShiftLook {});

#[godot_api]
impl IResource for TiltShiftLook {
    fn on_set(&mut self, property: StringName, _value: Variant) -> bool {
        if in_editor() && (property == "blur_model" || property == "plane_alignment") {
            self.base_mut().call_deferred("notify_property_list_changed", &[]);
        }
        false
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        Choices::of_look(self.blur_model.value, self.plane_alignment.value).validate(property);
    }
}
