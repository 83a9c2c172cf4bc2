//! What scripts and the editor ask of a node between frames. Answers go by how things stand this instant.

use diorama_core::blur::View;
use diorama_core::blur::focus::Pull;
use diorama_core::blur::optics::Optics;
use godot::prelude::*;

use super::node::BlurNode;
use super::stage::{Stage, view_of};
use super::{host, methods, transparents, warnings};
use crate::runtime::convert::{vec3, vector3};
use crate::runtime::server::{Renderer, renderer};

fn view(node: &dyn BlurNode) -> Option<View> {
    view_of(&*host::camera(&node.node())?)
}

pub fn optics(node: &dyn BlurNode) -> Option<Optics> {
    Some(node.controller().peek(view(node)?, &node.settings())?.0)
}

/// No frame keeps `focal_point` up to date while the node sleeps.
pub fn sleeping_goal(node: &dyn BlurNode) -> Option<Vector3> {
    let view = node.controller().is_asleep().then(|| view(node))??;
    Some(vector3(node.controller().peek(view, &node.settings())?.1.goal))
}

/// It starts from where the focus is now, even before the first frame.
pub fn begin_pull(node: &mut dyn BlurNode, pull: Pull) {
    let (view, settings) = (view(node), node.settings());
    node.controller_mut().pull(view, &settings, pull);
}

fn optics_or_complain(node: &dyn BlurNode) -> Option<Optics> {
    if node.controller().outside_tree.is_new(!node.node().is_inside_tree()) {
        let class = node.node().get_class();
        godot_error!("Diorama: a {class} has no view outside the scene tree. Add it to the tree first.");
    }
    optics(node)
}

pub fn focal_plane(node: &dyn BlurNode) -> Plane {
    optics_or_complain(node).map_or(Plane::new(Vector3::FORWARD, 0.0), |Optics { plane, .. }| {
        Plane::from_point_normal(vector3(plane.point), vector3(plane.normal))
    })
}

pub fn blur_at(node: &dyn BlurNode, point: Vector3) -> f32 {
    let acts = node.is_enabled() && !node.controller().yields && point.is_finite();
    let optics = optics_or_complain(node).filter(|_| acts);
    optics.map_or(0.0, |optics| optics.field.radius_at(optics.view.point_to_view(vec3(point))))
}

pub fn warnings(node: &dyn BlurNode) -> Vec<&'static str> {
    match host::camera(&node.node()).filter(|_| node.is_enabled()) {
        Some(camera) if !node.controller().yields => warnings::in_editor(&camera, &node.settings()),
        // One that follows the current camera is meant to give way.
        Some(_) if host::own_camera(&node.node()).is_some() => vec![warnings::SECOND_BLUR],
        _ => vec![],
    }
}

/// Gets the twins of new materials ready for the coming frame.
pub fn prepare(node: &dyn BlurNode) -> Option<()> {
    let is_drawn = node.is_enabled() && renderer() != Renderer::Headless;
    let camera = host::camera(&node.node()).filter(|camera| is_drawn && camera.is_current())?;
    let settings = Some(node.settings())
        .filter(|settings| methods::resolve(settings, camera.get_viewport().as_ref()).draws_twins())?;
    transparents::prepare(
        &Stage::of(&camera)?,
        &view_of(&camera)?,
        settings.blurs_transparents,
        &node.node(),
    );
    Some(())
}
