//! The GLSL of each of the compositor's passes, in each of its variants.

use super::BlurQuality;
use super::passes::{GridParams, Params, glsl_header};
use crate::choice::{Choice, choice};
use crate::shader_files;

choice!(
    /// `ResolveKeys` is `ReadKeys` and `RestoreDepth` in one, for a depth buffer that compute can write.
    /// The last three are the composite again, as a blended triangle. Blurred alpha takes two draws:
    /// one takes away what is covered, and the next adds what covers it.
    Pass {
        DepthGrid = "depth grid",
        Keep = "keep",
        ReadKeys = "read keys",
        ResolveKeys = "resolve keys",
        RestoreDepth = "restore depth",
        Split = "split",
        Steady = "steady",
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
    /// Transparent things have been split from what is behind them.
    pub has_veils: bool,
}

impl Pass {
    /// Each pass, in each variation that it has.
    pub fn all_variants() -> Vec<(Self, Variation)> {
        let mut all = vec![];
        for (&pass, &quality) in
            Self::ALL.iter().flat_map(|pass| BlurQuality::ALL.iter().map(move |it| (pass, it)))
        {
            for [multisampled_depth, has_veils] in
                [[false, false], [false, true], [true, false], [true, true]]
            {
                let variation = Variation { quality, multisampled_depth, has_veils };
                all.extend((pass.narrow(variation) == variation).then_some((pass, variation)));
            }
        }
        all
    }

    /// Without what makes no difference to this pass, so that it is compiled no more often than it must be.
    pub fn narrow(self, variation: Variation) -> Variation {
        use Pass::*;
        let reads_depth = !matches!(self, Keep | RestoreDepth | Split | Gather);
        let is_for_any_quality = matches!(self, DepthGrid | Keep | ReadKeys | ResolveKeys | RestoreDepth);
        Variation {
            quality: if is_for_any_quality { BlurQuality::Medium } else { variation.quality },
            multisampled_depth: (variation.multisampled_depth && reads_depth) || self == ResolveKeys,
            has_veils: variation.has_veils && !is_for_any_quality && self != Split,
        }
    }

    /// Tells it from every other pass and variation, and can name a file.
    pub fn name(self, variation: Variation) -> String {
        let multisampled = if variation.multisampled_depth { " msaa" } else { "" };
        let veils = if variation.has_veils { " veils" } else { "" };
        format!("{} {}{multisampled}{veils}", self.label(), variation.quality.label())
            .to_lowercase()
            .replace(' ', "_")
    }

    pub fn sources(self, variation: Variation) -> Vec<(Stage, String)> {
        let push_constants = if self == Self::DepthGrid { GridParams::GLSL } else { Params::GLSL };
        let flags = [
            (variation.multisampled_depth, "MULTISAMPLED_DEPTH"),
            (variation.has_veils, "VEILS"),
            (self == Self::ResolveKeys, "WRITES_RESOLVED_DEPTH"),
            (self == Self::AddAlpha, "ADDS_ALPHA"),
        ];
        let flags: Vec<&str> =
            flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).collect();
        let source = |file: &str| {
            glsl_header(variation.quality, push_constants)
                + &shader_files::source(&format!("{file}.glsl"), &flags)
        };
        let compute = |file| vec![(Stage::Compute, source(file))];
        let raster = |file| vec![(Stage::Vertex, source("common/triangle")), (Stage::Fragment, source(file))];
        match self {
            Self::DepthGrid => compute("autofocus/depth_grid"),
            Self::Keep => compute("transparents/keep"),
            Self::ReadKeys | Self::ResolveKeys => compute("transparents/read_keys"),
            Self::RestoreDepth => raster("transparents/restore_depth"),
            Self::Split => compute("transparents/split"),
            Self::Steady => compute("compositor/steady"),
            Self::Prefilter => compute("compositor/prefilter"),
            Self::Gather => compute("compositor/gather"),
            Self::Composite => compute("compositor/composite_compute"),
            Self::BlendColor | Self::RemoveAlpha | Self::AddAlpha => raster("compositor/composite_raster"),
        }
    }
}
