//! Dragging the handles of a selected TiltShiftEffect. The editor does that only for a Node3D.

use godot::classes::{Camera3D, InputEvent, InputEventMouse, InputEventMouseButton};
use godot::global::MouseButton;
use godot::prelude::*;

use super::camera_gizmo::{self, PROPERTIES};
use super::handles::{self, Ray};
use crate::blur::host;
use crate::runtime::convert::vector3;

/// Pixels from a handle within which a click takes it.
const GRAB_RADIUS: f32 = 12.0;

/// The effect, its property, and the value that this had.
#[derive(Default)]
pub struct EffectDrag(Option<(Gd<Node>, &'static str, Variant)>);

impl EffectDrag {
    /// True if the event was used. `eye` is the editor's own camera.
    pub fn take(&mut self, eye: &Camera3D, event: Gd<InputEvent>) -> bool {
        let Ok(event) = event.try_cast::<InputEventMouse>() else { return false };
        let cursor = event.get_position();
        let click =
            event.try_cast::<InputEventMouseButton>().ok().map(|it| (it.get_button_index(), it.is_pressed()));
        match (self.0.take().filter(|(effect, ..)| effect.is_instance_valid()), click) {
            (None, Some((MouseButton::LEFT, true))) => {
                self.0 = grab(eye, cursor);
                return self.0.is_some();
            }
            (None, _) => return false,
            (
                Some((effect, property, before)),
                Some((button @ (MouseButton::LEFT | MouseButton::RIGHT), _)),
            ) => {
                handles::commit(effect, property, &before, button == MouseButton::RIGHT);
            }
            (Some((mut effect, property, before)), _) => {
                let value = host::camera(&effect)
                    .and_then(|camera| camera_gizmo::drag(camera, property, &Ray::under(eye, cursor)));
                value.inspect(|value| effect.set(property, value));
                self.0 = Some((effect, property, before));
            }
        }
        true
    }
}

fn grab(eye: &Camera3D, cursor: Vector2) -> Option<(Gd<Node>, &'static str, Variant)> {
    let effect = handles::selected().front()?;
    let camera = host::camera(&effect)
        .filter(|camera| camera_gizmo::edited(&camera.clone().upcast()).as_ref() == Some(&effect))?;
    let handle = camera_gizmo::draw(camera)?.handles.into_iter().find(|handle| {
        let at = vector3(handle.position);
        !eye.is_position_behind(at) && eye.unproject_position(at).distance_to(cursor) < GRAB_RADIUS
    })?;
    let property = PROPERTIES[handle.id as usize];
    let before = effect.get(property);
    Some((effect, property, before))
}
