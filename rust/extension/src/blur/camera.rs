//! The camera as the inspector and scripts see it.

use diorama_core::blur::bokeh::Bokeh;
use diorama_core::blur::field::{BlurModel, BlurSettings, SideSettings, StripSettings};
use diorama_core::blur::focus::FocusSettings;
use diorama_core::blur::look::Look;
use diorama_core::blur::method::BlurMethod;
use diorama_core::blur::optics::Optics;
use diorama_core::blur::plane::{PlaneAlignment, PlaneSettings};
use diorama_core::blur::{BlurQuality, DebugView, FocusMode};
use diorama_core::choice::Choice;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Camera3D, ICamera3D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use super::controller::Controller;
use super::inspector::Choices;
use super::settings::Settings;
use super::{methods, warnings};
use crate::properties::{self, Checked, Chosen, LARGE, NodeList, Number};
use crate::runtime::complaint::Complaint;
use crate::runtime::convert::{vec3, vector3};
use crate::runtime::frame;
use crate::runtime::server::{Sent, in_editor};

/// A camera with depth of field round a plane that can tilt, which makes a world look like a miniature.
///
/// Blur grows with distance from a plane through [member focal_point]. Out of the box it focuses on
/// whatever is in the middle of the picture. In the editor, the blur shows in the camera's Preview.
#[derive(GodotClass)]
#[class(tool, init, base = Camera3D)]
pub struct TiltShiftCamera {
    /// Off costs nothing, and leaves the picture as a [Camera3D] draws it.
    #[export]
    #[init(val = true)]
    effect_enabled: bool,

    /// Where to focus while there are no [member focus_targets].
    #[export_group(name = "Focus")]
    #[export]
    #[init(val = Chosen::new("focus_mode", FocusMode::Auto))]
    focus_mode: Chosen<FocusMode>,
    /// The point to autofocus on, from (0, 0) at the top left to (1, 1).
    #[export(range = (0.0, 1.0, 0.001))]
    #[init(val = Checked::new("focus_screen_position", Vector2::splat(0.5), 0.0..=1.0))]
    focus_screen_position: Checked<Vector2>,
    /// Metres ahead, for [constant FOCUS_MODE_DISTANCE]. Autofocus starts here too, until it has seen something.
    #[export(range = (0.0, 200.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Number::non_negative("focus_distance", 10.0))]
    focus_distance: Number,
    /// The goal of the focus in world space, before smoothing. Assigning it selects
    /// [constant FOCUS_MODE_POINT]. In a running game, targets and the other modes update it every frame.
    #[export]
    #[var(set = set_focal_point, hint = NONE, hint_string = "suffix:m")]
    #[init(val = Checked::position("focal_point"))]
    focal_point: Checked<Vector3>,
    /// Nodes to follow. While any is in the tree, the focus goes to their mean plus [member focus_offset].
    #[export]
    #[init(val = NodeList::new("focus_targets"))]
    focus_targets: NodeList,
    /// Added to the mean of [member focus_targets], in world space.
    #[export]
    #[var(hint = NONE, hint_string = "suffix:m")]
    #[init(val = Checked::position("focus_offset"))]
    focus_offset: Checked<Vector3>,
    /// Widens the sharp band until it holds the origin of every target.
    #[export]
    #[init(val = true)]
    focus_keep_targets_sharp: bool,
    /// Seconds for the focus to cover 63% of the way to its goal, at any frame rate. 0 is instant.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = Number::non_negative("focus_smoothing", 0.15))]
    focus_smoothing: Number,

    /// Which way the plane of focus faces, before [member plane_tilt] and [member plane_swing].
    #[export_group(name = "Plane")]
    #[export]
    #[init(val = Chosen::new("plane_alignment", PlaneAlignment::View))]
    plane_alignment: Chosen<PlaneAlignment>,
    /// Multiplies the world y of the plane's normal. 1 changes nothing; 0 stands the plane upright,
    /// so that a tower is sharp from foot to roof.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    #[init(val = Number::new("vertical_bias", 1.0, 0.0..=1000.0))]
    vertical_bias: Number,
    /// Radians. Positive leans the plane's top away from the camera.
    #[export(range = (-90.0, 90.0, 0.1, radians_as_degrees))]
    #[init(val = Number::angle("plane_tilt"))]
    plane_tilt: Number,
    /// Radians. Positive turns the plane's right side away from the camera.
    #[export(range = (-90.0, 90.0, 0.1, radians_as_degrees))]
    #[init(val = Number::angle("plane_swing"))]
    plane_swing: Number,

