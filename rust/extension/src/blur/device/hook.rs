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
    CompositorRid, Renderer, lock, on_render_thread, renderer, server, shared_callable,
};

/// Where in the frame an effect runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    BeforeTransparents,
    AfterTwins,
    AfterUsersEffects,
}

/// The frame that the engine is drawing.
pub struct Drawing {
    pub step: Step,
    pub scene: Gd<RenderSceneData>,
    pub buffers: Gd<RenderSceneBuffersRd>,
    /// In pixels, and never empty.
    pub size: UVec2,
}

impl Drawing {
    fn of(data: &RenderData, step: Step) -> Option<Self> {
        let buffers = data.get_render_scene_buffers()?.try_cast::<RenderSceneBuffersRd>().ok()?;
        let size = IVec2::from(buffers.get_internal_size().to_array());
        (size.min_element() > 0).then_some(Self {
            step,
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

#[derive(Default)]
pub struct Hook<T: RenderWork> {
    /// One for each [`Step`], made when it is first needed.
    effects: [Option<CompositorRid>; 3],
    work: Arc<Mutex<T>>,
}

impl<T: RenderWork> Hook<T> {
    pub fn work(&self) -> MutexGuard<'_, T> {
        lock(&self.work)
    }

    /// Any call to the server tells the editor to draw again.
    pub fn redraw(&self) {
        self.effects
            .iter()
            .flatten()
            .take(1)
            .for_each(|effect| server().compositor_effect_set_enabled(effect.0, true));
    }

    pub fn effect(&mut self, step: Step) -> Rid {
        self.effects[step as usize].get_or_insert_with(|| make_effect(self.work.clone(), step)).0
    }
}

fn make_effect(work: Arc<Mutex<impl RenderWork>>, step: Step) -> CompositorRid {
    let mut server = server();
    let effect = CompositorRid(server.compositor_effect_create());
    let render = shared_callable("diorama_render", move |arguments| {
        let drawing = Drawing::of(&arguments[1].to::<Gd<RenderData>>(), step);
        monitors::BLUR_COMMANDS.time(|| record(&work, drawing));
    });
    let is_early = step == Step::BeforeTransparents;
    let callback = if is_early {
        CompositorEffectCallbackType::PRE_TRANSPARENT
    } else {
        CompositorEffectCallbackType::POST_TRANSPARENT
    };
    server.compositor_effect_set_callback(effect.0, callback, &render);
    for flag in [CompositorEffectFlags::ACCESS_RESOLVED_COLOR, CompositorEffectFlags::ACCESS_RESOLVED_DEPTH] {
        server.compositor_effect_set_flag(effect.0, flag, is_early && renderer() == Renderer::ForwardPlus);
    }
    server.compositor_effect_set_enabled(effect.0, true);
    effect
}

fn record(work: &Mutex<impl RenderWork>, drawing: Option<Drawing>) {
    if let Some((mut device, drawing)) = server().get_rendering_device().zip(drawing) {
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
