//! Other nodes, which may be freed at any time.

use glam::Vec3;
use godot::classes::Camera3D;
use godot::meta::ClassId;
use godot::meta::shape::GodotShape;
use godot::prelude::*;

use super::export::property;
use crate::runtime::complaint::Complaint;
use crate::runtime::convert::vec3;

type NodeArray = Array<Option<Gd<Node3D>>>;

/// An `Array[Node3D]` that also takes a plain array, and outlives the nodes in it.
pub struct NodeList {
    name: &'static str,
    nodes: AnyArray,
    complaint: Complaint,
}

impl NodeList {
    pub fn new(name: &'static str) -> Self {
        Self { name, nodes: NodeArray::new().upcast_any_array(), complaint: Complaint::default() }
    }

    /// Where each node that is alive and in the tree is drawn this frame, counting each once.
    pub fn positions(&self) -> Vec<Vec3> {
        let mut nodes: Vec<Gd<Node3D>> =
            self.nodes.iter_shared().filter_map(|node| node.try_to().ok()).collect();
        let mut seen = Vec::with_capacity(nodes.len());
        nodes.retain(|node| {
            let first = !seen.contains(&node.instance_id());
            seen.push(node.instance_id());
            first && node.is_inside_tree()
        });
        let positions = nodes.iter_mut().map(|node| vec3(node.get_global_transform_interpolated().origin));
        positions.filter(|position| position.is_finite()).collect()
    }

    fn read(&self) -> AnyArray {
        self.nodes.clone()
    }

    pub fn write(&mut self, given: AnyArray) {
        if given.element_type() == self.nodes.element_type() {
            self.nodes = given;
            return;
        }
        let is_gone =
            |item: &Variant| item.is_nil() || (item.get_type() == VariantType::OBJECT && !item.booleanize());
        let as_node =
            |item: Variant| if is_gone(&item) { Ok(None) } else { item.try_to().map(Some).map_err(|_| item) };
        let nodes: Result<NodeArray, Variant> = given.iter_shared().map(as_node).collect();
        if let (true, Err(stranger)) = (self.complaint.is_new(nodes.is_err()), &nodes) {
            godot_error!(
                "Diorama: {} cannot hold {stranger}, so it stays as it was. Give it only Node3Ds.",
                self.name
            );
        }
        if let Ok(nodes) = nodes {
            self.nodes = nodes.upcast_any_array();
        }
    }

    fn shape() -> GodotShape {
        NodeArray::godot_shape()
    }
}

property!([] NodeList, AnyArray, fn as_node_class() -> Option<ClassId> { Some(Node3D::class_id()) });

/// A camera that reads as null once it is freed.
#[derive(Default)]
pub struct CameraSlot(Option<InstanceId>);

impl CameraSlot {
    pub fn read(&self) -> Option<Gd<Camera3D>> {
        Gd::try_from_instance_id(self.0?).ok()
    }

    fn write(&mut self, camera: Option<Gd<Camera3D>>) {
        self.0 = camera.map(|camera| camera.instance_id());
    }

    fn shape() -> GodotShape {
        Option::<Gd<Camera3D>>::godot_shape()
    }
}

property!([] CameraSlot, Option<Gd<Camera3D>>, fn as_node_class() -> Option<ClassId> { Some(Camera3D::class_id()) });
