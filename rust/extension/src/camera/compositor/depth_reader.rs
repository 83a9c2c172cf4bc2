//! Brings the depths round the autofocus point back to the CPU, without waiting for the GPU.

use std::sync::{Arc, Mutex};

use diorama_core::camera::autofocus::PATCH_SIDE;
use diorama_core::camera::passes::linear_depths;
use glam::Mat4;
use godot::classes::RenderingDevice;
use godot::classes::rendering_device::{SamplerFilter, UniformType};
use godot::prelude::*;

use super::buffers::{self, Binding};
use crate::runtime::server::lock;

/// The latest depths that nobody has taken, in metres.
pub type Depths = Arc<Mutex<Option<Vec<f32>>>>;

pub struct DepthReader {
    buffer: Rid,
    sampler: Rid,
    /// The engine appends each result here. A callback of our own would crash a release build if a
    /// read were still pending when the camera was freed, or the library unloaded.
    inbox: VarArray,
    /// Of the read that is under way.
    projection: Option<Mat4>,
    depths: Depths,
}

// SAFETY: `inbox` is made, filled, read and dropped on the render thread alone.
unsafe impl Send for DepthReader {}

impl DepthReader {
    pub fn new(device: &mut RenderingDevice, depths: Depths) -> Self {
        let buffer = device.storage_buffer_create((PATCH_SIDE * PATCH_SIDE * size_of::<f32>()) as u32);
        device.set_resource_name(buffer, "Diorama autofocus");
        let sampler = buffers::sampler(device, SamplerFilter::NEAREST);
        Self { buffer, sampler, inbox: VarArray::new(), projection: None, depths }
    }

    /// Hands on a result if one has come. True if no read is under way.
    pub fn collect(&mut self) -> bool {
        if let Some(bytes) = self.inbox.pop().map(|bytes| bytes.to::<PackedByteArray>()) {
            let raw = bytes.as_slice().chunks_exact(size_of::<f32>()).map(bytemuck::pod_read_unaligned);
            *lock(&self.depths) = self.projection.take().map(|projection| linear_depths(raw, projection));
        }
        self.projection.is_none()
    }

    pub fn bindings(&self, depth: Rid) -> Vec<Binding> {
        vec![
            (0, UniformType::SAMPLER_WITH_TEXTURE, vec![self.sampler, depth]),
            (1, UniformType::STORAGE_BUFFER, vec![self.buffer]),
        ]
    }

    /// Call after the pass that fills the buffer.
    pub fn read(&mut self, device: &mut RenderingDevice, projection: Mat4) {
        self.projection = Some(projection);
        device.buffer_get_data_async(
            self.buffer,
            &Callable::from_variant_method(&self.inbox.to_variant(), "append"),
        );
    }

    pub fn free(self, device: &mut RenderingDevice) {
        device.free_rid(self.buffer);
        device.free_rid(self.sampler);
    }
}
