//! From the camera's properties to each frame's optics, and what the editor shows of them.

use diorama_core::camera::bokeh::Bokeh;
use diorama_core::camera::field::{BlurField, BlurModel, BlurSettings, SideSettings, StripSettings};
use diorama_core::camera::focus::Goal;
use diorama_core::camera::plane::{FocalPlane, PlaneAlignment, PlaneSettings};
use diorama_core::camera::{BlurMethod, FocusMode, View};
use glam::{Vec2, Vec3};
use godot::classes::{Camera3D, CameraAttributesPhysical, CameraAttributesPractical};
use godot::prelude::*;

use super::TiltShiftCamera;
use super::render_path::{self, Shot};
use crate::runtime::convert::{affine, mat4, vector3};
use crate::runtime::server::{Sent, in_editor};

#[derive(Clone, Copy, PartialEq)]
pub struct Optics {
    pub view: View,
    pub focal_point: Vec3,
    pub plane: FocalPlane,
    pub field: BlurField,
}

/// What a frame's update leaves for its caller to announce.
#[derive(Default)]
pub(super) struct Outcome {
    pub settled: bool,
    pub blurs_labels: bool,
    pub inspector_changed: bool,
    pub gizmo_changed: bool,
}

/// The ones that decide which other properties apply.
type Choices = (FocusMode, PlaneAlignment, BlurModel, BlurMethod);

#[derive(Default)]
pub(super) struct EditorState {
    inspector: Sent<(Choices, Vec<&'static str>)>,
    gizmo: Sent<(Optics, bool)>,
}

/// None if the camera's transform or projection is degenerate, as in a viewport of no size.
fn view_of(camera: &Camera3D) -> Option<View> {
    let (transform, projection) =
        (affine(camera.get_camera_transform()), mat4(camera.get_camera_projection()));
    let usable =
        transform.is_finite() && projection.is_finite() && transform.matrix3.determinant().abs() > 0.5;
    usable.then(|| View { transform, projection, near: camera.get_near().max(1e-4) })
}

impl TiltShiftCamera {
    pub(super) fn update(&mut self, delta: f32) -> Outcome {
        let camera = self.to_gd().upcast::<Camera3D>();
        let Some(view) = view_of(&camera) else { return Outcome::default() };
        let targets = self.focus_targets.positions();
        if self.path.read_autofocus() && self.focus_mode.value == FocusMode::Auto && targets.is_empty() {
            self.focus.snap();
        }
        let goal = self.goal(&view, &targets);
        let settled = self.focus.step(goal, &view, self.smoothing(), delta);
        let optics = self.optics(view, goal, &targets);

        let shot = Shot {
            optics,
            enabled: self.effect_enabled,
            method: self.blur_method.value,
            quality: self.blur_quality.value,
            blurs_transparents: self.blur_transparents,
            bokeh: Bokeh {
                blades: self.bokeh_blades.read() as i32,
                rotation: self.bokeh_rotation.get(),
                anamorphic: self.bokeh_anamorphic.get(),
                softness: self.bokeh_softness.get(),
                highlight_boost: self.bokeh_highlight_boost.get(),
            },
            debug_view: self.debug_view.value,
            autofocus_at: (self.focus_mode.value == FocusMode::Auto && targets.is_empty())
                .then(|| self.screen_position()),
            slice_count: self.layers_count.read() as usize,
            first_cut: self.layers_first_distance.get(),
        };
        let blurs_labels = self.path.draw(&camera, &shot);
        if !in_editor() {
            self.focal_point.write(vector3(goal.point));
            return Outcome { settled, blurs_labels, ..Outcome::default() };
        }
        let choices = (
            self.focus_mode.value,
            self.plane_alignment.value,
            self.blur_model.value,
            self.blur_method.value,
        );
        let inspector = (choices, self.warnings());
        let gizmo = (optics, self.has_plane());
        Outcome {
            settled: false,
            blurs_labels,
            inspector_changed: self.editor_state.inspector.update(inspector).is_some(),
            gizmo_changed: self.editor_state.gizmo.update(gizmo).is_some(),
        }
    }

    /// With the properties and targets as they are this instant.
    pub fn optics_now(&self) -> Option<Optics> {
        let camera = self.base();
        let view = camera.is_inside_tree().then(|| view_of(&camera)).flatten()?;
        let targets = self.focus_targets.positions();
        Some(self.optics(view, self.goal(&view, &targets), &targets))
    }

    /// The editor redraws only on a change, so easing there would stop part of the way.
    fn smoothing(&self) -> f32 {
        if in_editor() { 0.0 } else { self.focus_smoothing.get() }
    }

    fn screen_position(&self) -> Vec2 {
        self.focus_screen_position.read().to_array().into()
    }

