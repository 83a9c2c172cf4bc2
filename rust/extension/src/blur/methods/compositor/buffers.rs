//! The images that the passes hand to each other, for one size of picture.

use diorama_core::blur::BlurQuality;
use diorama_core::blur::pass_sources::Pass;
use diorama_core::blur::passes::{SPLAT_LEVELS, TILE, bucket_buffer_bytes, scale, tiles, veil_cells};
use glam::UVec2;
use godot::classes::rendering_device::{DataFormat, SamplerFilter, TextureUsageBits, UniformType};
use godot::classes::{RdTextureFormat, RdTextureView, RenderingDevice};
use godot::prelude::*;

use super::picture::Picture;
use crate::blur::device::passes::{Binding, sampler};
use crate::blur::device::refusal::Refusal;
use crate::runtime::faults;

const HALVES: DataFormat = DataFormat::R16G16B16A16_SFLOAT;
const WORDS: DataFormat = DataFormat::R32_UINT;
const SHARED_EXPONENT: DataFormat = DataFormat::E5B9G9R9_UFLOAT_PACK32;

fn check_formats(device: &RenderingDevice) -> Result<(), Refusal> {
    let (read, written) = (TextureUsageBits::SAMPLING_BIT, TextureUsageBits::STORAGE_BIT);
    // No driver can write a compressed format.
    let impossible = faults::is_forced("format").then_some((DataFormat::BC1_RGB_UNORM_BLOCK, written));
    let needs = [(HALVES, read | written), (WORDS, read | written), (SHARED_EXPONENT, read)];
    match needs
        .into_iter()
        .chain(impossible)
        .find(|(format, usage)| !device.texture_is_format_supported_for_usage(*format, *usage))
    {
        Some((format, _)) => Err(Refusal(format!("the image format {format:?}"))),
        None => Ok(()),
    }
}

/// In bytes for each working pixel: 3.3, 0.2, 2 and 1, and 8 for the copy.
pub struct Buffers {
    buckets: Rid,
    hole_fill: Rid,
    foreground: Rid,
    background: Rid,
    scene_copy: Option<Rid>,
    /// The cells, then for each of the scene's pixels its record, base and veil: 12 bytes.
    veils: Option<[Rid; 4]>,
    /// One for each 4x4 pixels: 1 byte for each pixel.
    specks: Option<Rid>,
    hole_fill_levels: Vec<Rid>,
    /// Compute cannot write RGB9E5, so `background` is written as integers and read through this.
    background_colors: Rid,
    nearest: Rid,
    linear: Rid,
}

impl Buffers {
    pub fn new(
        device: &mut RenderingDevice,
        size: UVec2,
        quality: BlurQuality,
        has_veils: bool,
        has_specks: bool,
    ) -> Result<Self, Refusal> {
        check_formats(device)?;
        let tiles = tiles(size, scale(quality));
        let padded = tiles * TILE;
        let mut image = |name: &str, size: UVec2, formats: &[DataFormat], mipmaps: u32| {
            let mut format = RdTextureFormat::new_gd();
            format.set_width(size.x);
            format.set_height(size.y);
            format.set_format(formats[0]);
            format.set_mipmaps(mipmaps);
            format.set_usage_bits(TextureUsageBits::STORAGE_BIT | TextureUsageBits::SAMPLING_BIT);
            if formats.len() > 1 {
                formats.iter().for_each(|shared| format.add_shareable_format(*shared));
            }
            let image = device.texture_create(&format, &RdTextureView::new_gd());
            device.set_resource_name(image, &format!("Diorama {name}"));
            image
        };
        let hole_fill = image("hole fill", padded / 8, &[HALVES], SPLAT_LEVELS - 1);
        let foreground = image("foreground", padded / 2, &[HALVES], 1);
        let background = image("background", padded / 2, &[WORDS, SHARED_EXPONENT], 1);
        let scene_copy = (quality == BlurQuality::High).then(|| image("scene copy", padded, &[HALVES], 1));
        let veils = has_veils.then(|| {
            let [records, bases, veils] =
                ["records", "bases", "veils"].map(|name| image(name, size, &[WORDS], 1));
            [image("veil cells", veil_cells(size), &[HALVES], 1), records, bases, veils]
        });
        let specks = has_specks.then(|| image("specks", (size + 3) / 4, &[DataFormat::R32G32B32A32_UINT], 1));

        let buckets = device.storage_buffer_create(bucket_buffer_bytes(tiles, has_veils));
        device.set_resource_name(buckets, "Diorama buckets");
        let mut view = RdTextureView::new_gd();
        let hole_fill_levels = (0..SPLAT_LEVELS - 1)
            .map(|level| device.texture_create_shared_from_slice(&view, hole_fill, 0, level))
            .collect();
        view.set_format_override(SHARED_EXPONENT);
        let background_colors = device.texture_create_shared(&view, background);
        let [nearest, linear] =
            [SamplerFilter::NEAREST, SamplerFilter::LINEAR].map(|filter| sampler(device, filter));
        let buffers = Self {
            buckets,
            hole_fill,
            foreground,
            background,
            scene_copy,
            veils,
            specks,
            hole_fill_levels,
            background_colors,
            nearest,
            linear,
        };
        if buffers.owned().chain([background_colors]).all(|rid| rid.is_valid()) {
            return Ok(buffers);
        }
        buffers.free(device);
        Err(Refusal(format!("the buffers for a picture of {} by {} pixels", size.x, size.y)))
    }

