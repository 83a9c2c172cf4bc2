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
    lost_path: Complaint,
}

impl NodeList {
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            nodes: NodeArray::new().upcast_any_array(),
            complaint: Complaint::default(),
            lost_path: Complaint::default(),
        }
    }

    /// The id of each node that is alive and in the tree, in order and once, and where it is drawn this frame.
    pub fn placed(&self) -> Vec<(u64, Vec3)> {
        let nodes = self.nodes.iter_shared().filter_map(|node| node.try_to::<Gd<Node3D>>().ok());
        let place = |mut node: Gd<Node3D>| {
            (node.instance_id().to_i64() as u64, vec3(node.get_global_transform_interpolated().origin))
        };
        let mut placed: Vec<_> =
            nodes.filter(|node| node.is_inside_tree()).map(place).filter(|(_, at)| at.is_finite()).collect();
        placed.sort_unstable_by_key(|(id, _)| *id);
        placed.dedup_by_key(|(id, _)| *id);
        placed
    }

    /// Takes paths from `owner` too, which is how an animation keys nodes.
    pub fn write_from(&mut self, owner: &Node, given: AnyArray) {
        if !given.iter_shared().any(|item| item.get_type() == VariantType::NODE_PATH) {
            return self.write(given);
        }
        let mut lost = None;
        let mut find = |path: NodePath| {
            let can_search = !path.is_empty() && (owner.is_inside_tree() || !path.is_absolute());
            let found = can_search.then(|| owner.get_node_or_null(&path)).flatten();
            if found.is_none() && !path.is_empty() {
                lost = Some(path);
            }
            found.to_variant()
        };
        let nodes: VarArray = given.iter_shared().map(|item| item.try_to().map_or(item, &mut find)).collect();
        if let (true, Some(path)) = (self.lost_path.is_new(lost.is_some()), lost) {
            godot_error!(
                "Diorama: {} finds no node at {path}, so it is left out. Give a path from the node that has this property.",
                self.name
            );
        }
        self.write(nodes.upcast_any_array());
    }

    fn read(&self) -> AnyArray {
        self.nodes.clone()
    }

    fn write(&mut self, given: AnyArray) {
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