    fn goal(&self, view: &View, targets: &[Vec3]) -> Goal {
        let fixed = |point| Goal { point, rides_with_camera: false };
        let ahead =
            |in_view| Goal { point: view.transform.transform_point3(in_view), rides_with_camera: true };
        match self.focus_mode.value {
            _ if !targets.is_empty() => {
                fixed(targets.iter().sum::<Vec3>() / targets.len() as f32 + self.focus_offset.get())
            }
            FocusMode::Point => fixed(self.focal_point.get()),
            FocusMode::Distance => ahead(Vec3::NEG_Z * self.focus_distance.get()),
            FocusMode::Auto => ahead(view.unproject(
                self.screen_position(),
                self.path.autofocus_depth().unwrap_or(self.focus_distance.get()),
            )),
        }
    }

    fn optics(&self, view: View, goal: Goal, targets: &[Vec3]) -> Optics {
        let focal_point = self.focus.point_after(goal, &view, self.smoothing(), 0.0);
        let orientation = PlaneSettings {
            alignment: self.plane_alignment.value,
            vertical_bias: self.vertical_bias.get(),
            tilt: self.plane_tilt.get(),
            swing: self.plane_swing.get(),
        };
        let plane = FocalPlane::new(&orientation, &view, focal_point, targets);
        let blur = BlurSettings {
            model: self.blur_model.value,
            size: self.blur_size.get(),
            near: SideSettings {
                range: self.near_range.get(),
                transition: self.near_transition.get(),
                amount: self.near_amount.get(),
            },
            far: SideSettings {
                range: self.far_range.get(),
                transition: self.far_transition.get(),
                amount: self.far_amount.get(),
            },
            f_stop: self.lens_f_stop.get(),
            miniature_scale: self.lens_miniature_scale.get(),
            strip: StripSettings {
                center: self.screen_center.get(),
                range: self.screen_range.get(),
                transition: self.screen_transition.get(),
                angle: self.screen_angle.get(),
            },
        };
        let mut field = BlurField::new(&blur, &plane, &view);
        if self.focus_keep_targets_sharp {
            targets.iter().for_each(|target| field.keep_sharp(view.point_to_view(*target)));
        }
        Optics { view, focal_point, plane, field }
    }

    #[cfg(feature = "editor")]
    pub fn has_targets(&self) -> bool {
        !self.focus_targets.positions().is_empty()
    }

    pub fn has_plane(&self) -> bool {
        self.effect_enabled && self.applies("plane_tilt")
    }

    /// Whether the property called `name` has any effect, as the others are set.
    pub fn applies(&self, name: &str) -> bool {
        let (model, alignment) = (self.blur_model.value, self.plane_alignment.value);
        let layered = self.blur_method.value == BlurMethod::Layers;
        let group = name.split_once('_').map_or("", |(group, _)| group);
        match (group, name) {
            ("layers", _) => layered,
            (_, "blur_method") => true,
            (
                "focus" | "focal" | "plane" | "vertical" | "blur" | "near" | "far" | "lens" | "screen"
                | "bokeh" | "debug",
                _,
            ) if layered => false,
            (_, "focus_screen_position") => self.focus_mode.value == FocusMode::Auto,
            (_, "focus_distance") => self.focus_mode.value == FocusMode::Distance,
            (_, "focal_point") => self.focus_mode.value == FocusMode::Point,
            (_, "vertical_bias") => {
                model != BlurModel::Screen
                    && matches!(alignment, PlaneAlignment::View | PlaneAlignment::FocalPoint)
            }
            (_, "near_range" | "near_transition" | "far_range" | "far_transition") => {
                model == BlurModel::Band
            }
            ("plane", _) => model != BlurModel::Screen,
            ("lens", _) => model == BlurModel::Lens,
            ("screen", _) => model == BlurModel::Screen,
            _ => true,
        }
    }

    pub(super) fn warnings(&self) -> Vec<&'static str> {
        let camera = self.base();
        if !self.effect_enabled || !camera.is_inside_tree() {
            return vec![];
        }
        let attributes = camera.get_attributes().or_else(|| camera.get_world_3d()?.get_camera_attributes());
        let built_in_blur =
            attributes.is_some_and(|attributes| match attributes.try_cast::<CameraAttributesPractical>() {
                Ok(practical) => practical.is_dof_blur_far_enabled() || practical.is_dof_blur_near_enabled(),
                Err(other) => other.try_cast::<CameraAttributesPhysical>().is_ok(),
            });
        let lacks_targets =
            self.plane_alignment.value == PlaneAlignment::Targets && self.focus_targets.positions().len() < 2;
        let warnings = [
            (
                built_in_blur,
                "Godot's own depth of field is on as well, so the picture is blurred twice. \
                Use a CameraAttributesPractical with its near and far blur off, on the camera or the WorldEnvironment.",
            ),
            (render_path::falls_back(self.blur_method.value), render_path::FALLBACK_WARNING),
            (
                lacks_targets,
                "The Targets plane needs two or more focus targets to tilt. Add them, or choose another alignment.",
            ),
        ];
        warnings.into_iter().filter_map(|(applies, warning)| applies.then_some(warning)).collect()
    }
}
