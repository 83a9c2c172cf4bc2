//! Reads depth with a compute pass, and gets it a few frames later, without waiting for the GPU.

use diorama_core::blur::BlurQuality;
use diorama_core::blur::autofocus::grid::{Aim, Reading, SIDE};
use diorama_core::blur::pass_sources::{Pass, Variation};
use diorama_core::blur::passes::{GRID_GROUPS, GridParams, linear_depths};
use glam::{Mat4, UVec2};
use godot::classes::RenderingDevice;
use godot::classes::rendering_device::{SamplerFilter, UniformType};
use godot::prelude::*;

use super::probe::Probe;
use crate::blur::device::hook::{Drawing, Hook, RenderWork, Step};
use crate::blur::device::passes::{Bound, bind, dispatch, sampler};
use crate::blur::device::refusal::Refusal;
use crate::blur::stage::Stage;
use crate::runtime::convert::mat4;

/// The least seconds between readings that are not urgent: just under 5 frames at 60 Hz. Working through one costs
/// the main thread as much as the rest of a frame's update.
const INTERVAL: f64 = 0.08;

#[derive(Default)]
pub struct ComputeProbe(Hook<Reader>);

impl Probe for ComputeProbe {
    fn ask(&mut self, _: &Stage, aim: &Aim) {
        self.0.work().asked = Some(*aim);
    }

    fn take(&mut self) -> Option<Reading> {
        self.0.work().reading.take()
    }

    fn effect(&mut self) -> Option<Rid> {
        Some(self.0.effect(Step::AfterUsersEffects))
    }
}

#[derive(Default)]
struct Reader {
    asked: Option<Aim>,
    /// The read that is under way, and the projection that drew its depths.
    pending: Option<(Aim, Mat4)>,
    reading: Option<Reading>,
    /// By the aims' clock.
    next_due: f64,
    resources: Option<Resources>,
}

struct Resources {
    buffer: Rid,
    sampler: Rid,
    /// The engine appends each result here. A callback of our own would crash a release build if a
    /// read were still pending when the camera was freed, or the library unloaded.
    inbox: VarArray,
    /// With the depth texture that it reads.
    pass: Option<(Rid, Bound)>,
}

// SAFETY: `inbox` is made, filled, read and dropped on the render thread alone.
unsafe impl Send for Resources {}

impl RenderWork for Reader {
    fn record(&mut self, device: &mut RenderingDevice, drawing: &Drawing) -> Result<(), Refusal> {
        let resources = self.resources.get_or_insert_with(|| Resources::new(device));
        if let Some(bytes) = resources.inbox.pop().map(|bytes| bytes.to::<PackedByteArray>()) {
            let read =
                |(aim, projection)| Reading { aim, depths: linear_depths(bytes.as_slice(), projection) };
            self.reading = self.pending.take().map(read);
        }
        let is_due = |aim: &Aim| self.pending.is_none() && (aim.is_urgent || aim.time >= self.next_due);
        if let Some(aim) = self.asked.take().filter(is_due) {
            self.next_due = aim.time + INTERVAL;
            let pass = resources.pass(device, drawing)?;
            dispatch(device, &[(pass, UVec2::splat(GRID_GROUPS))], &GridParams::new(&aim, drawing.size));
            let deliver = Callable::from_variant_method(&resources.inbox.to_variant(), "append");
            device.buffer_get_data_async(resources.buffer, &deliver);
            self.pending = Some((aim, mat4(drawing.scene.get_view_projection(0))));
        }
        Ok(())
    }

    fn free(self, device: &mut RenderingDevice) {
        self.resources.iter().flat_map(|it| [it.buffer, it.sampler]).for_each(|rid| device.free_rid(rid));
    }
}

impl Resources {
    fn new(device: &mut RenderingDevice) -> Self {
        let buffer = device.storage_buffer_create((SIDE * SIDE * size_of::<f32>()) as u32);
        device.set_resource_name(buffer, "Diorama autofocus");
        Self { buffer, sampler: sampler(device, SamplerFilter::NEAREST), inbox: VarArray::new(), pass: None }
    }

    fn pass(&mut self, device: &mut RenderingDevice, drawing: &Drawing) -> Result<Bound, Refusal> {
        let (depth, multisampled_depth) = drawing.depth(0);
        if let Some((_, bound)) = self.pass.filter(|(known, _)| *known == depth) {
            return Ok(bound);
        }
        let bindings = vec![
            (0, UniformType::SAMPLER_WITH_TEXTURE, vec![self.sampler, depth]),
            (1, UniformType::STORAGE_BUFFER, vec![self.buffer]),
        ];
        let variation = Variation { quality: BlurQuality::Medium, multisampled_depth, has_veils: false };
        let bound = bind(device, Pass::DepthGrid, variation, None, bindings)?;
        self.pass = Some((depth, bound));
        Ok(bound)
    }
}