    /// How blur grows away from the plane.
    #[export_group(name = "Blur", prefix = "blur_")]
    #[export]
    #[init(val = Chosen::new("blur_model", BlurModel::Band))]
    blur_model: Chosen<BlurModel>,
    /// The largest blur radius, as a share of the viewport's height. At most 0.1.
    #[export(range = (0.0, 0.1, 0.0005))]
    #[init(val = Number::new("blur_size", 0.012, 0.0..=0.1))]
    blur_size: Number,
    /// Changes the blur's cost and smoothness, never its size.
    #[export]
    #[init(val = Chosen::new("blur_quality", BlurQuality::Medium))]
    blur_quality: Chosen<BlurQuality>,
    /// How the blur is drawn. See [method get_active_method].
    #[export]
    #[init(val = Chosen::new("blur_method", BlurMethod::Auto))]
    blur_method: Chosen<BlurMethod>,
    /// On, transparent things blur with the scene. Off, and always with [constant BLUR_METHOD_QUAD], they stay sharp.
    #[export]
    #[init(val = true)]
    blur_transparents: bool,

    /// Metres before the plane that stay sharp.
    #[export_group(name = "Near", prefix = "near_")]
    #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Number::non_negative("near_range", 1.5))]
    near_range: Number,
    /// Metres past [member near_range] over which blur rises to its full size. 0 is a hard cut.
    #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Number::non_negative("near_transition", 8.0))]
    near_transition: Number,
    /// Scales the blur on the camera's side of the plane.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Number::share("near_amount", 1.0))]
    near_amount: Number,

    /// Metres behind the plane that stay sharp.
    #[export_group(name = "Far", prefix = "far_")]
    #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Number::non_negative("far_range", 2.0))]
    far_range: Number,
    /// Metres past [member far_range] over which blur rises to its full size. 0 is a hard cut.
    #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Number::non_negative("far_transition", 14.0))]
    far_transition: Number,
    /// Scales the blur behind the plane, and of the sky.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Number::share("far_amount", 1.0))]
    far_amount: Number,

    /// The focal length over the aperture's diameter. Lower blurs more.
    #[export_group(name = "Lens", prefix = "lens_")]
    #[export(range = (0.5, 32.0, 0.01, or_greater, exp))]
    #[init(val = Number::new("lens_f_stop", 2.8, 0.01..=LARGE))]
    lens_f_stop: Number,
    /// Shoots the world as a model this many times smaller. 1 is life size; 87 is a model railway.
    #[export(range = (1.0, 500.0, 0.1, or_greater, exp))]
    #[init(val = Number::non_negative("lens_miniature_scale", 87.0))]
    lens_miniature_scale: Number,

    /// The middle of the sharp strip, as a share of the height from the top.
    #[export_group(name = "Screen", prefix = "screen_")]
    #[export(range = (0.0, 1.0, 0.001))]
    #[init(val = Number::new("screen_center", 0.5, -10.0..=10.0))]
    screen_center: Number,
    /// The share of the height that stays sharp on each side of [member screen_center].
    #[export(range = (0.0, 1.0, 0.001))]
    #[init(val = Number::non_negative("screen_range", 0.08))]
    screen_range: Number,
    /// The share of the height past [member screen_range] over which blur rises to its full size.
    #[export(range = (0.0, 1.0, 0.001))]
    #[init(val = Number::non_negative("screen_transition", 0.3))]
    screen_transition: Number,
    /// Radians. Positive turns the strip anticlockwise.
    #[export(range = (-180.0, 180.0, 0.1, radians_as_degrees))]
    #[init(val = Number::angle("screen_angle"))]
    screen_angle: Number,

