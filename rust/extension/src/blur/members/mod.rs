//! The members of the blur's classes, each declared once. A class brings in what they name from the
//! modules here.

mod functions;
mod look;
mod properties;

pub mod of_looks {
    pub use diorama_core::blur::bokeh::Bokeh;
    pub use diorama_core::blur::field::{BlurModel, BlurSettings, SideSettings, StripSettings};
    pub use diorama_core::blur::look::Look;
    pub use diorama_core::blur::plane::{PlaneAlignment, PlaneSettings};
    pub use godot::prelude::*;
    pub use godot::register::info::PropertyInfo;

    pub(crate) use super::look::{api_with_look, class_with_look};
    pub use crate::blur::inspector::Choices;
    pub use crate::properties::{Checked, Chosen, LARGE, Number};
}

pub mod of_nodes {
    pub use diorama_core::blur::focus::goal::FocusSettings;
    pub use diorama_core::blur::method::BlurMethod;
    pub use diorama_core::blur::{BlurQuality, DebugView, FocusMode};
    pub use godot::classes::tween::{EaseType, TransitionType};

    pub(crate) use super::functions::node_functions;
    pub use super::of_looks::*;
    pub(crate) use super::properties::node_properties;
    pub use crate::blur::controller::Controller;
    pub use crate::blur::node::BlurNode;
    pub use crate::blur::pull::Destination;
    pub use crate::blur::settings::Settings;
    pub use crate::blur::{idle, methods, queries, switches, transparents};
    pub use crate::properties::NodeList;
    pub use crate::runtime::convert::vector3;
    pub use crate::runtime::frame;
}
