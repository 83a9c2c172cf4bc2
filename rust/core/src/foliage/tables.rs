//! Per-instance state as `shaders/foliage/foliage_fade.gdshaderinc` reads it: 32-bit words in one layered RGBA8
//! texture, a format that every GPU keeps exactly. The pages of hidden flags come first, then those of
//! the running fades. The engine uploads a whole layer at a time, so a page is small.

use std::collections::BTreeSet;

use super::timed::{InstanceKey, TimedFades};

/// A page is one square layer, of a word a texel.
pub const PAGE_SIDE: usize = 64;
const PAGE_WORDS: usize = PAGE_SIDE * PAGE_SIDE;
const PAGE_BYTES: usize = PAGE_WORDS * size_of::<u32>();
pub type Page = [u8; PAGE_BYTES];

pub const MAX_HIDEABLE: usize = 1 << 23;
const SLOT_WORDS: usize = 5;
/// The most that fit in one page, as a power of two.
const MIN_SLOTS: usize = 512;
const MAX_SLOTS: usize = 1 << 17;
/// An opacity takes 16 bits, all set if there is none. A power of two divides exactly on any GPU.
const OPAQUE: f32 = 32_768.0;

const _: () = assert!(
    MAX_HIDEABLE / 8 / PAGE_BYTES + MAX_SLOTS * SLOT_WORDS / PAGE_WORDS <= 256,
    "OpenGL ES promises 256 layers"
);

/// A hash table of the running fades, by instance number, with linear probing. A slot's words are:
/// the number + 1 (0 if empty) with the top bit set for the node's own, seen and shown, and the origin.
pub struct FadeTable {
    words: Vec<u32>,
    pub slots: usize,
}

impl FadeTable {
    pub fn new(fades: &TimedFades) -> Self {
        let slots = (fades.iter().len() * 2).next_power_of_two().clamp(MIN_SLOTS, MAX_SLOTS);
        let mut words = vec![0; (slots * SLOT_WORDS).next_multiple_of(PAGE_WORDS)];
        let table = words.as_chunks_mut::<SLOT_WORDS>().0;
        let fixed = |opacity: f32| (opacity * OPAQUE).round() as u32;
        for (key, fade) in fades.iter().take(slots / 2) {
            // Scatters runs of neighbouring numbers, which would otherwise make long probes.
            let mut slot = (key.number.wrapping_mul(2_654_435_761) >> 15) as usize % slots;
            while table[slot][0] != 0 {
                slot = (slot + 1) % slots;
            }
            let name = (key.number + 1) | u32::from(key.batch == InstanceKey::OWN) << 31;
            let [x, y, z] = fade.origin.to_array().map(f32::to_bits);
            table[slot] = [name, fixed(fade.seen) | fade.shown.map_or(0xFFFF, fixed) << 16, x, y, z];
        }
        Self { words, slots }
    }

    pub fn pages(&self) -> &[Page] {
        bytemuck::cast_slice::<_, u8>(&self.words).as_chunks().0
    }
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

    pub fn pages(&self) -> &[Page] {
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
            assert_eq!(FadeTable::new(&fades).pages().len(), 1);
        }
    }
}
