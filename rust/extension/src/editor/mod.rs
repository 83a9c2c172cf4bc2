//! Gizmos. Only the editor's library has them.

mod camera_gizmo;
mod effect_drag;
mod foliage_gizmo;
mod handles;
mod zone_gizmo;

use godot::classes::editor_plugin::AfterGuiInput;
use godot::classes::{
    Camera3D, EditorInterface, EditorNode3DGizmoPlugin, EditorPlugin, IEditorPlugin, InputEvent,
};
use godot::prelude::*;

use self::effect_drag::EffectDrag;
use crate::blur::host;
use crate::runtime::connection::Connection;
use crate::runtime::scene_index;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct DioramaEditorPlugin {
    gizmos: Vec<Gd<EditorNode3DGizmoPlugin>>,
    effect_drag: EffectDrag,
    selection: Option<Connection>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for DioramaEditorPlugin {
    fn enter_tree(&mut self) {
        self.gizmos = vec![
            handles::with_materials(
                camera_gizmo::DioramaCameraGizmo::new_gd().upcast(),
                Color::from_rgb(1.0, 0.75, 0.2),
            ),
            handles::with_materials(
                foliage_gizmo::DioramaFoliageGizmo::new_gd().upcast(),
                Color::from_rgb(0.45, 1.0, 0.5),
            ),
            handles::with_materials(
                zone_gizmo::DioramaZoneGizmo::new_gd().upcast(),
                Color::from_rgb(0.4, 0.85, 1.0),
            ),
        ];
        for gizmo in self.gizmos.clone() {
            self.base_mut().add_node_3d_gizmo_plugin(&gizmo);
        }
        self.selection = EditorInterface::singleton().get_selection().map(|selection| {
            Connection::new(
                &selection,
                "selection_changed",
                Callable::from_fn("diorama_selected", |_| follow_selection()),
            )
        });
    }

    fn handles(&self, object: Gd<Object>) -> bool {
        object.is_class("TiltShiftEffect")
    }

    fn forward_3d_gui_input(&mut self, eye: Option<Gd<Camera3D>>, event: Option<Gd<InputEvent>>) -> i32 {
        let mut drag = std::mem::take(&mut self.effect_drag);
        let reentrant = self.base_mut();
        let is_used = eye.zip(event).is_some_and(|(eye, event)| drag.take(&eye, event));
        drop(reentrant);
        self.effect_drag = drag;
        if is_used { AfterGuiInput::STOP } else { AfterGuiInput::PASS }.ord()
    }

    fn exit_tree(&mut self) {
        self.selection = None;
        for gizmo in std::mem::take(&mut self.gizmos) {
            self.base_mut().remove_node_3d_gizmo_plugin(&gizmo);
        }
    }
}

/// An effect's gizmo is on its camera, which the editor has no reason to draw again.
fn follow_selection() {
    if let Some(camera) = handles::selected().iter_shared().find_map(|node| node.try_cast().ok()) {
        host::note_selected(&camera);
    }
    scene_index::nodes::<Camera3D>().iter_mut().for_each(|camera| camera.update_gizmos());
}