    /// The corners of a blurred light. Under 3 makes a disc.
    #[export_group(name = "Bokeh", prefix = "bokeh_")]
    #[export(range = (0.0, 16.0, 1.0))]
    #[init(val = Checked::new("bokeh_blades", 0, 0.0..=16.0))]
    bokeh_blades: Checked<i64>,
    /// Radians. Turns the blades anticlockwise.
    #[export(range = (-180.0, 180.0, 0.1, radians_as_degrees))]
    #[init(val = Number::angle("bokeh_rotation"))]
    bokeh_rotation: Number,
    /// A blurred light's height over its width. 1 is round; 2 gives a cinema lens's ovals.
    #[export(range = (0.33, 3.0, 0.01))]
    #[init(val = Number::new("bokeh_anamorphic", 1.0, 0.33..=3.0))]
    bokeh_anamorphic: Number,
    /// 0 gives blurred lights a crisp rim, and 1 makes the blur a Gaussian.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Number::share("bokeh_softness", 0.0))]
    bokeh_softness: Number,
    /// Makes bright things stand out in the blur more than a real lens would. Flat areas keep their colour.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    #[init(val = Number::new("bokeh_highlight_boost", 0.0, 0.0..=4.0))]
    bokeh_highlight_boost: Number,

    /// How many slices [constant BLUR_METHOD_LAYERS] cuts depth into.
    #[export_group(name = "Layers", prefix = "layers_")]
    #[export(range = (2.0, 6.0, 1.0))]
    #[init(val = Checked::new("layers_count", 3, 2.0..=6.0))]
    layers_count: Checked<i64>,
    /// Metres to the end of the first slice, the only one drawn at full resolution.
    #[export(range = (1.0, 500.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = Number::new("layers_first_distance", 64.0, 0.01..=LARGE))]
    layers_first_distance: Number,

    /// Shows where the focus is, in place of the blur.
    #[export_group(name = "Debug", prefix = "debug_")]
    #[export]
    #[init(val = Chosen::new("debug_view", DebugView::None))]
    debug_view: Chosen<DebugView>,

    controller: Controller,
    inspector: Sent<(Choices, Vec<&'static str>)>,
    gizmo: Sent<(Optics, bool)>,
    outside_tree: Complaint,
    base: Base<Camera3D>,
}

#[godot_api]
impl TiltShiftCamera {
    /// Focuses on what is drawn at [member focus_screen_position]. Needs no colliders.
    #[constant]
    const FOCUS_MODE_AUTO: i32 = FocusMode::Auto as i32;
    /// Focuses on [member focal_point].
    #[constant]
    const FOCUS_MODE_POINT: i32 = FocusMode::Point as i32;
    /// Focuses [member focus_distance] metres ahead.
    #[constant]
    const FOCUS_MODE_DISTANCE: i32 = FocusMode::Distance as i32;
    /// Square to the view axis, as a lens's plane is.
    #[constant]
    const PLANE_ALIGNMENT_VIEW: i32 = PlaneAlignment::View as i32;
    /// Square to the line from the camera to the focal point.
    #[constant]
    const PLANE_ALIGNMENT_FOCAL_POINT: i32 = PlaneAlignment::FocalPoint as i32;
    /// Horizontal.
    #[constant]
    const PLANE_ALIGNMENT_GROUND: i32 = PlaneAlignment::Ground as i32;
    /// Through two or three [member focus_targets], or the best fit for more, turned as little as possible.
    #[constant]
    const PLANE_ALIGNMENT_TARGETS: i32 = PlaneAlignment::Targets as i32;
    /// A sharp band round the plane, then a linear rise, in metres.
    #[constant]
    const BLUR_MODEL_BAND: i32 = BlurModel::Band as i32;
    /// A thin lens on a frame 24 mm high.
    #[constant]
    const BLUR_MODEL_LENS: i32 = BlurModel::Lens as i32;
    /// A sharp strip across the picture, ignoring depth.
    #[constant]
    const BLUR_MODEL_SCREEN: i32 = BlurModel::Screen as i32;
    /// The cheapest, with softer bokeh.
    #[constant]
    const BLUR_QUALITY_LOW: i32 = BlurQuality::Low as i32;
    /// Suits most games.
    #[constant]
    const BLUR_QUALITY_MEDIUM: i32 = BlurQuality::Medium as i32;
    /// The closest to a real lens. Works out small blurs at full resolution.
    #[constant]
    const BLUR_QUALITY_HIGH: i32 = BlurQuality::High as i32;
    /// The best that the renderer has.
    #[constant]
    const BLUR_METHOD_AUTO: i32 = BlurMethod::Auto as i32;
    /// Compute passes. Forward+ and Mobile only.
    #[constant]
    const BLUR_METHOD_COMPOSITOR: i32 = BlurMethod::Compositor as i32;
    /// One fullscreen material, on any renderer.
    #[constant]
    const BLUR_METHOD_QUAD: i32 = BlurMethod::Quad as i32;
    /// No blur pass: farther slices of the scene are drawn at lower resolution. Ignores the focus.
    #[constant]
    const BLUR_METHOD_LAYERS: i32 = BlurMethod::Layers as i32;
    /// The blur itself.
    #[constant]
    const DEBUG_VIEW_NONE: i32 = DebugView::None as i32;
    /// Tints the near side red, what is sharp green, and the far side blue.
    #[constant]
    const DEBUG_VIEW_FOCUS: i32 = DebugView::Focus as i32;
    /// The radius, from black to white at the largest.
    #[constant]
    const DEBUG_VIEW_BLUR_SIZE: i32 = DebugView::BlurSize as i32;

