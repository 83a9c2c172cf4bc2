//! The properties of both nodes, and the plain settings that they make.

macro_rules! node_properties {
    ($(#[$($about:tt)*])* $class:ident: $base:ident) => {
        class_with_look! {
            $(#[$($about)*])*
            $class: $base {
                /// Off costs nothing, and leaves the picture as a [Camera3D] draws it.
                #[export]
                #[var(set = set_effect_enabled)]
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
                /// Metres ahead, for [constant FOCUS_MODE_DISTANCE].
                #[export(range = (0.0, 200.0, 0.01, or_greater, suffix = "m"))]
                #[init(val = Number::non_negative("focus_distance", 10.0))]
                focus_distance: Number,
                /// Autofocus ignores what is nearer than this, such as a held weapon or a windscreen.
                #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
                #[init(val = Number::non_negative("focus_min_distance", 0.0))]
                focus_min_distance: Number,
                /// Autofocus ignores what is farther than this. 0 sets no limit.
                #[export(range = (0.0, 1000.0, 0.01, or_greater, suffix = "m"))]
                #[init(val = Number::non_negative("focus_max_distance", 0.0))]
                focus_max_distance: Number,
                /// The goal of the focus in world space, before smoothing. Assigning it selects
                /// [constant FOCUS_MODE_POINT]. In a running game, targets and the other modes update it every frame.
                #[export]
                #[var(get = get_focal_point, set = set_focal_point, hint = NONE, hint_string = "suffix:m")]
                #[init(val = Checked::position("focal_point"))]
                focal_point: Checked<Vector3>,
                /// Nodes to follow. While any is in the tree, the focus goes to their mean plus [member focus_offset].
                /// An animation may key it with paths from this node.
                #[export]
                #[var(set = set_focus_targets)]
                #[init(val = NodeList::new("focus_targets"))]
                focus_targets: NodeList,
                /// Added to the mean of [member focus_targets], in world space.
                #[export]
                #[var(hint = NONE, hint_string = "suffix:m")]
                #[init(val = Checked::position("focus_offset"))]
                focus_offset: Checked<Vector3>,
                /// Widens the sharp band until it holds the origin of every target, and while autofocus changes subject.
                #[export]
                #[init(val = true)]
                focus_keep_targets_sharp: bool,
                /// Seconds for the focus to cover 63% of the way to a new subject, at any frame rate. 0 is instant.
                /// A subject that moves, and a camera that does, are followed with no lag.
                #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
                #[init(val = Number::non_negative("focus_smoothing", 0.15))]
                focus_smoothing: Number,

                /// A set of plane, blur and bokeh settings that replaces this node's own. There are six in
                /// [code]res://addons/diorama/looks/[/code].
                #[export_group(name = "Look")]
                #[export]
                look: Option<Gd<TiltShiftLook>>,
                /// Seconds over which a running game blends to a newly assigned [member look].
                #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
                #[init(val = Number::non_negative("look_blend_time", 0.0))]
                look_blend_time: Number,
            } {
                /// Changes the blur's cost and smoothness, never its size.
                #[export]
                #[init(val = Chosen::new("blur_quality", BlurQuality::Medium))]
                blur_quality: Chosen<BlurQuality>,
                /// How the blur is drawn. See [method get_active_method].
                #[export]
                #[init(val = Chosen::new("blur_method", BlurMethod::Auto))]
                blur_method: Chosen<BlurMethod>,
                /// On, transparent things blur by their own depth. Off, and always with [constant BLUR_METHOD_QUAD], they stay sharp.
                #[export]
                #[init(val = true)]
                blur_transparents: bool,
            } {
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
            }
        }

        #[godot_dyn]
        impl BlurNode for $class {
            fn is_enabled(&self) -> bool {
                self.effect_enabled && switches::is_blur_allowed()
            }

            fn settings(&self) -> Settings {
                let farthest = self.focus_max_distance.get();
                Settings {
                    focus: FocusSettings {
                        mode: self.focus_mode.value,
                        screen_position: self.focus_screen_position.read().to_array().into(),
                        range: self.focus_min_distance.get()..=if farthest > 0.0 { farthest } else { f32::MAX },
                        distance: self.focus_distance.get(),
                        point: self.focal_point.get(),
                        targets: self.focus_targets.placed(),
                        offset: self.focus_offset.get(),
                        keeps_targets_sharp: self.focus_keep_targets_sharp,
                        smoothing: self.focus_smoothing.get(),
                    },
                    look: self.look.as_ref().map_or_else(|| self.own_look(), |look| look.bind().own_look()),
                    look_number: self.look.as_ref().map_or(0, |look| look.instance_id().to_i64() as u64),
                    look_blend_time: self.look_blend_time.get(),
                    method: self.blur_method.value,
                    quality: self.blur_quality.value.min(switches::quality_limit()),
                    blurs_transparents: self.blur_transparents,
                    slice_count: self.layers_count.read() as usize,
                    first_cut: self.layers_first_distance.get(),
                    debug_view: self.debug_view.value,
                }
            }

            fn choices(&self) -> Choices {
                Choices {
                    focus_mode: self.focus_mode.value,
                    method: self.blur_method.value,
                    own_look: self.look.is_none().then_some((self.blur_model.value, self.plane_alignment.value)),
                }
            }

            fn controller(&self) -> &Controller {
                &self.controller
            }

            fn controller_mut(&mut self) -> &mut Controller {
                &mut self.controller
            }

            fn note_goal(&mut self, goal: Vector3) {
                self.focal_point.write(goal);
            }

            fn node(&self) -> Gd<Node> {
                self.to_gd().upcast()
            }
        }
    };
}
pub(crate) use node_properties;
