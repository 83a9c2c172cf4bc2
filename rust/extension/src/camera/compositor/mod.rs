//! The `COMPOSITOR` method. This file is the main thread's side; the rest runs on the render thread,
//! which is handed plain data and touches no node.

mod buffers;
mod depth_reader;
mod disk_cache;
mod effect;
mod programs;
mod refusal;

use std::sync::{Arc, Mutex};

use godot::classes::rendering_server::{CompositorEffectCallbackType, CompositorEffectFlags};
use godot::classes::{Camera3D, WorldEnvironment};
use godot::prelude::*;

use self::depth_reader::Depths;
use self::effect::{Effect, Job};
pub use self::refusal::is_available;
use super::render_path::{Shot, Stage};
use crate::runtime::monitors;
use crate::runtime::server::{
    OwnedRid, Renderer, Sent, in_editor, lock, on_render_thread, renderer, server, shared_callable,
};

pub struct Compositor {
    compositor: OwnedRid,
    effect_rid: OwnedRid,
    effect: Arc<Mutex<Effect>>,
    depths: Depths,
    job: Sent<Job>,
    after_transparents: Sent<bool>,
    /// The user's own compositor, then its effects.
    others: Sent<(Option<InstanceId>, Vec<Rid>)>,
    world_group: Option<(Rid, StringName)>,
}

impl Compositor {
    pub fn new() -> Self {
        let depths = Depths::default();
        Self {
            compositor: OwnedRid(server().compositor_create()),
            effect_rid: OwnedRid(server().compositor_effect_create()),
            effect: Arc::new(Mutex::new(Effect::new(depths.clone()))),
            depths,
            job: Sent::default(),
            after_transparents: Sent::default(),
            others: Sent::default(),
            world_group: None,
        }
    }

    /// Unless it `blurs`, the effect only reads depth for autofocus.
    pub fn draw(&mut self, stage: &Stage, shot: &Shot, blurs: bool) {
        let mut server = server();
        let job = Job { shot: *shot, blurs, transparent: stage.viewport.has_transparent_background() };
        if self.job.update(job).is_some() {
            lock(&self.effect).job = Some(job);
            // Any call tells the editor to draw again.
            server.compositor_effect_set_enabled(*self.effect_rid, true);
        }
        if let Some(&after) = self.after_transparents.update(!job.before_transparents()) {
            let effect = self.effect.clone();
            let render = shared_callable("diorama_blur", move |arguments| {
                monitors::BLUR_COMMANDS.time(|| lock(&effect).render(&arguments[1].to()));
            });
            let moment = if after {
                CompositorEffectCallbackType::POST_TRANSPARENT
            } else {
                CompositorEffectCallbackType::PRE_TRANSPARENT
            };
            server.compositor_effect_set_callback(*self.effect_rid, moment, &render);
            for flag in
                [CompositorEffectFlags::ACCESS_RESOLVED_COLOR, CompositorEffectFlags::ACCESS_RESOLVED_DEPTH]
            {
                server.compositor_effect_set_flag(
                    *self.effect_rid,
                    flag,
                    !after && renderer() == Renderer::ForwardPlus,
                );
            }
        }

        // A camera's compositor replaces the world's, so the user's effects are carried along.
        let users = stage.camera.get_compositor().or_else(|| self.worlds_compositor(stage));
        let others = users.map_or((None, vec![]), |users| {
            let effects = users.get_compositor_effects().upcast_any_array();
            let effects = effects.iter_shared().filter_map(|effect| effect.try_to::<Gd<Resource>>().ok());
            (Some(users.instance_id()), effects.map(|effect| effect.get_rid()).collect())
        });
        let changed = self.others.update(others).map(|(_, effects)| {
            server.compositor_set_compositor_effects(
                *self.compositor,
                &effects.iter().copied().chain([*self.effect_rid]).collect(),
            );
        });
        // Setting the node's own compositor, even to what it was, wipes ours.
        if changed.is_some() || !in_editor() {
            server.camera_set_compositor(stage.camera.get_camera_rid(), *self.compositor);
        }
    }

    /// World3D does not show its compositor, but the WorldEnvironment that set it is in this group.
    fn worlds_compositor(&mut self, stage: &Stage) -> Option<Gd<godot::classes::Compositor>> {
        let scenario = stage.world.get_scenario();
        self.world_group.take_if(|(known, _)| *known != scenario);
        let name =
            || (scenario, StringName::from(&format!("_world_compositor_{}", scenario.to_u64() as i64)));
        let (_, group) = self.world_group.get_or_insert_with(name);
        stage
            .camera
            .get_tree()
            .get_first_node_in_group(&*group)?
            .try_cast::<WorldEnvironment>()
            .ok()?
            .get_compositor()
    }

    pub fn take_depths(&self) -> Option<Vec<f32>> {
        lock(&self.depths).take()
    }

    pub fn detach(self, camera: &Camera3D) {
        let users = camera.get_compositor().map_or(Rid::Invalid, |compositor| compositor.get_rid());
        server().camera_set_compositor(camera.get_camera_rid(), users);
    }
}

impl Drop for Compositor {
    fn drop(&mut self) {
        let effect = self.effect.clone();
        on_render_thread(move || lock(&effect).release());
    }
}

pub fn shut_down() {
    on_render_thread(programs::free_all);
}
