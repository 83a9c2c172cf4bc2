//! Brings the depths round the autofocus point back to the CPU, without waiting for the GPU.

use std::sync::{Arc, Mutex};

use diorama_core::camera::autofocus::PATCH_SIDE;
use diorama_core::camera::passes::linear_depths;
use glam::Mat4;
use godot::classes::RenderingDevice;
use godot::classes::rendering_device::{SamplerFilter, UniformType};
use godot::prelude::*;

use super::buffers::{self, Binding};
use super::lock;

/// The latest depths that nobody has taken, in metres.
pub type Depths = Arc<Mutex<Option<Vec<f32>>>>;

/// An object and not a closure, because a read can still be pending when the library is unloaded.
#[derive(GodotClass)]
#[class(no_init, internal, tool, base = Object)]
struct DioramaDepthInbox {
    depths: Depths,
    /// Of the read that is under way.
    projection: Option<Mat4>,
}

#[godot_api]
impl DioramaDepthInbox {
    #[func]
    fn receive(&mut self, bytes: PackedByteArray) {
        let raw = bytes.as_slice().chunks_exact(size_of::<f32>()).map(bytemuck::pod_read_unaligned);
        *lock(&self.depths) = self.projection.take().map(|projection| linear_depths(raw, projection));
    }
}

pub struct DepthReader {
    buffer: Rid,
    sampler: Rid,
    inbox: InstanceId,
}

impl DepthReader {
    pub fn new(device: &mut RenderingDevice, depths: Depths) -> Self {
        let buffer = device.storage_buffer_create((PATCH_SIDE * PATCH_SIDE * size_of::<f32>()) as u32);
        device.set_resource_name(buffer, "Diorama autofocus");
        let inbox = Gd::from_object(DioramaDepthInbox { depths, projection: None }).instance_id();
        Self { buffer, sampler: buffers::sampler(device, SamplerFilter::NEAREST), inbox }
    }

    fn inbox(&self) -> Gd<DioramaDepthInbox> {
        Gd::from_instance_id(self.inbox)
    }

    pub fn is_idle(&self) -> bool {
        self.inbox().bind().projection.is_none()
    }

    pub fn bindings(&self, depth: Rid) -> Vec<Binding> {
        vec![
            (0, UniformType::SAMPLER_WITH_TEXTURE, vec![self.sampler, depth]),
            (1, UniformType::STORAGE_BUFFER, vec![self.buffer]),
        ]
    }

    /// Call after the pass that fills the buffer.
    pub fn read(&self, device: &mut RenderingDevice, projection: Mat4) {
        let mut inbox = self.inbox();
        inbox.bind_mut().projection = Some(projection);
        device.buffer_get_data_async(self.buffer, &inbox.callable("receive"));
    }

    pub fn free(self, device: &mut RenderingDevice) {
        self.inbox().free();
        device.free_rid(self.buffer);
        device.free_rid(self.sampler);
    }
}
