//! The running fades and the hidden flags, and their textures.

use diorama_core::foliage::tables::{HiddenFlags, TABLE_WIDTH, fade_table};
use diorama_core::foliage::timed::TimedFades;
use godot::classes::Image;
use godot::classes::image::Format;
use godot::classes::rendering_server::TextureLayeredType;
use godot::prelude::*;

use crate::server::{OwnedRid, server};

#[derive(Default)]
pub struct InstanceState {
    pub fades: TimedFades,
    pub hidden: HiddenFlags,
    /// Each with its size: slots, and pages.
    running_texture: Option<(OwnedRid, usize)>,
    hidden_texture: Option<(OwnedRid, usize)>,
}

fn image(bytes: &[u8], format: Format, texel_bytes: usize) -> Option<Gd<Image>> {
    let height = bytes.len() / texel_bytes / TABLE_WIDTH;
    Image::create_from_data(TABLE_WIDTH as i32, height as i32, false, format, &PackedByteArray::from(bytes))
}

fn described(texture: &Option<(OwnedRid, usize)>) -> (Option<Rid>, i32) {
    texture.as_ref().map_or((None, 0), |(texture, size)| (Some(**texture), *size as i32))
}

impl InstanceState {
    /// The texture and its count of slots.
    pub fn running(&self) -> (Option<Rid>, i32) {
        described(&self.running_texture)
    }

    /// The texture and its count of pages.
    pub fn hidden(&self) -> (Option<Rid>, i32) {
        described(&self.hidden_texture)
    }

    pub fn stop_fades(&mut self) {
        if self.running_texture.take().is_some() {
            self.fades = TimedFades::default();
        }
    }

    pub fn is_running(&self) -> bool {
        self.running_texture.is_some()
    }

    pub fn upload_fades(&mut self) {
        let texels = fade_table(&self.fades);
        let (slots, image) = (texels.len() / 2, image(bytemuck::cast_slice(&texels), Format::RGBAF, 16));
        match &self.running_texture {
            Some((texture, size)) if *size == slots => {
                server().texture_2d_update(**texture, image.as_ref(), 0)
            }
            _ => self.running_texture = Some((OwnedRid(server().texture_2d_create(image.as_ref())), slots)),
        }
    }

    /// True if there was a change.
    pub fn upload_hidden(&mut self) -> bool {
        let changed = self.hidden.take_changed_pages();
        let pages = self.hidden.pages();
        let page = |bytes: &[u8]| image(bytes, Format::R8, 1);
        match &self.hidden_texture {
            _ if changed.is_empty() => return false,
            Some((texture, size)) if *size == pages.len() => {
                changed.into_iter().for_each(|at| {
                    server().texture_2d_update(**texture, page(&pages[at]).as_ref(), at as i32)
                });
            }
            _ => {
                let layers = pages.iter().filter_map(|bytes| page(bytes)).collect();
                let texture =
                    server().texture_2d_layered_create(&layers, TextureLayeredType::LAYERED_2D_ARRAY);
                self.hidden_texture = Some((OwnedRid(texture), pages.len()));
            }
        }
        true
    }
}
