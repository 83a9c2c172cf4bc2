//! Finds the shader that the engine generated for a StandardMaterial3D or ORMMaterial3D.
//!
//! There is no getter. But `inspect_native_shader_code` sends the shader, by a deferred call, to each
//! node in a group that the editor's source viewer belongs to, and one of our nodes joins for a moment.

use godot::classes::Material;
use godot::prelude::*;

const GROUP: &str = "_native_shader_source_visualizer";

/// `listener` must be in the tree. Its `_inspect_shader` is called once for each request, in order.
pub fn request(material: &Gd<Material>, listener: &mut Gd<Node>) {
    let viewers = listener.get_tree().get_nodes_in_group(GROUP);
    viewers.iter_shared().for_each(|mut viewer| viewer.remove_from_group(GROUP));
    listener.add_to_group(GROUP);
    material.clone().inspect_native_shader_code();
    listener.remove_from_group(GROUP);
    viewers.iter_shared().for_each(|mut viewer| viewer.add_to_group(GROUP));
}
