//! A compositor effect that runs our work on the render thread. That gets plain data, and touches no node.

use std::sync::{Arc, Mutex, MutexGuard};

use glam::{IVec2, UVec2};
use godot::classes::rendering_device::TextureSamples;
use godot::classes::rendering_server::{CompositorEffectCallbackType, CompositorEffectFlags};
use godot::classes::{RenderData, RenderSceneBuffersRd, RenderSceneData, RenderingDevice};
use godot::prelude::*;

use super::refusal::Refusal;
use crate::runtime::monitors;
use crate::runtime::server::{
    CompositorRid, Renderer, Sent, lock, on_render_thread, renderer, server, shared_callable,
};

/// The frame that the engine is drawing.
pub struct Drawing {
    pub scene: Gd<RenderSceneData>,
    pub buffers: Gd<RenderSceneBuffersRd>,
    /// In pixels, and never empty.
    pub size: UVec2,
}

impl Drawing {
    fn of(data: &RenderData) -> Option<Self> {
        let buffers = data.get_render_scene_buffers()?.try_cast::<RenderSceneBuffersRd>().ok()?;
        let size = IVec2::from(buffers.get_internal_size().to_array());
        (size.min_element() > 0).then_some(Self {
            scene: data.get_render_scene_data()?,
            buffers,
            size: size.as_uvec2(),
        })
    }

    /// The depth of one view, and whether it is multisampled: Mobile does not resolve it.
    pub fn depth(&self, view: u32) -> (Rid, bool) {
        let multisampled =
            renderer() == Renderer::Mobile && self.buffers.get_texture_samples() != TextureSamples::SAMPLES_1;
        (self.buffers.get_depth_layer_ex(view).msaa(multisampled).done(), multisampled)
    }
}

pub trait RenderWork: Default + Send + 'static {
    /// On a refusal, the picture must be as it was.
    fn record(&mut self, device: &mut RenderingDevice, drawing: &Drawing) -> Result<(), Refusal>;
    fn free(self, device: &mut RenderingDevice);
}

pub struct Hook<T: RenderWork> {
    effect: CompositorRid,
    work: Arc<Mutex<T>>,
    before_transparents: Sent<bool>,
}

impl<T: RenderWork> Default for Hook<T> {
    fn default() -> Self {
        let effect = CompositorRid(server().compositor_effect_create());
        Self { effect, work: Arc::default(), before_transparents: Sent::default() }
    }
}

impl<T: RenderWork> Hook<T> {
    pub fn work(&self) -> MutexGuard<'_, T> {
        lock(&self.work)
    }

    /// Any call to the server tells the editor to draw again.
    pub fn redraw(&self) {
        server().compositor_effect_set_enabled(self.effect.0, true);
    }

    /// The effect, set to run before transparent things are drawn, or after.
    pub fn effect(&mut self, before_transparents: bool) -> Rid {
        if self.before_transparents.update(before_transparents).is_some() {
            let (mut server, work) = (server(), self.work.clone());
            let render = shared_callable("diorama_render", move |arguments| {
                monitors::BLUR_COMMANDS.time(|| record(&work, &arguments[1].to()));
            });
            let moment = if before_transparents {
                CompositorEffectCallbackType::PRE_TRANSPARENT
            } else {
                CompositorEffectCallbackType::POST_TRANSPARENT
            };
            server.compositor_effect_set_callback(self.effect.0, moment, &render);
            let needs_resolving = before_transparents && renderer() == Renderer::ForwardPlus;
            for flag in
                [CompositorEffectFlags::ACCESS_RESOLVED_COLOR, CompositorEffectFlags::ACCESS_RESOLVED_DEPTH]
            {
                server.compositor_effect_set_flag(self.effect.0, flag, needs_resolving);
            }
            self.redraw();
        }
        self.effect.0
    }
}

fn record(work: &Mutex<impl RenderWork>, data: &Gd<RenderData>) {
    if let Some((mut device, drawing)) = server().get_rendering_device().zip(Drawing::of(data)) {
        lock(work).record(&mut device, &drawing).unwrap_or_else(Refusal::report);
    }
}

impl<T: RenderWork> Drop for Hook<T> {
    fn drop(&mut self) {
        let work = self.work.clone();
        on_render_thread(move || {
            if let Some(mut device) = server().get_rendering_device() {
                std::mem::take(&mut *lock(&work)).free(&mut device);
            }
        });
    }
}
