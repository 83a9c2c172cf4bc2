//! Gizmos. Only the editor's library has them.

mod camera_gizmo;
mod foliage_gizmo;
mod handles;
mod zone_gizmo;

use godot::classes::{EditorNode3DGizmoPlugin, EditorPlugin, IEditorPlugin};
use godot::prelude::*;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct DioramaEditorPlugin {
    gizmos: Vec<Gd<EditorNode3DGizmoPlugin>>,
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
    }

    fn exit_tree(&mut self) {
        for gizmo in std::mem::take(&mut self.gizmos) {
            self.base_mut().remove_node_3d_gizmo_plugin(&gizmo);
        }
    }
}
