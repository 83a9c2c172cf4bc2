//! Gives each surface of a MultiMesh its own material. The engine has no override for that, so the
//! server's MultiMesh is pointed at a copy of the mesh; the resource itself is not touched. Where
//! other nodes share the MultiMesh, this node draws a private copy of that too.

use std::collections::HashMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use godot::classes::rendering_server::MultimeshTransformFormat;
use godot::classes::{MultiMesh, MultiMeshInstance3D};
use godot::prelude::*;

use super::shape::Shape;
use crate::runtime::server::{OwnedRid, server};
use crate::runtime::{scene_index, services};

const RECOUNT_AFTER: Duration = Duration::from_millis(40);
/// How many instances of a private copy each poll compares with the original.
const COMPARED_PER_POLL: i32 = 32;

#[derive(Default)]
struct Sharing {
    /// When they were counted, and how many nodes draw each MultiMesh.
    users: Option<(Instant, HashMap<InstanceId, u32>)>,
    arrivals: u64,
}

/// Call when a node that draws a MultiMesh enters or leaves the tree.
pub fn forget_sharing() {
    services::with(|sharing: &mut Sharing| {
        *sharing = Sharing { users: None, arrivals: sharing.arrivals + 1 }
    });
}

/// Changes with each call of [`forget_sharing`].
pub fn arrivals() -> u64 {
    services::with(|sharing: &mut Sharing| sharing.arrivals)
}

pub fn is_shared(multimesh: &Gd<MultiMesh>) -> bool {
    services::with(|Sharing { users, .. }| {
        users.take_if(|(counted, _)| counted.elapsed() > RECOUNT_AFTER);
        let (_, users) = users.get_or_insert_with(|| {
            let mut users = HashMap::new();
            let drawn = scene_index::nodes::<MultiMeshInstance3D>()
                .into_iter()
                .filter_map(|node| node.get_multimesh());
            drawn.for_each(|multimesh| *users.entry(multimesh.instance_id()).or_default() += 1);
            (Instant::now(), users)
        });
        users.get(&multimesh.instance_id()).is_some_and(|users| *users > 1)
    })
}

pub struct MeshSwap {
    multimesh: Gd<MultiMesh>,
    private: Option<PrivateCopy>,
    mesh: Rc<OwnedRid>,
}

struct PrivateCopy {
    node: Gd<MultiMeshInstance3D>,
    multimesh: OwnedRid,
    buffer: PackedFloat32Array,
    summary: Summary,
    next_compared: i32,
}

type Summary = (i32, bool, bool, Aabb, i32);

fn summary(multimesh: &MultiMesh) -> Summary {
    let (colors, custom) = (multimesh.is_using_colors(), multimesh.is_using_custom_data());
    (
        multimesh.get_instance_count(),
        colors,
        custom,
        multimesh.get_aabb(),
        multimesh.get_visible_instance_count(),
    )
}

impl MeshSwap {
    pub fn new(
        node: &Gd<MultiMeshInstance3D>,
        multimesh: Gd<MultiMesh>,
        shape: &Shape,
        materials: &[Rid],
        shared: bool,
    ) -> Self {
        let mesh = shape.copy_with(materials);
        let private = shared.then(|| PrivateCopy::new(node, &multimesh, **mesh));
        if !shared {
            server().multimesh_set_mesh(multimesh.get_rid(), **mesh);
        }
        Self { multimesh, private, mesh }
    }

    /// Assigning the node's MultiMesh, even the one that was there, takes a private copy off it.
    pub fn put_on(&self) {
        if let Some(private) = &self.private {
            server().instance_set_base(private.node.get_instance(), *private.multimesh);
        }
    }

    /// Catches up with edits to the instances, and with a mesh that was assigned again.
    pub fn poll(&mut self, at_once: bool) {
        match &mut self.private {
            Some(private) => {
                if at_once
                    || private.summary != summary(&self.multimesh)
                    || private.next_instances_differ(&self.multimesh)
                {
                    private.fill(&self.multimesh);
                }
            }
            None if server().multimesh_get_mesh(self.multimesh.get_rid()) == **self.mesh => {}
            None => server().multimesh_set_mesh(self.multimesh.get_rid(), **self.mesh),
        }
    }
}

impl Drop for MeshSwap {
    fn drop(&mut self) {
        match &self.private {
            Some(private) if private.node.is_instance_valid() => {
                server().instance_set_base(private.node.get_instance(), private.node.get_base())
            }
            None if server().multimesh_get_mesh(self.multimesh.get_rid()) == **self.mesh => {
                server().multimesh_set_mesh(
                    self.multimesh.get_rid(),
                    self.multimesh.get_mesh().map_or(Rid::Invalid, |mesh| mesh.get_rid()),
                );
            }
            _ => {}
        }
    }
}

impl PrivateCopy {
    fn new(node: &Gd<MultiMeshInstance3D>, source: &MultiMesh, mesh: Rid) -> Self {
        let multimesh = OwnedRid(server().multimesh_create());
        server().multimesh_set_mesh(*multimesh, mesh);
        let mut copy = Self {
            node: node.clone(),
            multimesh,
            buffer: PackedFloat32Array::new(),
            summary: summary(source),
            next_compared: 0,
        };
        copy.fill(source);
        copy
    }

    fn fill(&mut self, source: &MultiMesh) {
        (self.summary, self.buffer) = (summary(source), source.get_buffer());
        let (count, colors, custom, _, visible) = self.summary;
        let mut server = server();
        let format = MultimeshTransformFormat::TRANSFORM_3D;
        server
            .multimesh_allocate_data_ex(*self.multimesh, count, format)
            .color_format(colors)
            .custom_data_format(custom)
            .done();
        if !self.buffer.is_empty() {
            server.multimesh_set_buffer(*self.multimesh, &self.buffer);
        }
        server.multimesh_set_visible_instances(*self.multimesh, visible);
        server.multimesh_set_custom_aabb(*self.multimesh, source.get_custom_aabb());
    }

    fn next_instances_differ(&mut self, source: &MultiMesh) -> bool {
        let (count, colors, custom, ..) = self.summary;
        let stride = 12 + 4 * (usize::from(colors) + usize::from(custom));
        (0..COMPARED_PER_POLL.min(count)).any(|_| {
            self.next_compared = (self.next_compared + 1) % count;
            let index = self.next_compared;
            let transform = source.get_instance_transform(index);
            let rows = (0..3).flat_map(|row| {
                transform.basis.rows[row].to_array().into_iter().chain([transform.origin.to_array()[row]])
            });
            let extras = [
                colors.then(|| source.get_instance_color(index)),
                custom.then(|| source.get_instance_custom_data(index)),
            ];
            let now = rows
                .chain(extras.into_iter().flatten().flat_map(|color| [color.r, color.g, color.b, color.a]));
            let copied = self.buffer.as_slice().iter().skip(index as usize * stride);
            now.zip(copied).any(|(now, copied)| now.to_bits() != copied.to_bits())
        })
    }
}