    /// The focus has come to rest after a change.
    #[signal]
    pub(super) fn focus_settled();

    /// Sets [member focal_point], and selects [constant FOCUS_MODE_POINT].
    #[func]
    fn set_focal_point(&mut self, point: Vector3) {
        if self.focal_point.write(point) {
            self.focus_mode.value = FocusMode::Point;
        }
    }

    /// Makes [param target] the only one of [member focus_targets]; null clears them.
    /// [signal focus_settled] follows, even if the focus is there already.
    #[func]
    fn focus_on(&mut self, target: Option<Gd<Node3D>>) {
        self.focus_targets.write(target.iter().map(Gd::to_variant).collect::<VarArray>().upcast_any_array());
        self.controller.focus.set_off();
    }

    /// Moves the focus to its goal at once, as after a cut.
    #[func]
    fn snap_focus(&mut self) {
        self.controller.snap();
    }

    /// Where the focus is, after smoothing, in world space.
    #[func]
    fn get_current_focal_point(&self) -> Vector3 {
        self.optics_now().map_or(self.focal_point.read(), |optics| vector3(optics.focal_point))
    }

    /// The plane of focus, in world space. Its normal points away from the camera.
    #[func]
    fn get_focal_plane(&self) -> Plane {
        let plane = self.optics_or_complain().map(|optics| optics.plane);
        plane.map_or(Plane::new(Vector3::FORWARD, 0.0), |plane| {
            Plane::from_point_normal(vector3(plane.point), vector3(plane.normal))
        })
    }

    /// The blur radius at [param world_point], as a share of the viewport's height. It is negative
    /// on the near side, and 0 while [member effect_enabled] is off.
    #[func]
    fn get_blur_at(&self, world_point: Vector3) -> f32 {
        let optics = self.optics_or_complain().filter(|_| self.effect_enabled && world_point.is_finite());
        optics.map_or(0.0, |optics| optics.field.radius_at(optics.view.point_to_view(vec3(world_point))))
    }

    /// The method that draws the blur, once [constant BLUR_METHOD_AUTO] and any fallback are settled.
    #[func]
    fn get_active_method(&self) -> i32 {
        methods::resolve(self.blur_method.value).number()
    }

