//! The `CANVAS` method. A hidden view draws the scene, a chain of 2D views blurs it, and the user's viewport shows that.

mod canvas_background;
mod chain;
mod coder;
mod driver_check;
mod hidden_view;
mod paint;
mod presenter;
mod scene_view;

use diorama_core::blur::bokeh::Bokeh;
use diorama_core::blur::sheets::{self, Layout};
use diorama_core::blur::{BlurQuality, DebugView};
use diorama_core::choice::Choice;
use glam::IVec2;
use godot::classes::SubViewport;
use godot::prelude::*;

use self::canvas_background::CanvasBackground;
use self::chain::{Chain, Channels};
use self::coder::Coder;
use self::presenter::Presenter;
use self::scene_view::SceneView;
use super::method::{Method, Shot};
use crate::blur::overrides::Claims;
use crate::blur::raster::frustum::Frustum;
use crate::blur::raster::mark;
use crate::blur::stage::Stage;
use crate::blur::transparents::{self, Twins};
use crate::runtime::convert::vector4_array;
use crate::runtime::server::{OwnedRid, Sent, server};
use crate::runtime::{scene_index, services};

#[derive(Default)]
pub struct Canvas {
    coder: Coder,
    /// Made for one viewport, and for whether it is transparent.
    views: Option<Views>,
}

struct Views {
    presenter: Presenter,
    chains: Vec<Chain>,
    scene: SceneView,
    /// A transparent viewport's alpha is taken, so the scene is drawn again for the codes, by a camera of ours.
    codes: Option<(SceneView, OwnedRid)>,
    background: CanvasBackground,
    other_viewports: Sent<u64>,
    layout: Sent<Layout>,
    radii: Sent<Vector3>,
    style: Sent<(Bokeh, BlurQuality, DebugView)>,
}

/// Those of cameras that have stopped in this frame. After a cut the next camera takes them, and allocates nothing.
#[derive(Default)]
struct LeftViews(Vec<Views>);

pub fn end_frame() {
    services::with(std::mem::take::<LeftViews>);
}

impl Drop for Canvas {
    fn drop(&mut self) {
        services::with(|LeftViews(left)| left.extend(self.views.take()));
    }
}

impl Method for Canvas {
    fn draw(&mut self, stage: &Stage, shot: &Shot) -> Claims {
        if stage.viewport.is_3d_disabled() {
            self.views = None;
            return Claims::default();
        }
        if self.views.is_none() {
            self.views = services::with(|LeftViews(left)| {
                left.extract_if(.., |views| views.presenter.is_in(&stage.viewport)).last()
            });
        }
        let is_transparent = stage.viewport.has_transparent_background();
        self.views.take_if(|views| {
            !views.presenter.is_in(&stage.viewport) || views.codes.is_some() != is_transparent
        });
        let views = self.views.get_or_insert_with(|| Views::new(stage, is_transparent));
        let twins = transparents::look(stage, &shot.optics.view, true);
        self.coder.show(stage.world.get_scenario(), shot.optics.field, twins == Twins::InSight);
        views.follow(stage, self.coder.mark.bits());
        views.send(stage, shot);
        driver_check::go_on();
        Claims { mark: (!is_transparent).then(|| self.coder.mark.bits()), ..Claims::default() }
    }
}

impl Views {
    fn new(stage: &Stage, is_transparent: bool) -> Self {
        let channels: &[_] =
            if is_transparent { &[Channels::StoredColor, Channels::Alpha] } else { &[Channels::Light] };
        let (scene, background, other_viewports, layout, radii, style) = Default::default();
        let mut views = Self {
            presenter: Presenter::new(&stage.viewport),
            chains: channels.iter().copied().map(Chain::new).collect(),
            scene,
            codes: is_transparent.then(|| (SceneView::default(), OwnedRid(server().camera_create()))),
            background,
            other_viewports,
            layout,
            radii,
            style,
        };
        views
            .presenter
            .paint
            .use_shader(("canvas/composite.gdshader", if is_transparent { &["CODES_APART"] } else { &[] }));
        views.set_on_all("scene", views.scene.view.texture());
        views.codes.iter().for_each(|(codes, _)| views.set_on_all("codes", codes.view.texture()));
        let names = [["foreground", "background"], ["alpha_foreground", "alpha_background"]];
        for (name, texture) in names.iter().flatten().zip(views.chains.iter().flat_map(Chain::results)) {
            views.presenter.paint.set(&StringName::from(*name), &texture.to_variant());
        }
        views
    }

    fn set_on_all(&self, uniform: &str, value: impl ToGodot) {
        let (uniform, value) = (StringName::from(uniform), value.to_variant());
        let paints = self.chains.iter().flat_map(|chain| &chain.paints).chain([&self.presenter.paint]);
        paints.for_each(|paint| paint.set(&uniform, &value));
    }

    fn follow(&mut self, stage: &Stage, mark: u32) {
        let (camera, parent) = (stage.camera, stage.viewport.get_viewport_rid());
        self.scene.follow(stage, camera.get_camera_rid(), self.codes.is_some());
        if let Some((codes, own_camera)) = &mut self.codes {
            codes.follow(stage, own_camera.0, false);
            Frustum::of(camera).send(own_camera.0, camera.get_near(), camera.get_far());
            server().camera_set_transform(own_camera.0, camera.get_camera_transform());
            server().camera_set_cull_mask(own_camera.0, mark::cull_mask(camera, mark));
        }
        self.presenter.show(parent, self.background.follow(stage, self.scene.view.viewport));
        // The scene may show the pictures of the game's own viewports, so those go first.
        if self.other_viewports.update(scene_index::entries::<SubViewport>()).is_some() {
            let scenes = [&self.scene].into_iter().chain(self.codes.iter().map(|(codes, _)| codes));
            let all =
                scenes.map(|scene| &scene.view).chain(self.chains.iter().flat_map(|chain| &chain.sheets));
            all.for_each(|view| view.draw_last_before(parent));
        }
    }

    fn send(&mut self, stage: &Stage, shot: &Shot) {
        let (size, field, bokeh) =
            (IVec2::from(stage.size().to_array()).max(IVec2::ONE), shot.optics.field, shot.optics.bokeh);
        let [near, far] = [field.near, field.far].map(|ramp| ramp.radius * size.y as f32);
        if let Some(&radii) = self.radii.update(Vector3::new(near, far, near.max(far).max(1e-6))) {
            self.set_on_all("largest", radii);
        }
        if let Some(&layout) =
            self.layout.update(Layout::new(size.as_uvec2(), near.max(far), &bokeh, shot.quality))
        {
            self.chains.iter_mut().for_each(|chain| chain.lay_out(&layout));
            self.set_on_all("regions", vector4_array(&layout.regions()));
        }
        if self.style.update((bokeh, shot.quality, shot.debug_view)).is_some() {
            self.chains.iter_mut().for_each(|chain| chain.use_shaders(!bokeh.is_plain_disc()));
            self.set_on_all("aperture", vector4_array(&[bokeh.frame(), bokeh.shape()]));
            self.set_on_all("level_limit", sheets::level_limit(shot.quality));
            self.set_on_all("debug_view", shot.debug_view.number());
        }
    }
}
