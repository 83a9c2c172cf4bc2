//! The running fades and the hidden flags, and the one texture that holds both.

use diorama_core::foliage::tables::{FadeTable, HiddenFlags, PAGE_SIDE, Page};
use diorama_core::foliage::timed::TimedFades;
use godot::classes::Image;
use godot::classes::image::Format;
use godot::classes::rendering_server::TextureLayeredType;
use godot::prelude::*;

use crate::runtime::server::{OwnedRid, server};

#[derive(Default)]
pub struct InstanceState {
    pub fades: TimedFades,
    pub hidden: HiddenFlags,
    /// While the clock runs.
    running: Option<FadeTable>,
    running_changed: bool,
    /// With its pages of hidden flags, and of running fades.
    texture: Option<(OwnedRid, [usize; 2])>,
}

fn image(page: &Page) -> Option<Gd<Image>> {
    let side = PAGE_SIDE as i32;
    Image::create_from_data(side, side, false, Format::RGBA8, &PackedByteArray::from(&page[..]))
}

impl InstanceState {
    pub fn texture(&self) -> Option<Rid> {
        self.texture.as_ref().map(|(texture, _)| **texture)
    }

    pub fn slots(&self) -> usize {
        self.running.as_ref().map_or(0, |table| table.slots)
    }

    pub fn stop_fades(&mut self) {
        if self.running.take().is_some() {
            self.fades = TimedFades::default();
        }
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn tabulate_fades(&mut self) {
        (self.running, self.running_changed) = (Some(FadeTable::new(&self.fades)), true);
    }

    /// True if a hidden flag has changed.
    pub fn upload(&mut self) -> bool {
        let (flagged, running_changed) =
            (self.hidden.take_changed_pages(), std::mem::take(&mut self.running_changed));
        let (hidden, running) =
            (self.hidden.pages(), self.running.as_ref().map_or(&[][..], FadeTable::pages));
        let (sizes, pages) = ([hidden.len(), running.len()], hidden.iter().chain(running));
        match &self.texture {
            _ if sizes == [0; 2] => self.texture = None,
            Some((texture, known)) if *known == sizes => {
                let has_changed =
                    |at: usize| if at < hidden.len() { flagged.contains(&at) } else { running_changed };
                for (at, page) in pages.enumerate().filter(|(at, _)| has_changed(*at)) {
                    server().texture_2d_update(**texture, image(page).as_ref(), at as i32);
                }
            }
            _ => {
                let layers = pages.filter_map(image).collect();
                let texture =
                    server().texture_2d_layered_create(&layers, TextureLayeredType::LAYERED_2D_ARRAY);
                self.texture = Some((OwnedRid(texture), sizes));
            }
        }
        !flagged.is_empty()
    }
}