    pub fn has_veils(&self) -> bool {
        self.veils.is_some()
    }

    pub fn bindings(
        &self,
        pass: Pass,
        has_veils: bool,
        picture: &Picture,
        opaque_depth: Option<Rid>,
    ) -> Vec<Binding> {
        let fetched =
            |number, texture| (number, UniformType::SAMPLER_WITH_TEXTURE, vec![self.nearest, texture]);
        let filtered =
            |number, texture| (number, UniformType::SAMPLER_WITH_TEXTURE, vec![self.linear, texture]);
        let image = |number, texture| (number, UniformType::IMAGE, vec![texture]);
        let buckets = |number| (number, UniformType::STORAGE_BUFFER, vec![self.buckets]);
        let (color, (depth, _)) = (picture.color, picture.depth);
        let [cells, records, bases, veils] = self.veils.unwrap_or([Rid::Invalid; 4]);
        let split = has_veils
            .then(|| [fetched(8, cells), fetched(9, records), fetched(10, bases), fetched(11, veils)]);
        let with_split = |own: Vec<Binding>, copy: Option<Binding>| {
            own.into_iter().chain(copy).chain(split.into_iter().flatten()).collect()
        };
        match pass {
            Pass::Keep => vec![fetched(1, color), image(10, bases)],
            Pass::ReadKeys | Pass::ResolveKeys => vec![
                fetched(0, picture.drawn_depth),
                fetched(1, color),
                fetched(2, opaque_depth.unwrap_or(Rid::Invalid)),
                image(8, cells),
                image(9, records),
                fetched(10, bases),
                if pass == Pass::ReadKeys { image(11, veils) } else { image(3, depth) },
            ],
            Pass::RestoreDepth => vec![fetched(8, cells), fetched(11, veils)],
            Pass::Split => vec![
                fetched(1, color),
                filtered(8, cells),
                image(9, records),
                fetched(10, bases),
                image(11, veils),
            ],
            Pass::Steady => vec![
                fetched(0, depth),
                fetched(1, color),
                fetched(2, picture.velocities.unwrap_or(Rid::Invalid)),
                image(3, self.specks.unwrap_or(Rid::Invalid)),
                image(8, cells),
                image(9, records),
                image(10, bases),
                image(11, veils),
            ],
            Pass::Prefilter => with_split(
                vec![
                    fetched(0, depth),
                    filtered(1, color),
                    buckets(2),
                    (3, UniformType::IMAGE, self.hole_fill_levels.clone()),
                ],
                self.scene_copy.map(|copy| image(4, copy)),
            ),
            Pass::Gather => vec![
                buckets(0),
                filtered(1, self.hole_fill),
                image(2, self.foreground),
                image(3, self.background),
            ],
            _ => {
                let mut own = vec![
                    fetched(0, depth),
                    filtered(1, self.foreground),
                    filtered(2, self.background_colors),
                ];
                own.extend((pass == Pass::Composite).then(|| image(4, color)));
                with_split(own, self.scene_copy.map(|copy| fetched(3, copy)))
            }
        }
    }

    /// Views and uniform sets go with what they were made from.
    fn owned(&self) -> impl Iterator<Item = Rid> {
        [self.buckets, self.hole_fill, self.foreground, self.background, self.nearest, self.linear]
            .into_iter()
            .chain(self.scene_copy)
            .chain(self.specks)
            .chain(self.veils.into_iter().flatten())
    }

    pub fn free(self, device: &mut RenderingDevice) {
        self.owned().filter(Rid::is_valid).for_each(|rid| device.free_rid(rid));
    }
}
