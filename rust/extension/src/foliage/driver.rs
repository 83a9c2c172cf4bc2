//! One foliage node's work in a frame.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::time::Instant;

use diorama_core::choice::Choice;
use diorama_core::foliage::bounds::Bounds;
use diorama_core::foliage::formula::{Viewer, Volume, Zone};
use diorama_core::foliage::index::Reach;
use diorama_core::foliage::timed::InstanceKey;
use diorama_core::foliage::{FadeStyle, MAX_ZONES};
use diorama_core::rewrite::Effects;
use glam::{Affine3A, IVec4, Vec3, Vec4};
use godot::classes::Camera3D;
use godot::classes::camera_3d::ProjectionType;
use godot::prelude::*;

use super::batch::Batch;
use super::batches::{Batches, Scope};
use super::library::Library;
use super::state::InstanceState;
use super::uniforms::Uniforms;
use super::zone::{PlacedZone, world_of};
use crate::runtime::complaint::Complaint;
use crate::runtime::convert::vec3;
use crate::runtime::scene_index;
use crate::runtime::server::may_ask_this_frame;

/// Seconds in which everything is polled once. With a frame's delay, edits show in a quarter second.
const POLL_PERIOD: f32 = 0.2;
/// The most nodes, and the most materials, that one frame polls. At 60 frames a second, larger
/// collections than twelve times this take longer to go round.
const POLL_BUDGET: f32 = 128.0;

/// The node's properties in one frame.
pub struct Settings {
    pub style: FadeStyle,
    pub min_opacity: f32,
    pub time: f32,
    pub shadows: bool,
    pub custom_bounds: Option<Bounds>,
    pub include_children: i64,
    pub zone_mask: i64,
    /// The `fade_camera`, if there is one.
    pub only_camera: Option<Gd<Camera3D>>,
    /// With no place yet.
    pub viewer: Viewer,
}

impl Settings {
    fn viewer_at(&self, camera: &Camera3D) -> Viewer {
        let transform = camera.get_camera_transform();
        Viewer {
            position: vec3(transform.origin),
            forward: -vec3(transform.basis.col_c()),
            orthographic: camera.get_projection() == ProjectionType::ORTHOGONAL,
            ..self.viewer.clone()
        }
    }

    /// The one that the clock and the queries go by.
    fn main_viewer(&self, node: &Node) -> Option<Viewer> {
        let camera = self.only_camera.clone().or_else(|| node.get_viewport()?.get_camera_3d())?;
        camera.is_inside_tree().then(|| self.viewer_at(&camera))
    }

    /// Everyone that instances may be fading for.
    fn all_viewers(&self) -> Vec<Viewer> {
        let cameras = self.only_camera.clone().map_or_else(scene_index::nodes, |camera| vec![camera]);
        cameras
            .iter()
            .filter(|camera| camera.is_inside_tree() && camera.is_current())
            .map(|camera| self.viewer_at(camera))
            .collect()
    }

    fn scope<'a>(&self, foliage: &'a Gd<Node>) -> Scope<'a> {
        Scope { foliage, include_children: self.include_children, custom_bounds: self.custom_bounds }
    }
}

fn world_reaches<'a>(viewers: impl IntoIterator<Item = &'a Viewer>) -> Vec<Reach> {
    viewers.into_iter().flat_map(|viewer| Reach::all(viewer, &Affine3A::IDENTITY)).collect()
}

#[derive(Default)]
pub struct Driver {
    pub batches: Batches,
    pub library: Library,
    pub state: InstanceState,
    /// What zones, the clock and hiding have needed so far. It only grows, so that their coming and going
    /// compiles nothing.
    kept_effects: Effects,
    zones: Vec<Zone>,
    /// As of the last frame: whom shadows were fading for, and the nodes whose own fades changed them.
    shadow_viewers: Vec<Viewer>,
    shadow_batches: BTreeSet<i64>,
    last_poll: Option<Instant>,
    /// Nodes, then materials, that are due a poll.
    polls_due: [f32; 2],
    too_many_zones: Complaint,
}

impl Driver {
    /// Leaves everything as it would be with no foliage node.
    pub fn release(&mut self) {
        self.batches = Batches::default();
        self.library.set_uniforms(Uniforms::default());
        self.library.drop_unused();
        self.state.stop_fades();
    }

    pub fn choose_effects(&mut self, style: FadeStyle, zones: impl Iterator<Item = FadeStyle>) {
        let with = |effects: Effects, style| Effects {
            dither: effects.dither || style == FadeStyle::Dither,
            deform: effects.deform || style != FadeStyle::Dither,
            ..effects
        };
        self.kept_effects = zones.fold(self.kept_effects, with);
        self.library.set_effects(with(self.kept_effects, style));
    }

