//! A texture from which the twins of `CANVAS` read the field of whichever camera is drawing them. A uniform would have
//! to be sent to every twin, and could serve only one camera.

use diorama_core::blur::field::BlurField;
use godot::classes::Image;
use godot::classes::image::Format;
use godot::prelude::*;

use crate::runtime::server::{OwnedRid, server};
use crate::runtime::services;

/// A camera with a higher number draws no twins.
const ROWS: usize = 64;

struct CameraFields {
    rows: [BlurField; ROWS],
    texture: OwnedRid,
}

fn image(rows: &[BlurField; ROWS]) -> Option<Gd<Image>> {
    Image::create_from_data(
        4,
        ROWS as i32,
        false,
        Format::RGBAF,
        &PackedByteArray::from(bytemuck::cast_slice::<_, u8>(rows)),
    )
}

impl Default for CameraFields {
    fn default() -> Self {
        let rows = [bytemuck::Zeroable::zeroed(); ROWS];
        Self { rows, texture: OwnedRid(server().texture_2d_create(image(&rows).as_ref())) }
    }
}

pub fn texture() -> Rid {
    services::with(|fields: &mut CameraFields| *fields.texture)
}

/// With None, the camera of that number draws no twins.
pub fn set(number: usize, field: Option<BlurField>) {
    services::with(|CameraFields { rows, texture }| {
        if let Some(row) = rows.get_mut(number) {
            *row = field.unwrap_or(bytemuck::Zeroable::zeroed());
            server().texture_2d_update(**texture, image(rows).as_ref(), 0);
        }
    });
}
