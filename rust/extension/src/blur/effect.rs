//! The blur as a node of its own.

use godot::classes::notify::NodeNotification;

use super::look::TiltShiftLook;
use super::members::of_nodes::*;

node_properties! {
    /// The blur of a [TiltShiftCamera], for a camera of any other type.
    ///
    /// Below a [Camera3D], it acts on that one. Anywhere else, it acts on whichever camera is current in its
    /// viewport, unless that has a blur of its own. In the editor, the blur shows in the camera's Preview.
    TiltShiftEffect: Node
}
node_functions!(TiltShiftEffect: INode, NodeNotification);
