//! Changes a camera in the server alone, and puts it back.

use godot::classes::{Camera3D, Compositor, WorldEnvironment};
use godot::prelude::*;

use super::raster::frustum::Frustum;
use super::raster::mark;
use super::stage::Stage;
use crate::runtime::server::{CompositorRid, Sent, in_editor, server};

/// What a method needs of the camera.
#[derive(Clone, Copy, Default)]
pub struct Claims {
    /// See [`mark`].
    pub mark: Option<u32>,
    /// Compositor effects: one to run before the user's, and two after.
    pub first_effect: Option<Rid>,
    pub effects: [Option<Rid>; 2],
    /// Other near and far planes.
    pub clip: Option<[f32; 2]>,
}

/// Setting a property of the node, even to what it was, wipes ours. So a game sends ours every frame.
/// The editor would never stop redrawing, and gets changes alone.
#[derive(Default)]
pub struct Overrides {
    cull_mask: Option<u32>,
    frustum: Option<(Frustum, [f32; 2], f32)>,
    effects: Option<Effects>,
}

struct Effects {
    compositor: CompositorRid,
    /// The user's own compositor, then all the effects.
    listed: Sent<(Option<InstanceId>, Vec<Rid>)>,
    world_group: Option<(Rid, StringName)>,
}

impl Overrides {
    /// `probe` is one more effect.
    pub fn apply(&mut self, stage: &Stage, claims: Claims, probe: Option<Rid>) {
        let (camera, always) = (stage.camera, !in_editor());
        match claims.mark.map(|bits| mark::cull_mask(camera, bits)) {
            Some(mask) if self.cull_mask.replace(mask) != Some(mask) || always => {
                server().camera_set_cull_mask(camera.get_camera_rid(), mask);
            }
            Some(_) => {}
            None => self.restore_cull_mask(camera),
        }
        match claims.clip.map(|clip| (Frustum::of(camera), clip, camera.get_far())) {
            Some(all @ (frustum, [near, far], _)) if self.frustum.replace(all) != Some(all) || always => {
                frustum.send(camera.get_camera_rid(), near, far);
            }
            Some(_) => {}
            None => self.restore_frustum(camera),
        }
        match [probe, claims.effects[0], claims.effects[1]] {
            [None, None, None] => self.restore_compositor(camera),
            ours => {
                let effects = self.effects.get_or_insert_with(Effects::new);
                if effects.list(stage, claims.first_effect, ours.into_iter().flatten()) || always {
                    server().camera_set_compositor(camera.get_camera_rid(), effects.compositor.0);
                }
            }
        }
    }

    /// Leaves the camera as a plain one.
    pub fn restore(&mut self, camera: &Camera3D) {
        self.restore_cull_mask(camera);
        self.restore_frustum(camera);
        self.restore_compositor(camera);
    }

    fn restore_cull_mask(&mut self, camera: &Camera3D) {
        if self.cull_mask.take().is_some() {
            server().camera_set_cull_mask(camera.get_camera_rid(), camera.get_cull_mask());
        }
    }

    fn restore_frustum(&mut self, camera: &Camera3D) {
        if self.frustum.take().is_some() {
            Frustum::of(camera).send(camera.get_camera_rid(), camera.get_near(), camera.get_far());
        }
    }

    fn restore_compositor(&mut self, camera: &Camera3D) {
        if let Some(_ours) = self.effects.take() {
            let users = camera.get_compositor().map_or(Rid::Invalid, |compositor| compositor.get_rid());
            server().camera_set_compositor(camera.get_camera_rid(), users);
        }
    }
}

impl Effects {
    fn new() -> Self {
        Self {
            compositor: CompositorRid(server().compositor_create()),
            listed: Sent::default(),
            world_group: None,
        }
    }

    /// A camera's compositor replaces the world's, so the user's effects are carried along. True on a change.
    fn list(&mut self, stage: &Stage, first: Option<Rid>, last: impl Iterator<Item = Rid>) -> bool {
        let users = stage.camera.get_compositor().or_else(|| self.worlds_compositor(stage));
        let mut effects = Vec::from_iter(first);
        if let Some(users) = &users {
            let theirs = users.get_compositor_effects().upcast_any_array();
            let theirs = theirs.iter_shared().filter_map(|effect| effect.try_to::<Gd<Resource>>().ok());
            effects.extend(theirs.map(|effect| effect.get_rid()));
        }
        effects.extend(last);
        let news = self.listed.update((users.map(|users| users.instance_id()), effects));
        news.map(|(_, effects)| {
            server().compositor_set_compositor_effects(self.compositor.0, &effects.iter().copied().collect())
        })
        .is_some()
    }

    /// World3D does not show its compositor, but the WorldEnvironment that set it is in this group.
    fn worlds_compositor(&mut self, stage: &Stage) -> Option<Gd<Compositor>> {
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
}
