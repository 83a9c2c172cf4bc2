//! The blur as a camera.

use godot::classes::notify::Node3DNotification;
use godot::classes::{Camera3D, ICamera3D};

use super::look::TiltShiftLook;
use super::members::of_nodes::*;

node_properties! {
    /// A camera with depth of field round a plane that can tilt, which makes a world look like a miniature.
    ///
    /// Blur grows with distance from a plane through [member focal_point]. Out of the box it focuses on
    /// whatever is in the middle of the picture. In the editor, the blur shows in the camera's Preview.
    /// For a camera of another type, see [TiltShiftEffect].
    TiltShiftCamera: Camera3D
}
node_functions!(TiltShiftCamera: ICamera3D, Node3DNotification);
