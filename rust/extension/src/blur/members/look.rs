//! The members that say how the blur looks, for both nodes and for the resource.

/// Declares a class with these properties, and with others before them, after `blur_reference_distance`, and last.
macro_rules! class_with_look {
    ($(#[$($about:tt)*])* $class:ident: $base:ident { $($first:tt)* } { $($middle:tt)* } { $($last:tt)* }) => {
        #[derive(GodotClass)]
        $(#[$($about)*])*
        #[class(tool, init, base = $base)]
        pub struct $class {
            $($first)*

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
            /// Above 0, the ranges and transitions are as given when the focus is this many metres away, and scale with its
            /// distance, so that the look survives a zoom. So does a lens. For an orthographic camera, this is a size.
            #[export(range = (0.0, 200.0, 0.01, or_greater, suffix = "m"))]
            #[init(val = Number::non_negative("blur_reference_distance", 0.0))]
            blur_reference_distance: Number,

            $($middle)*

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

            $($last)*
            base: Base<$base>,
        }

        impl $class {
            pub(super) fn own_look(&self) -> Look {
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
                    half_blade: Bokeh::half_blade(self.bokeh_blades.read()),
                    rotation: self.bokeh_rotation.get(),
                    anamorphic: self.bokeh_anamorphic.get(),
                    softness: self.bokeh_softness.get(),
                    highlight_boost: self.bokeh_highlight_boost.get(),
                };
                Look { plane, blur, reference_distance: self.blur_reference_distance.get(), bokeh }
            }
        }
    };
}
pub(crate) use class_with_look;

/// Declares those properties' constants, and a class's other members.
macro_rules! api_with_look {
    ($class:ident { $($others:tt)* }) => {
        #[godot_api]
        impl $class {
            /// Square to the view axis, as a lens's plane is.
            #[constant]
            const PLANE_ALIGNMENT_VIEW: i32 = PlaneAlignment::View as i32;
            /// Square to the line from the camera to the focal point.
            #[constant]
            const PLANE_ALIGNMENT_FOCAL_POINT: i32 = PlaneAlignment::FocalPoint as i32;
            /// Horizontal.
            #[constant]
            const PLANE_ALIGNMENT_GROUND: i32 = PlaneAlignment::Ground as i32;
            /// Through two or three focus targets, or the best fit for more, turned as little as possible.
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

            $($others)*
        }
    };
}
pub(crate) use api_with_look;
