//! Per-instance state as `shaders/foliage_fade.gdshaderinc` reads it. The engine uploads a whole
//! texture layer at a time, so both tables are laid out to keep that small in any forest.

use std::collections::BTreeSet;

use glam::Vec4;

use super::timed::{InstanceKey, TimedFades};

/// Texels to a row of either table.
pub const TABLE_WIDTH: usize = 64;
/// A page of hidden flags is one square layer, of a byte a texel.
pub const PAGE_BYTES: usize = TABLE_WIDTH * TABLE_WIDTH;
/// OpenGL ES promises 256 layers.
pub const MAX_HIDEABLE: usize = 256 * PAGE_BYTES * 8;
/// Fills a texture 4096 texels high.
const MAX_SLOTS: usize = TABLE_WIDTH * 4096 / 2;

/// A hash table of the running fades, by instance number, with linear probing. A slot is two texels:
/// (number + 1 or 0 if empty, seen, shown or -1, 1 if the node's own) and (origin, 0).
pub fn fade_table(fades: &TimedFades) -> Vec<Vec4> {
    let slots = (fades.iter().len() * 2).next_power_of_two().clamp(TABLE_WIDTH, MAX_SLOTS);
    let mut texels = vec![Vec4::ZERO; slots * 2];
    for (key, fade) in fades.iter().take(slots / 2) {
        // Scatters runs of neighbouring numbers, which would otherwise make long probes.
        let mut slot = (key.number.wrapping_mul(2_654_435_761) >> 15) as usize % slots;
        while texels[slot * 2].x != 0.0 {
            slot = (slot + 1) % slots;
        }
        let own = key.batch == InstanceKey::OWN;
        texels[slot * 2] =
            Vec4::new(key.number as f32 + 1.0, fade.seen, fade.shown.unwrap_or(-1.0), own.into());
        texels[slot * 2 + 1] = fade.origin.extend(0.0);
    }
    texels
}

/// A bit for each instance, up to the last page that has held a hidden one.
#[derive(Default)]
pub struct HiddenFlags {
    bytes: Vec<u8>,
    changed_pages: BTreeSet<usize>,
}

impl HiddenFlags {
    pub fn get(&self, number: usize) -> bool {
        self.bytes.get(number / 8).is_some_and(|byte| byte >> (number % 8) & 1 == 1)
    }

    pub fn toggle(&mut self, number: usize) {
        let page = number / 8 / PAGE_BYTES;
        self.bytes.resize(self.bytes.len().max((page + 1) * PAGE_BYTES), 0);
        self.bytes[number / 8] ^= 1 << (number % 8);
        self.changed_pages.insert(page);
    }

    pub fn pages(&self) -> &[[u8; PAGE_BYTES]] {
        self.bytes.as_chunks().0
    }

    pub fn take_changed_pages(&mut self) -> BTreeSet<usize> {
        std::mem::take(&mut self.changed_pages)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_change_uploads_the_same_bytes_in_any_forest() {
        for number in [5, 999_999] {
            let (mut flags, mut fades) = (HiddenFlags::default(), TimedFades::default());
            flags.toggle(number);
            fades.set_hidden(number as u32, true);
            assert!(flags.get(number) && !flags.get(number + 1));
            assert_eq!(flags.take_changed_pages().len(), 1);
            assert_eq!(size_of_val(&fade_table(&fades)[..]), 2048);
        }
    }
}