    /// Makes sure that what is in the tree now is drawn faded in the next frame.
    pub fn settle(&mut self, node: &Gd<Node3D>, settings: &Settings, zones: &[PlacedZone]) {
        self.kept_effects.table |= settings.time > 0.0 || !self.state.hidden.pages().is_empty();
        self.choose_effects(settings.style, matching(node, settings, zones).map(|zone| zone.style));
        let mut node = node.clone().upcast();
        self.batches.settle(&settings.scope(&node), &mut self.library);
        self.library.send_requests(&mut node);
    }

    pub fn poll(&mut self, node: &Gd<Node3D>, settings: &Settings) {
        if !may_ask_this_frame() {
            return;
        }
        let share = self
            .last_poll
            .replace(Instant::now())
            .map_or(0.0, |last| last.elapsed().as_secs_f32() / POLL_PERIOD);
        let counts = [self.batches.len(), self.library.len()];
        let [batches, materials] = std::array::from_fn(|which| {
            let due = &mut self.polls_due[which];
            *due = (*due + counts[which] as f32 * share).min(POLL_BUDGET).min(counts[which] as f32);
            let whole = due.floor();
            *due -= whole;
            whole as usize
        });
        let mut node = node.clone().upcast();
        let reaches = LazyCell::new(|| world_reaches(&settings.all_viewers()));
        let may_fade = |batch: &Batch| batch.is_within(&reaches) || batch.is_in(&self.zones);
        self.batches.poll(batches, &settings.scope(&node), &mut self.library, may_fade);
        self.library.poll(materials, false);
        self.library.follow_animated();
        self.library.send_requests(&mut node);
    }

    pub fn advance(&mut self, node: &Gd<Node3D>, settings: &Settings, zones: &[PlacedZone], delta: f32) {
        let is_timed = settings.time > 0.0;
        let moves_shadows = settings.shadows || settings.style != FadeStyle::Dither;
        let needs_viewer = is_timed || moves_shadows || settings.only_camera.is_some() || !zones.is_empty();
        let viewer = needs_viewer.then(|| settings.main_viewer(node)).flatten();
        if let Some(own) = self.batches.own().filter(|_| needs_viewer) {
            own.follow_transform(settings.custom_bounds);
        }

        let fades_changed =
            if is_timed { self.run_clock(settings, viewer.as_ref(), delta) } else { self.stop_clock() };
        let zones = self.nearest_zones(node, settings, zones, viewer.as_ref());
        let old_zones = std::mem::replace(&mut self.zones, zones);
        let flags_changed = self.state.upload();
        let uniforms = self.uniforms(settings, viewer.as_ref());

        // Cached shadows are redrawn only for the nodes in which something that they show has changed.
        let appearance = |uniforms: &Uniforms| (uniforms.custom_bounds, uniforms.shape, uniforms.options);
        let everywhere = appearance(self.library.uniforms()) != appearance(&uniforms);
        let running = self
            .state
            .fades
            .iter()
            .filter(|(_, fade)| fades_changed && (moves_shadows || fade.shown.is_some()));
        let changed: BTreeSet<i64> =
            running.map(|(key, _)| key.batch).chain(flags_changed.then_some(InstanceKey::OWN)).collect();
        let viewers = if moves_shadows { settings.all_viewers() } else { vec![] };
        let old_viewers = std::mem::replace(&mut self.shadow_viewers, viewers);
        let moved = old_viewers != self.shadow_viewers || fades_changed;
        let reaches =
            if moved { world_reaches(old_viewers.iter().chain(&self.shadow_viewers)) } else { vec![] };
        let missing = |from: &[Zone], to: &[Zone]| -> Vec<Zone> {
            let casts = |zone: &Zone| settings.shadows || zone.style != FadeStyle::Dither;
            from.iter().copied().filter(|zone| casts(zone) && !to.contains(zone)).collect()
        };
        let zones = [missing(&old_zones, &self.zones), missing(&self.zones, &old_zones)].concat();
        // A fade that has just ended is no longer among the running ones, so last frame's count too.
        let old_changed = std::mem::replace(&mut self.shadow_batches, changed);
        if everywhere
            || !(self.shadow_batches.is_empty()
                && old_changed.is_empty()
                && reaches.is_empty()
                && zones.is_empty())
        {
            for (key, batch) in self.batches.iter_mut() {
                let is_listed = self.shadow_batches.contains(&key) || old_changed.contains(&key);
                if everywhere || is_listed || batch.is_within(&reaches) || batch.is_in(&zones) {
                    batch.redraw_shadows();
                }
            }
        }
        self.library.set_uniforms(uniforms);
    }

