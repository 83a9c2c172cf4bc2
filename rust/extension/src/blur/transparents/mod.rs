//! Gives each transparent material a twin, which tells the blur where it is. `docs/architecture.md` explains the method.

pub mod camera_fields;
mod depth_lowerer;
mod drawn;
mod flat;
mod no_blur;
mod transparency;
mod twin;
mod twin_shaders;
mod twins;
mod watched;
mod watchlist;

use diorama_core::blur::View;
use diorama_core::blur::view::Sight;
use godot::prelude::*;

pub use self::depth_lowerer::DepthLowerer;
pub use self::twin_shaders::LAST_PRIORITY;
use self::watched::Viewer;
use self::watchlist::Watchlist;
use super::stage::Stage;
use crate::materials::stand_ins;
use crate::runtime::server::{in_editor, may_ask_this_frame};
use crate::runtime::{monitors, scene_index, services};

/// What a camera's frame holds.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Twins {
    #[default]
    None,
    OutOfSight,
    InSight,
}

#[derive(Default)]
struct State {
    /// None while no camera needs twins.
    watchlist: Option<Watchlist>,
    /// Those that have asked in this frame.
    viewers: Vec<Viewer>,
    is_polled: bool,
}

/// Apart from [`State`], since reading a node can run a script, which can move others.
#[derive(Default)]
struct Moves {
    /// Each node that has entered the tree or left it, while there is a watchlist.
    nodes: Option<Vec<InstanceId>>,
    /// The blur node that hears the engine's answers about shaders, and whether it has been told to prepare.
    listener: Option<(InstanceId, bool)>,
}

pub fn notice_moved(node: &Gd<Node>, has_entered: bool) {
    services::with(|Moves { nodes, listener }| {
        let Some(nodes) = nodes.as_mut().filter(|_| scene_index::is::<Node3D>(node)) else { return };
        nodes.push(node.instance_id());
        if let Some((listener, is_told @ false)) = listener.as_mut().filter(|_| has_entered) {
            *is_told = Gd::<Node>::try_from_instance_id(*listener).map(prepare_soon).is_ok();
        }
    });
}

/// Deferred twice, since labels make their meshes in deferred calls of their own.
pub fn prepare_soon(mut blur_node: Gd<Node>) {
    blur_node.call_deferred("call_deferred", vslice!["_prepare"]);
}

/// The engine takes a moment to tell a material's shader. Asked from a deferred call, it does so before the frame is drawn.
pub fn prepare(stage: &Stage, view: &View, blurs_transparents: bool, listener: &Gd<Node>) {
    with_watchlist(stage, view, blurs_transparents, |state| {
        state.watchlist.iter_mut().for_each(|list| list.examine_due(true))
    });
    send_requests(listener);
}

/// Call once a frame for each camera that can draw twins. Without `blurs_transparents`, only `no_blur` calls for them.
pub fn look(stage: &Stage, view: &View, blurs_transparents: bool) -> Twins {
    let look = |state: &mut State| {
        let (watchlist, viewer) = state.watchlist.as_mut().zip(state.viewers.last())?;
        if !std::mem::replace(&mut state.is_polled, true) && may_ask_this_frame() {
            watchlist.poll();
            watchlist.shared.twins.poll();
        }
        watchlist.shared.twins.settle();
        // The editor may preview the camera at any shape.
        let is_seen = watchlist
            .has_twins()
            .then(|| in_editor() || watchlist.shows_twins(viewer, !blurs_transparents))?;
        Some(if is_seen { Twins::InSight } else { Twins::OutOfSight })
    };
    with_watchlist(stage, view, blurs_transparents, look).flatten().unwrap_or_default()
}

/// Brings the list up to date with the tree first. None if this camera needs no twins.
fn with_watchlist<R>(
    stage: &Stage,
    view: &View,
    blurs_transparents: bool,
    work: impl FnOnce(&mut State) -> R,
) -> Option<R> {
    monitors::TRANSPARENTS.time(|| {
        let sharp_roots = no_blur::members(&stage.camera.get_tree());
        (blurs_transparents || !sharp_roots.is_empty()).then(|| {
            services::with(|state: &mut State| {
                let viewer = Viewer { scenario: stage.world.get_scenario(), sight: Sight::of(view) };
                state.viewers.push(viewer);
                let watchlist = state.watchlist.get_or_insert_default();
                catch_up(watchlist, &stage.viewport);
                watchlist.set_sharp_roots(sharp_roots);
                if watchlist.shared.viewers.iter().all(|known| known.scenario != viewer.scenario) {
                    watchlist.shared.viewers.push(viewer);
                    watchlist.examine_all_soon();
                }
                work(state)
            })
        })
    })
}

fn catch_up(watchlist: &mut Watchlist, any_node: &Node) {
    watchlist.examine_soon(stand_ins::take_changed(true));
    let Some(moved) = services::with(|moves: &mut Moves| moves.nodes.replace(vec![])) else {
        let all = any_node.get_tree().get_root().map(|root| scene_index::descendants(&root, "Node3D"));
        return all
            .iter()
            .flat_map(Array::iter_shared)
            .filter(|node| node.is_inside_tree())
            .for_each(|node| watchlist.add(node));
    };
    for id in moved {
        watchlist.remove(id);
        Gd::<Node>::try_from_instance_id(id)
            .into_iter()
            .filter(|node| node.is_inside_tree())
            .for_each(|node| watchlist.add(node));
    }
}

fn send_requests(listener: &Gd<Node>) {
    // Answers may be on their way to the last one, so that stays while it can.
    let before = services::with(|moves: &mut Moves| moves.listener.map(|(before, _)| before));
    let kept =
        before.and_then(|id| Gd::<Node>::try_from_instance_id(id).ok()).filter(|node| node.is_inside_tree());
    let listener = kept.as_ref().unwrap_or(listener);
    let id = listener.instance_id();
    services::with(|moves: &mut Moves| moves.listener = Some((id, false)));
    services::with(|state: &mut State| {
        if let Some(requests) = state.watchlist.as_mut().map(|watchlist| &mut watchlist.shared.twins.requests)
        {
            if before != Some(id) {
                requests.take_back();
            }
            requests.send(&mut listener.clone());
        }
    });
}

/// From the `_inspect_shader` of a blur node.
pub fn answer(listener: InstanceId, shader: Rid) {
    if services::with(|moves: &mut Moves| moves.listener.is_some_and(|(known, _)| known == listener)) {
        services::with(|state: &mut State| {
            state.watchlist.iter_mut().for_each(|list| list.shared.twins.answer(shader))
        });
    }
}

/// `listener` is any blur node in the tree. Once no camera has looked for a frame, all is put back as it was.
pub fn end_frame(listener: Option<&Gd<Node>>) {
    let is_needed = services::with(|state: &mut State| {
        let viewers = std::mem::take(&mut state.viewers);
        let has_looked = std::mem::take(&mut state.is_polled);
        state.watchlist.take_if(|_| !has_looked || listener.is_none());
        state.watchlist.as_mut().map(|watchlist| watchlist.shared.viewers = viewers).is_some()
    });
    match listener.filter(|_| is_needed) {
        Some(listener) => send_requests(listener),
        None => {
            services::with(std::mem::take::<Moves>);
            stand_ins::take_changed(false);
        }
    }
}
