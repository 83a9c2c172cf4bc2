//! The images that the passes hand to each other, for one size of picture.

use diorama_core::camera::BlurQuality;
use diorama_core::camera::pass_sources::Pass;
use diorama_core::camera::passes::{SPLAT_LEVELS, TILE, layer_buffer_bytes, scale, tiles};
use glam::UVec2;
use godot::classes::rendering_device::{
    DataFormat, SamplerFilter, SamplerRepeatMode, TextureUsageBits, UniformType,
};
use godot::classes::{RdSamplerState, RdTextureFormat, RdTextureView, RdUniform, RenderingDevice};
use godot::prelude::*;

use super::refusal::Refusal;
use crate::runtime::faults;

const HALVES: DataFormat = DataFormat::R16G16B16A16_SFLOAT;
const WORDS: DataFormat = DataFormat::R32_UINT;
const SHARED_EXPONENT: DataFormat = DataFormat::E5B9G9R9_UFLOAT_PACK32;

pub type Binding = (i32, UniformType, Vec<Rid>);

pub fn uniform_set(device: &mut RenderingDevice, shader: Rid, bindings: Vec<Binding>) -> Rid {
    let uniform = |(number, kind, ids): Binding| {
        let mut uniform = RdUniform::new_gd();
        uniform.set_binding(number);
        uniform.set_uniform_type(kind);
        ids.into_iter().for_each(|id| uniform.add_id(id));
        uniform
    };
    device.uniform_set_create(&bindings.into_iter().map(uniform).collect(), shader, 0)
}

pub fn sampler(device: &mut RenderingDevice, filter: SamplerFilter) -> Rid {
    let mut state = RdSamplerState::new_gd();
    state.set_min_filter(filter);
    state.set_mag_filter(filter);
    state.set_repeat_u(SamplerRepeatMode::CLAMP_TO_EDGE);
    state.set_repeat_v(SamplerRepeatMode::CLAMP_TO_EDGE);
    device.sampler_create(&state)
}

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
    layers: Rid,
    backdrop: Rid,
    cover: Rid,
    ground: Rid,
    scene_copy: Option<Rid>,
    backdrop_levels: Vec<Rid>,
    /// Compute cannot write RGB9E5, so `ground` is written as integers and read through this.
    ground_colors: Rid,
    nearest: Rid,
    linear: Rid,
}

impl Buffers {
    pub fn new(device: &mut RenderingDevice, size: UVec2, quality: BlurQuality) -> Result<Self, Refusal> {
        check_formats(device)?;
        let tiles = tiles(size, scale(quality));
        let padded = tiles * TILE;
        let mut image = |name: &str, shrink: u32, formats: &[DataFormat], mipmaps: u32| {
            let mut format = RdTextureFormat::new_gd();
            format.set_width(padded.x / shrink);
            format.set_height(padded.y / shrink);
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
        let backdrop = image("backdrop", 8, &[HALVES], SPLAT_LEVELS - 1);
        let cover = image("cover", 2, &[HALVES], 1);
        let ground = image("ground", 2, &[WORDS, SHARED_EXPONENT], 1);
        let scene_copy = (quality == BlurQuality::High).then(|| image("scene copy", 1, &[HALVES], 1));

        let layers = device.storage_buffer_create(layer_buffer_bytes(tiles));
        device.set_resource_name(layers, "Diorama layers");
        let mut view = RdTextureView::new_gd();
        let backdrop_levels = (0..SPLAT_LEVELS - 1)
            .map(|level| device.texture_create_shared_from_slice(&view, backdrop, 0, level))
            .collect();
        view.set_format_override(SHARED_EXPONENT);
        let ground_colors = device.texture_create_shared(&view, ground);
        let [nearest, linear] =
            [SamplerFilter::NEAREST, SamplerFilter::LINEAR].map(|filter| sampler(device, filter));
        let buffers = Self {
            layers,
            backdrop,
            cover,
            ground,
            scene_copy,
            backdrop_levels,
            ground_colors,
            nearest,
            linear,
        };
        if buffers.owned().chain([ground_colors]).all(|rid| rid.is_valid()) {
            return Ok(buffers);
        }
        buffers.free(device);
        Err(Refusal(format!("the buffers for a picture of {} by {} pixels", size.x, size.y)))
    }

    pub fn bindings(&self, pass: Pass, color: Rid, depth: Rid) -> Vec<Binding> {
        let fetched =
            |number, texture| (number, UniformType::SAMPLER_WITH_TEXTURE, vec![self.nearest, texture]);
        let filtered =
            |number, texture| (number, UniformType::SAMPLER_WITH_TEXTURE, vec![self.linear, texture]);
        let image = |number, texture| (number, UniformType::IMAGE, vec![texture]);
        let layers = |number| (number, UniformType::STORAGE_BUFFER, vec![self.layers]);
        let (mut bindings, copy) = match pass {
            Pass::Prefilter => (
                vec![
                    fetched(0, depth),
                    filtered(1, color),
                    layers(2),
                    (3, UniformType::IMAGE, self.backdrop_levels.clone()),
                ],
                self.scene_copy.map(|copy| image(4, copy)),
            ),
            Pass::Gather => (
                vec![layers(0), filtered(1, self.backdrop), image(2, self.cover), image(3, self.ground)],
                None,
            ),
            _ => (
                vec![fetched(0, depth), filtered(1, self.cover), filtered(2, self.ground_colors)],
                self.scene_copy.map(|copy| fetched(3, copy)),
            ),
        };
        bindings.extend(copy.into_iter().chain((pass == Pass::Composite).then(|| image(4, color))));
        bindings
    }

    /// Views and uniform sets go with what they were made from.
    fn owned(&self) -> impl Iterator<Item = Rid> {
        [self.layers, self.backdrop, self.cover, self.ground, self.nearest, self.linear]
            .into_iter()
            .chain(self.scene_copy)
    }

    pub fn free(self, device: &mut RenderingDevice) {
        self.owned().filter(Rid::is_valid).for_each(|rid| device.free_rid(rid));
    }
}
