//! Property types that check what they are given. A number out of range is clamped. A value with no
//! meaning gets one error, however often it is repeated, and the last good value stays.

mod chosen;
mod export;
mod nodes;
mod numbers;

pub use chosen::Chosen;
use godot::obj::EngineBitfield;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
pub use nodes::{CameraSlot, NodeList};
pub use numbers::{Checked, LARGE, Number};

pub fn hide(property: &mut PropertyInfo, flags: PropertyUsageFlags) {
    property.usage = PropertyUsageFlags::from_ord(property.usage.ord() & !flags.ord());
}
