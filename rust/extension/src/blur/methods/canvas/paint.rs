//! Rectangles with one of our canvas shaders on them, on a canvas of their own.

use godot::prelude::*;

use crate::blur::raster::fullscreen::{self, ShaderName};
use crate::runtime::server::{OwnedRid, Sent, server};

pub struct Paint {
    item: OwnedRid,
    material: OwnedRid,
    pub canvas: OwnedRid,
    shader: Sent<ShaderName>,
}

impl Default for Paint {
    fn default() -> Self {
        let mut server = server();
        let (canvas, item, material) =
            (server.canvas_create(), server.canvas_item_create(), server.material_create());
        server.canvas_item_set_parent(item, canvas);
        server.canvas_item_set_material(item, material);
        server.canvas_item_set_visibility_layer(item, u32::MAX);
        Self {
            item: OwnedRid(item),
            material: OwnedRid(material),
            canvas: OwnedRid(canvas),
            shader: Sent::default(),
        }
    }
}

impl Paint {
    pub fn use_shader(&mut self, name: ShaderName) {
        if self.shader.update(name).is_some() {
            server().material_set_shader(*self.material, fullscreen::shader(name));
        }
    }

    /// Each has a number under 32, which the shader reads as `REGION`.
    pub fn cover(&self, rectangles: impl IntoIterator<Item = (usize, Rect2)>) {
        let mut server = server();
        server.canvas_item_clear(*self.item);
        for (number, rectangle) in rectangles {
            server.canvas_item_add_rect(
                *self.item,
                rectangle,
                Color::from_rgb(number as f32 / 32.0, 0.0, 0.0),
            );
        }
    }

    pub fn set(&self, uniform: &StringName, value: &Variant) {
        server().material_set_param(*self.material, uniform, value);
    }
}
