//! The foliage node as the inspector and scripts see it.

use diorama_core::foliage::bounds::Bounds;
use diorama_core::foliage::formula::Viewer;
use diorama_core::foliage::tables::MAX_HIDEABLE;
use diorama_core::foliage::{BoundsMode, FadeStyle, MAX_REVEAL_TARGETS};
use glam::Vec3;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::notify::Node3DNotification;
use godot::classes::{IMultiMeshInstance3D, Material, Mesh, MultiMesh, MultiMeshInstance3D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use super::batches::{MESHES, MULTIMESHES};
use super::driver::{Driver, Settings};
use super::shape::Shape;
use super::uniforms::Role;
use super::zone::{self, PlacedZone};
use super::{mesh_swap, moved};
use crate::properties::{self, CameraSlot, Checked, Chosen, NodeList, Number};
use crate::runtime::complaint::Complaint;
use crate::runtime::convert::{affine, vec3};
use crate::runtime::frame;
use crate::runtime::monitors;
use crate::runtime::server::{Renderer, Sent, in_editor, renderer};

const FLAT_MULTIMESH: &str = "A MultiMesh with 2D transforms cannot fade. Set its transform format to 3D.";

/// The bounds, with the start distance and the length of the fade.
type FadeVolume = (Bounds, f32, f32);

/// Trees, bushes and grass that fade as a whole when the camera comes near.
///
/// It keeps your own materials and changes none of your resources. Give it a [MultiMesh], or put a
/// scatter tool's node below it. [FoliageFadeZone]s act on it too.
#[derive(GodotClass)]
#[class(tool, init, base = MultiMeshInstance3D)]
pub struct FadingFoliage {
    /// Off draws as a [MultiMeshInstance3D] does.
    #[export]
    #[var(set = set_fade_enabled)]
    #[init(val = true)]
    fade_enabled: bool,
    /// Fades in the editor's views too.
    #[export]
    preview_in_editor: bool,

    /// How an instance goes away.
    #[export_group(name = "Fade", prefix = "fade_")]
    #[export]
    #[init(val = Chosen::new("fade_style", FadeStyle::Dither))]
    fade_style: Chosen<FadeStyle>,
    /// Off leaves only [member reveal_targets] and zones.
    #[export]
    #[init(val = true)]
    fade_near_camera: bool,
    /// Empty, each view fades by its own camera. Set, only that camera's view fades, so a minimap keeps its trees.
    #[export]
    fade_camera: CameraSlot,
    /// Within this many metres of its bounds, an instance is fully faded.
    #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Number::non_negative("fade_start_distance", 0.5))]
    fade_start_distance: Number,
    /// Metres past [member fade_start_distance] over which an instance comes back.
    #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Number::non_negative("fade_length", 1.5))]
    fade_length: Number,
    /// The least that the camera and the targets leave of an instance. Zones and hiding go further.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Number::share("fade_min_opacity", 0.0))]
    fade_min_opacity: Number,
    /// At 0, opacity follows distance. Above 0, an instance fades all the way out or in over this
    /// many seconds, so that none rests half faded.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = Number::non_negative("fade_time", 0.0))]
    fade_time: Number,
    /// Off, a dithered instance keeps its shadow.
    #[export]
    fade_shadows: bool,

    /// Where the tapered cylinder that stands for an instance comes from.
    #[export_group(name = "Bounds", prefix = "bounds_")]
    #[export]
    #[init(val = Chosen::new("bounds_mode", BoundsMode::Auto))]
    bounds_mode: Chosen<BoundsMode>,
    /// From the instance's origin up, in the mesh's units.
    #[export(range = (0.0, 50.0, 0.01, or_greater))]
    #[init(val = Number::non_negative("bounds_height", 6.0))]
    bounds_height: Number,
    /// At the foot, in the mesh's units.
    #[export(range = (0.0, 20.0, 0.01, or_greater))]
    #[init(val = Number::non_negative("bounds_bottom_radius", 0.5))]
    bounds_bottom_radius: Number,
    /// At the top, in the mesh's units.
    #[export(range = (0.0, 20.0, 0.01, or_greater))]
    #[init(val = Number::non_negative("bounds_top_radius", 2.0))]
    bounds_top_radius: Number,

    /// Instances between the camera and any of these fade too. The 8 nearest the camera count.
    #[export_group(name = "Reveal", prefix = "reveal_")]
    #[export]
    #[var(set = set_reveal_targets)]
    #[init(val = NodeList::new("reveal_targets"))]
    reveal_targets: NodeList,
    /// An instance starts to fade this many metres from the line of sight to a target, and is gone at half that.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Number::non_negative("reveal_radius", 0.75))]
    reveal_radius: Number,
    /// From each target's origin to the point that must be seen, in world space.
    #[export]
    #[var(hint = NONE, hint_string = "suffix:m")]
    #[init(val = Checked::position("reveal_offset"))]
    reveal_offset: Checked<Vector3>,

    /// Which nodes below this one fade too, even if added later. The nearest [FadingFoliage] owns a
    /// node, and the group `no_fade` opts a branch out.
    #[export_group(name = "Scope")]
    #[export(flags = (MultiMeshes = 1, Meshes = 2))]
    #[var(set = set_include_children)]
    #[init(val = MULTIMESHES)]
    include_children: i64,
    /// Zones with any of these in their [member FoliageFadeZone.zone_layers] act on this node.
    #[export(flags = (Layer_1, Layer_2, Layer_3, Layer_4, Layer_5, Layer_6, Layer_7, Layer_8))]
    #[init(val = 1)]
    zone_mask: i64,

    pub(super) driver: Driver,
    /// Keeps the own mesh's bounds measured for queries and the gizmo, while nothing else does.
    own_shape: Option<std::rc::Rc<Shape>>,
    shown_in_editor: Sent<(BoundsMode, Option<FadeVolume>, Vec<&'static str>)>,
    bad_index: Complaint,
    flat_multimesh: Complaint,
    too_many_targets: Complaint,
    base: Base<MultiMeshInstance3D>,
}

#[godot_api]
impl FadingFoliage {
    /// Leaves out more and more pixels.
    #[constant]
    const FADE_STYLE_DITHER: i32 = FadeStyle::Dither as i32;
    /// Shrinks toward the base.
    #[constant]
    const FADE_STYLE_SHRINK: i32 = FadeStyle::Shrink as i32;
    /// Presses down to the base.
    #[constant]
    const FADE_STYLE_FLATTEN: i32 = FadeStyle::Flatten as i32;
    /// Measures the mesh: close round the trunk, yet holding the whole crown.
    #[constant]
    const BOUNDS_MODE_AUTO: i32 = BoundsMode::Auto as i32;
    /// Uses [member bounds_height] and the two radii.
    #[constant]
    const BOUNDS_MODE_CUSTOM: i32 = BoundsMode::Custom as i32;
    /// The flag of [member include_children] for [MultiMeshInstance3D]s.
    #[constant]
    const INCLUDE_CHILDREN_MULTIMESHES: i64 = MULTIMESHES;
    /// The flag of [member include_children] for [MeshInstance3D]s.
    #[constant]
    const INCLUDE_CHILDREN_MESHES: i64 = MESHES;

    /// Sets [member fade_enabled].
    #[func]
    fn set_fade_enabled(&mut self, enabled: bool) {
        self.fade_enabled = enabled;
        self.settle_soon();
    }

    /// Sets [member reveal_targets].
    #[func]
    fn set_reveal_targets(&mut self, targets: AnyArray) {
        self.reveal_targets.write_from(&self.to_gd(), targets);
    }

    /// Sets [member include_children].
    #[func]
    fn set_include_children(&mut self, flags: i64) {
        self.include_children = flags;
        self.settle_soon();
    }

    /// How much is left of an instance of this node's own MultiMesh, from 0 to 1, as
    /// [member fade_camera] or else the viewport's camera sees it.
    #[func]
    fn get_instance_opacity(&mut self, index: i64) -> f32 {
        let Some(multimesh) = self.multimesh_holding(index) else { return 1.0 };
        let is_solid = multimesh.get_transform_format() == TransformFormat::TRANSFORM_3D;
        let Some(bounds) =
            self.own_bounds().filter(|_| self.fade_enabled && is_solid && self.base().is_inside_tree())
        else {
            return 1.0;
        };
        let mut node = self.to_gd().upcast::<Node3D>();
        let instance =
            affine(node.get_global_transform_interpolated() * multimesh.get_instance_transform(index as i32));
        let settings = self.settings();
        self.driver.opacity(&node, &settings, &zone::all_active(), index as u32, instance, bounds)
    }

    /// Takes an instance of this node's own MultiMesh out of every view, with its shadow, or brings
    /// it back. That takes [member fade_time].
    #[func]
    fn set_instance_hidden(&mut self, index: i64, hidden: bool) {
        if self.multimesh_holding(index).is_none() || self.driver.state.hidden.get(index as usize) == hidden {
            return;
        }
        if index as usize >= MAX_HIDEABLE {
            return godot_error!(
                "Diorama: only the first {MAX_HIDEABLE} instances can be hidden. Split the MultiMesh."
            );
        }
        let state = &mut self.driver.state;
        state.hidden.toggle(index as usize);
        if state.is_running() {
            state.fades.set_hidden(index as u32, hidden);
        }
    }

    /// Picks up edits to materials, meshes and instances at once. Otherwise most show within a quarter of a second.
    #[func]
    fn refresh(&mut self) {
        mesh_swap::forget_sharing();
        self.driver.batches.search_again();
        self.driver.library.poll(usize::MAX, true);
        self.settle();
    }

    /// A copy of [param source] that this node fades, for tools that draw [param mesh] through the
    /// [RenderingServer]. It follows edits to [param source], and fades by distance whatever [member fade_time] is.
    #[func]
    fn make_material(
        &mut self,
        source: Option<Gd<Material>>,
        mesh: Option<Gd<Mesh>>,
    ) -> Option<Gd<Material>> {
        let Some(mesh) = mesh else {
            godot_error!(
                "Diorama: make_material needs the mesh, to measure its bounds. Pass the one that the material is drawn on."
            );
            return source;
        };
        if renderer() == Renderer::Headless {
            return source;
        }
        self.driver.choose_effects(self.fade_style.value, std::iter::empty());
        let faded = self.driver.library.get(source, &Shape::of(&mesh), Role::Raw);
        self.send_requests();
        let faded = faded.borrow();
        if faded.is_ready() { faded.drawn() } else { Some(faded.copy.clone().upcast()) }
    }

    #[func]
    fn _settle(&mut self) {
        self.driver.batches.notice(moved::take(self.base().instance_id()));
        self.settle();
    }

    #[func]
    fn _inspect_shader(&mut self, shader: Rid) {
        monitors::POLLING.time(|| {
            self.driver.library.answer(shader);
            self.send_requests();
            if !self.driver.library.is_waiting() {
                self.driver.batches.put_on();
            }
        });
    }
}

impl FadingFoliage {
    fn is_active(&self) -> bool {
        self.fade_enabled && (self.preview_in_editor || !in_editor()) && renderer() != Renderer::Headless
    }

    fn send_requests(&mut self) {
        if self.base().is_inside_tree() {
            self.driver.library.send_requests(&mut self.to_gd().upcast());
        }
    }

    /// After the running scripts have finished setting things up, but in time for a stock material's
    /// shader to arrive before the frame is drawn.
    fn settle_soon(&mut self) {
        if self.base().is_inside_tree() {
            self.base_mut().call_deferred("_settle", &[]);
        }
    }

    fn settle(&mut self) {
        if self.is_active() && self.base().is_inside_tree() {
            self.driver.settle(&self.to_gd().upcast(), &self.settings(), &zone::all_active());
        }
        self.send_requests();
    }

    /// True if the editor should show the node afresh.
    pub(super) fn update(&mut self, delta: f32, zones: &[PlacedZone]) -> bool {
        if self.is_active() {
            let (node, settings) = monitors::FOLIAGE.time(|| {
                let (node, settings) = (self.to_gd().upcast(), self.settings());
                self.driver.settle(&node, &settings, zones);
                self.driver.advance(&node, &settings, zones, delta);
                (node, settings)
            });
            monitors::POLLING.time(|| self.driver.poll(&node, &settings));
            if self.driver.batches.own().is_some_and(|own| own.extent.is_none())
                && self.flat_multimesh.is_new(self.is_flat())
                && !in_editor()
            {
                godot_warn!("Diorama: {}: {FLAT_MULTIMESH}", node.get_path());
            }
        } else {
            self.driver.release();
        }
        in_editor() && {
            let shown = (self.bounds_mode.value, self.fade_volume(), self.warnings());
            self.shown_in_editor.update(shown).is_some()
        }
    }

    pub fn has_custom_bounds(&self) -> bool {
        self.bounds_mode.value == BoundsMode::Custom
    }

    fn custom_bounds(&self) -> Option<Bounds> {
        let custom = || {
            Bounds::from_origin(
                self.bounds_height.get(),
                self.bounds_bottom_radius.get(),
                self.bounds_top_radius.get(),
            )
        };
        self.has_custom_bounds().then(custom)
    }

    fn own_bounds(&mut self) -> Option<Bounds> {
        let mesh = self.base().get_multimesh().and_then(|multimesh| multimesh.get_mesh());
        self.own_shape = mesh.map(|mesh| Shape::of(&mesh));
        self.custom_bounds().or(self.own_shape.as_ref().map(|shape| shape.bounds))
    }

    pub fn fade_volume(&mut self) -> Option<FadeVolume> {
        Some((self.own_bounds()?, self.fade_start_distance.get(), self.fade_length.get()))
    }

    fn settings(&self) -> Settings {
        let only_camera = self.fade_camera.read();
        let mut targets: Vec<Vec3> = self
            .reveal_targets
            .placed()
            .into_iter()
            .map(|(_, target)| target + self.reveal_offset.get())
            .collect();
        if targets.len() > MAX_REVEAL_TARGETS {
            if self.too_many_targets.is_new(true) {
                godot_warn!(
                    "Diorama: {} has {} reveal targets, so only the {MAX_REVEAL_TARGETS} nearest the camera count. Remove the rest.",
                    self.base().get_path(),
                    targets.len()
                );
            }
            let camera = only_camera
                .clone()
                .or_else(|| self.base().get_viewport()?.get_camera_3d())
                .filter(|camera| camera.is_inside_tree());
            let eye = camera.map_or(Vec3::ZERO, |camera| vec3(camera.get_global_position()));
            targets.sort_by(|a, b| a.distance(eye).total_cmp(&b.distance(eye)));
            targets.truncate(MAX_REVEAL_TARGETS);
        }
        Settings {
            style: self.fade_style.value,
            min_opacity: self.fade_min_opacity.get(),
            time: self.fade_time.get(),
            shadows: self.fade_shadows,
            custom_bounds: self.custom_bounds(),
            include_children: self.include_children,
            zone_mask: self.zone_mask,
            only_camera,
            viewer: Viewer {
                position: Vec3::ZERO,
                forward: Vec3::NEG_Z,
                orthographic: false,
                fades_near: self.fade_near_camera,
                start_distance: self.fade_start_distance.get(),
                length: self.fade_length.get(),
                targets,
                reveal_radius: self.reveal_radius.get(),
            },
        }
    }

    fn multimesh_holding(&self, index: i64) -> Option<Gd<MultiMesh>> {
        let multimesh = self.base().get_multimesh();
        let count = multimesh.as_ref().map_or(0, |multimesh| multimesh.get_instance_count());
        let holds = (0..count.into()).contains(&index);
        if self.bad_index.is_new(!holds) {
            godot_error!(
                "Diorama: there is no instance {index}: this node's own MultiMesh has {count}. Give an index from 0 to under that."
            );
        }
        multimesh.filter(|_| holds)
    }

    fn is_flat(&self) -> bool {
        self.base().get_multimesh().is_some_and(|multimesh| {
            multimesh.get_instance_count() > 0
                && multimesh.get_transform_format() != TransformFormat::TRANSFORM_3D
        })
    }

    fn warnings(&self) -> Vec<&'static str> {
        let has_mesh = self.base().get_multimesh().is_some_and(|multimesh| multimesh.get_mesh().is_some());
        let has_children = self.include_children != 0 && self.base().get_child_count() > 0;
        let warnings = [
            (self.is_flat(), FLAT_MULTIMESH),
            (
                !has_mesh && !has_children,
                "There is nothing to fade. Give this node a MultiMesh with a mesh, or put a scatter tool's node below it.",
            ),
        ];
        warnings.into_iter().filter_map(|(applies, warning)| applies.then_some(warning)).collect()
    }
}

#[godot_api]
impl IMultiMeshInstance3D for FadingFoliage {
    fn on_notification(&mut self, what: Node3DNotification) {
        let is_in_tree = frame::follow(what, || self.to_gd().upcast());
        match is_in_tree {
            Some(true) => self.settle_soon(),
            Some(false) => self.driver.release(),
            None => {}
        }
    }

    /// Only listens: assigning any of these, even unchanged, wipes ours in the server.
    fn on_set(&mut self, property: StringName, _value: Variant) -> bool {
        if let Some(own) = self.driver.batches.own().filter(|_| {
            ["material_override", "material_overlay", "multimesh"].iter().any(|name| property == *name)
        }) {
            own.extent = None;
        }
        false
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let name = property.property_name.to_string();
        if name.starts_with("bounds_") && name != "bounds_mode" && self.bounds_mode.value == BoundsMode::Auto
        {
            properties::hide(property, PropertyUsageFlags::EDITOR);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings().into_iter().map(GString::from).collect()
    }
}
