//! The GLSL of each of the compositor's passes, in each of its variants.

use super::BlurQuality;
use super::passes::{GridParams, Params, glsl_header};
use crate::choice::{Choice, choice};
use crate::shader_files;

choice!(
    /// The last three are the composite again, as a blended triangle. Blurred alpha takes two draws:
    /// one takes away what is covered, and the next adds what covers it.
    Pass {
        DepthGrid = "depth grid",
        Prefilter = "prefilter",
        Gather = "gather",
        Composite = "composite",
        BlendColor = "blend color",
        RemoveAlpha = "remove alpha",
        AddAlpha = "add alpha",
    }
);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Compute,
    Vertex,
    Fragment,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variation {
    pub quality: BlurQuality,
    pub multisampled_depth: bool,
}

impl Variation {
    pub fn all() -> impl Iterator<Item = Self> {
        let both = |&quality| [false, true].map(|multisampled_depth| Self { quality, multisampled_depth });
        BlurQuality::ALL.iter().flat_map(both)
    }
}

impl Pass {
    /// Tells it from every other pass and variation, and can name a file.
    pub fn name(self, variation: Variation) -> String {
        let multisampled = if variation.multisampled_depth { " msaa" } else { "" };
        format!("{} {}{multisampled}", self.label(), variation.quality.label())
            .to_lowercase()
            .replace(' ', "_")
    }

    pub fn sources(self, variation: Variation) -> Vec<(Stage, String)> {
        let push_constants = if self == Self::DepthGrid { GridParams::GLSL } else { Params::GLSL };
        let source = |file: &str, flag: Option<&str>| {
            let flags: Vec<&str> = flag
                .into_iter()
                .chain(variation.multisampled_depth.then_some("MULTISAMPLED_DEPTH"))
                .collect();
            glsl_header(variation.quality, push_constants)
                + &shader_files::source(&format!("{file}.glsl"), &flags)
        };
        let compute = |file| vec![(Stage::Compute, source(file, None))];
        match self {
            Self::DepthGrid => compute("autofocus/depth_grid"),
            Self::Prefilter => compute("compositor/prefilter"),
            Self::Gather => compute("compositor/gather"),
            Self::Composite => compute("compositor/composite_compute"),
            Self::BlendColor | Self::RemoveAlpha | Self::AddAlpha => vec![
                (Stage::Vertex, source("compositor/composite_raster", Some("VERTEX_STAGE"))),
                (
                    Stage::Fragment,
                    source("compositor/composite_raster", (self == Self::AddAlpha).then_some("ADDS_ALPHA")),
                ),
            ],
        }
    }
}