    fn optics_or_complain(&self) -> Option<Optics> {
        if self.outside_tree.is_new(!self.base().is_inside_tree()) {
            godot_error!(
                "Diorama: a TiltShiftCamera has no view outside the scene tree. Add it to the tree first."
            );
        }
        self.optics_now()
    }
}

#[godot_api]
impl ICamera3D for TiltShiftCamera {
    fn on_notification(&mut self, what: Node3DNotification) {
        if frame::follow(what, || self.to_gd().upcast()) == Some(false) {
            self.controller.focus.snap();
            self.controller.release(&self.to_gd());
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let name = property.property_name.to_string();
        // Loading a stored focal point would select its mode.
        if name == "focal_point" && self.focus_mode.value != FocusMode::Point {
            properties::hide(property, PropertyUsageFlags::STORAGE);
        }
        if !self.applies(&name) {
            properties::hide(property, PropertyUsageFlags::EDITOR);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::all(&self.base(), &self.settings()).into_iter().map(GString::from).collect()
    }
}

impl TiltShiftCamera {
    /// True if it blurs labels.
    pub(super) fn update(mut this: Gd<Self>, delta: f32) -> bool {
        let (camera, mut node) = (this.clone().upcast(), this.bind_mut());
        let settings = node.settings();
        let Some(outcome) = node.controller.update(&camera, &settings, delta) else { return false };
        if in_editor() {
            let shown =
                ((node.choices(), warnings::all(&camera, &settings)), (outcome.optics, node.has_plane()));
            let changed = (node.inspector.update(shown.0).is_some(), node.gizmo.update(shown.1).is_some());
            // Whoever hears these may call back into the camera.
            drop(node);
            if changed.0 {
                this.notify_property_list_changed();
                this.update_configuration_warnings();
            }
            if changed.1 {
                this.update_gizmos();
            }
        } else {
            node.focal_point.write(vector3(outcome.goal));
            drop(node);
            if outcome.settled {
                this.signals().focus_settled().emit();
            }
        }
        outcome.blurs_labels
    }

    pub fn optics_now(&self) -> Option<Optics> {
        self.controller.optics_now(&self.base(), &self.settings())
    }

    fn choices(&self) -> Choices {
        Choices {
            focus_mode: self.focus_mode.value,
            alignment: self.plane_alignment.value,
            model: self.blur_model.value,
            method: self.blur_method.value,
        }
    }

    pub fn applies(&self, name: &str) -> bool {
        self.choices().applies(name)
    }

    #[cfg(feature = "editor")]
    pub fn has_targets(&self) -> bool {
        !self.focus_targets.positions().is_empty()
    }

    pub fn has_plane(&self) -> bool {
        self.effect_enabled && self.applies("plane_tilt")
    }

    fn settings(&self) -> Settings {
        let plane = PlaneSettings {
            alignment: self.plane_alignment.value,
            vertical_bias: self.vertical_bias.get(),
            tilt: self.plane_tilt.get(),
            swing: self.plane_swing.get(),
        };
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
        let bokeh = Bokeh {
            blades: self.bokeh_blades.read() as i32,
            rotation: self.bokeh_rotation.get(),
            anamorphic: self.bokeh_anamorphic.get(),
            softness: self.bokeh_softness.get(),
            highlight_boost: self.bokeh_highlight_boost.get(),
        };
        Settings {
            enabled: self.effect_enabled,
            focus: FocusSettings {
                mode: self.focus_mode.value,
                screen_position: self.focus_screen_position.read().to_array().into(),
                distance: self.focus_distance.get(),
                point: self.focal_point.get(),
                targets: self.focus_targets.positions(),
                offset: self.focus_offset.get(),
                keeps_targets_sharp: self.focus_keep_targets_sharp,
                // The editor redraws only on a change, so easing there would stop part of the way.
                smoothing: if in_editor() { 0.0 } else { self.focus_smoothing.get() },
            },
            look: Look { plane, blur, bokeh },
            method: self.blur_method.value,
            quality: self.blur_quality.value,
            blurs_transparents: self.blur_transparents,
            slice_count: self.layers_count.read() as usize,
            first_cut: self.layers_first_distance.get(),
            debug_view: self.debug_view.value,
        }
    }
}
