//! The constants, signal and methods of both nodes.

macro_rules! node_functions {
    ($class:ident: $interface:ident, $notification:ident) => {
        api_with_look!($class {
            /// Focuses on what is drawn at [member focus_screen_position]. Needs no colliders.
            #[constant]
            const FOCUS_MODE_AUTO: i32 = FocusMode::Auto as i32;
            /// Focuses on [member focal_point].
            #[constant]
            const FOCUS_MODE_POINT: i32 = FocusMode::Point as i32;
            /// Focuses [member focus_distance] metres ahead.
            #[constant]
            const FOCUS_MODE_DISTANCE: i32 = FocusMode::Distance as i32;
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
            /// Several passes at reduced size, after the transparent things. Compatibility only.
            #[constant]
            const BLUR_METHOD_CANVAS: i32 = BlurMethod::Canvas as i32;
            /// The blur itself.
            #[constant]
            const DEBUG_VIEW_NONE: i32 = DebugView::None as i32;
            /// Tints the near side red, what is sharp green, and the far side blue.
            #[constant]
            const DEBUG_VIEW_FOCUS: i32 = DebugView::Focus as i32;
            /// The radius, from black to white at the largest.
            #[constant]
            const DEBUG_VIEW_BLUR_SIZE: i32 = DebugView::BlurSize as i32;

            /// The focus has caught up with a new subject, or has come to rest after moving.
            #[signal]
            fn focus_settled();

            /// Sets [member effect_enabled].
            #[func]
            fn set_effect_enabled(&mut self, enabled: bool) {
                if enabled && !self.effect_enabled {
                    transparents::prepare_soon(self.node());
                }
                self.effect_enabled = enabled;
                idle::stir();
            }

            /// Reads [member focal_point].
            #[func]
            fn get_focal_point(&self) -> Vector3 {
                queries::sleeping_goal(self).unwrap_or(self.focal_point.read())
            }

            /// Sets [member focal_point], and selects [constant FOCUS_MODE_POINT].
            #[func]
            fn set_focal_point(&mut self, point: Vector3) {
                if self.focal_point.write(point) {
                    self.focus_mode.value = FocusMode::Point;
                }
            }

            /// Sets [member focus_targets].
            #[func]
            fn set_focus_targets(&mut self, targets: AnyArray) {
                self.note_goal(self.get_focal_point());
                self.focus_targets.write_from(&self.node(), targets);
            }

            /// Makes [param target] the only one of [member focus_targets]; null clears them.
            /// [signal focus_settled] follows, even if the focus is there already.
            #[func]
            fn focus_on(&mut self, target: Option<Gd<Node3D>>) {
                self.set_focus_targets(target.iter().map(Gd::to_variant).collect::<VarArray>().upcast_any_array());
                self.controller.focus.set_off();
            }

            /// Takes the focus to a [Node3D], a [Vector3] or a distance in [param seconds], along one of [Tween]'s
            /// curves, and leaves it following that. The default is [constant Tween.TRANS_SINE] with
            /// [constant Tween.EASE_IN_OUT]. [signal focus_settled] comes at the end.
            #[func]
            fn pull_focus(
                &mut self,
                to: Variant,
                #[opt(default = 1.0)] seconds: f64,
                #[opt(default = TransitionType::SINE.ord())] transition: i32,
                #[opt(default = EaseType::IN_OUT.ord())] ease: i32,
            ) {
                let Some((destination, pull)) = self.controller.pulls.read(&to, seconds, transition, ease) else {
                    return;
                };
                queries::begin_pull(self, pull);
                idle::stir();
                match destination {
                    Destination::Target(target) => return self.focus_on(Some(target)),
                    Destination::Point(point) => {
                        self.focus_on(None);
                        self.set_focal_point(point);
                    }
                    Destination::Distance(metres) => {
                        self.focus_on(None);
                        self.focus_distance.write(metres);
                        self.focus_mode.value = FocusMode::Distance;
                    }
                }
            }

            /// Moves the focus to its goal at once. A cut of the camera does this by itself; call it when the
            /// world changes before a camera that stays.
            #[func]
            fn snap_focus(&mut self) {
                self.controller.focus.snap();
            }

            /// Where the focus is, after smoothing, in world space.
            #[func]
            fn get_current_focal_point(&self) -> Vector3 {
                queries::optics(self).map_or(self.focal_point.read(), |optics| vector3(optics.focal_point))
            }

            /// The plane of focus, in world space. Its normal points away from the camera.
            #[func]
            fn get_focal_plane(&self) -> Plane {
                queries::focal_plane(self)
            }

            /// The blur radius at [param world_point], as a share of the viewport's height. It is negative
            /// on the near side, and 0 while the blur is off.
            #[func]
            fn get_blur_at(&self, world_point: Vector3) -> f32 {
                queries::blur_at(self, world_point)
            }

            /// The method that draws the blur, once [constant BLUR_METHOD_AUTO] and any fallback are settled.
            #[func]
            fn get_active_method(&self) -> i32 {
                methods::resolve(&self.settings(), self.node().get_viewport().as_ref()) as i32
            }

            /// Switches every camera's blur off, or lets it be on, as for an options menu. It starts as the
            /// project setting [code]diorama/blur/enabled[/code].
            #[func]
            fn set_blur_allowed(allowed: bool) {
                switches::set_blur_allowed(allowed);
            }

            /// See [method set_blur_allowed].
            #[func]
            fn is_blur_allowed() -> bool {
                switches::is_blur_allowed()
            }

            /// Holds every camera's [member blur_quality] to at most [param quality]. It starts as the project
            /// setting [code]diorama/blur/quality_limit[/code].
            #[func]
            fn set_quality_limit(quality: i64) {
                switches::set_quality_limit(quality);
            }

            /// See [method set_quality_limit].
            #[func]
            fn get_quality_limit() -> i32 {
                switches::quality_limit() as i32
            }

            #[func]
            fn _prepare(&self) {
                queries::prepare(self);
            }

            #[func]
            fn _inspect_shader(&self, shader: Rid) {
                transparents::answer(self.node().instance_id(), shader);
            }
        });

        #[godot_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: $notification) {
                match frame::follow(what, || self.node()).inspect(|_| idle::stir()) {
                    Some(true) => transparents::prepare_soon(self.node()),
                    Some(false) => self.controller.leave_tree(),
                    None => {}
                }
            }

            fn on_validate_property(&self, property: &mut PropertyInfo) {
                self.choices().validate(property);
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                queries::warnings(self).into_iter().map(GString::from).collect()
            }
        }
    };
}
pub(crate) use node_functions;