    /// True if anything is drawn differently.
    fn run_clock(&mut self, settings: &Settings, viewer: Option<&Viewer>, delta: f32) -> bool {
        if let Some(viewer) = viewer {
            let reaches = world_reaches([viewer]);
            for (batch_key, batch) in self.batches.iter_mut().filter(|(_, batch)| batch.is_within(&reaches)) {
                batch.near(viewer, settings.custom_bounds, |number, origin, opacity| {
                    self.state.fades.observe(InstanceKey { batch: batch_key, number }, origin, opacity);
                });
            }
        }
        // What is too close from the start is gone from the start.
        let is_first = !self.state.is_running();
        let changed = self.state.fades.step(if is_first { 1.0 } else { delta / settings.time }) || is_first;
        if changed {
            self.state.tabulate_fades();
        }
        changed
    }

    fn stop_clock(&mut self) -> bool {
        let was_running = self.state.is_running();
        if was_running {
            self.state.stop_fades();
            self.batches.iter_mut().for_each(|(_, batch)| batch.drop_index());
        }
        was_running
    }

    fn nearest_zones(
        &mut self,
        node: &Gd<Node3D>,
        settings: &Settings,
        all: &[PlacedZone],
        viewer: Option<&Viewer>,
    ) -> Vec<Zone> {
        let mut zones: Vec<Zone> = matching(node, settings, all).filter(|zone| zone.strength > 0.0).collect();
        if zones.len() > MAX_ZONES && !self.library.has_raw() {
            zones.retain(|zone| self.batches.iter_mut().any(|(_, batch)| batch.is_in(&[*zone])));
        }
        if zones.len() > MAX_ZONES {
            if self.too_many_zones.is_new(true) {
                godot_warn!(
                    "Diorama: {} zones reach {}, so only the {MAX_ZONES} nearest the camera act. Use zone_mask to leave some out.",
                    zones.len(),
                    node.get_path()
                );
            }
            let eye = viewer.map_or(Vec3::ZERO, |viewer| viewer.position);
            let gap = |zone: &Zone| zone.center.distance(eye) - zone.reach();
            zones.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
            zones.truncate(MAX_ZONES);
        }
        zones
    }

    fn uniforms(&self, settings: &Settings, viewer: Option<&Viewer>) -> Uniforms {
        let (slots, pages) = (self.state.slots() as i32, self.state.hidden.pages().len() as i32);
        let (rules, one_view) = (&settings.viewer, settings.only_camera.is_some());
        // Otherwise no view needs telling apart, and a moving camera costs no upload.
        let placed = |viewer: &Viewer| {
            if one_view || slots > 0 { [viewer.position, -viewer.forward] } else { [Vec3::ZERO; 2] }
        };
        let [position, back] = viewer.map_or([Vec3::ZERO; 2], placed);
        let zone = |zone: &Zone| {
            [
                zone.center.extend(zone.radius),
                Vec4::new(zone.falloff, zone.strength, zone.style.number() as f32, 0.0),
            ]
        };
        Uniforms {
            custom_bounds: settings.custom_bounds,
            shape: Vec4::new(rules.start_distance, rules.length, settings.min_opacity, rules.reveal_radius),
            options: IVec4::new(
                settings.style.number(),
                rules.fades_near.into(),
                settings.shadows.into(),
                one_view.into(),
            ),
            counts: IVec4::new(rules.targets.len() as i32, self.zones.len() as i32, slots, pages),
            camera: [
                position.extend(viewer.is_some_and(|viewer| viewer.orthographic).into()),
                back.extend(0.0),
            ],
            targets: rules.targets.iter().map(|target| target.extend(0.0)).collect(),
            zones: self.zones.iter().flat_map(zone).collect(),
            table: self.state.texture(),
        }
    }

    /// Of one of the node's own instances, placed in the world by `instance`.
    pub fn opacity(
        &mut self,
        node: &Gd<Node3D>,
        settings: &Settings,
        zones: &[PlacedZone],
        number: u32,
        instance: Affine3A,
        bounds: Bounds,
    ) -> f32 {
        let viewer = settings.main_viewer(node);
        let fade = self.state.fades.get(InstanceKey { batch: InstanceKey::OWN, number });
        let seen = match &viewer {
            _ if settings.time > 0.0 && self.state.is_running() => fade.seen,
            Some(viewer) => viewer.opacity(&Volume::new(bounds, &instance)),
            None => 1.0,
        };
        let shown = fade.shown.unwrap_or((!self.state.hidden.get(number as usize)).into());
        let zones = self.nearest_zones(node, settings, zones, viewer.as_ref());
        zones
            .iter()
            .map(|zone| zone.opacity(instance.translation.into()))
            .fold(seen.max(settings.min_opacity).min(shown), f32::min)
    }
}

fn matching<'a>(
    node: &Gd<Node3D>,
    settings: &'a Settings,
    zones: &'a [PlacedZone],
) -> impl Iterator<Item = Zone> + use<'a> {
    let world = if zones.is_empty() { None } else { world_of(node) };
    zones
        .iter()
        .filter(move |placed| placed.layers & settings.zone_mask != 0 && placed.world == world)
        .map(|placed| placed.zone)
}
