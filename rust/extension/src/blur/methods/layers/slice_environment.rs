//! The environment and camera attributes of the far slices: the camera's own, less whatever is done
//! to a finished picture, since that happens once, in the camera's own view.

use godot::classes::{CameraAttributes, CameraAttributesPractical, Environment};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use crate::blur::raster::tonemap::{self, Tonemap};
use crate::blur::stage::Stage;
use crate::runtime::server::{OwnedRid, Sent, server};

/// Fog and the sky are followed every frame, since they animate. The rest take turns.
const EVERY_FRAME: [&str; 3] = ["fog_", "background_", "ambient_"];
const TURNS_PER_FRAME: usize = 4;
const NOT_COPIED: [&str; 6] = ["glow_", "adjustment_", "ssao_", "ssil_", "resource_", "script"];

struct Mirrored {
    name: StringName,
    value: Variant,
}

#[derive(Default)]
pub struct SliceEnvironment {
    copy: Option<(Gd<Environment>, InstanceId)>,
    often: Vec<Mirrored>,
    seldom: Vec<Mirrored>,
    turn: usize,
    tonemap: Sent<Tonemap>,
    attributes: Option<OwnedRid>,
    exposure: Sent<(f32, f32)>,
}

impl SliceEnvironment {
    /// The environment, then the attributes. `tonemap` is what the slices are to apply.
    pub fn follow(&mut self, stage: &Stage, tonemap: &Tonemap) -> [Rid; 2] {
        let attributes = stage.camera.get_attributes().or_else(|| stage.world.get_camera_attributes());
        [
            tonemap::environment(stage)
                .map_or(Rid::Invalid, |source| self.follow_environment(&source, tonemap)),
            attributes.map_or(Rid::Invalid, |source| self.follow_attributes(source)),
        ]
    }

    fn follow_environment(&mut self, source: &Gd<Environment>, tonemap: &Tonemap) -> Rid {
        let is_new = self.copy.as_ref().is_none_or(|(_, of)| *of != source.instance_id());
        if is_new {
            (self.often, self.seldom) = mirrored_properties(source);
            (self.copy, self.tonemap) = (None, Sent::default());
        }
        let (copy, _) = self.copy.get_or_insert_with(|| (Environment::new_gd(), source.instance_id()));
        self.turn = (self.turn + TURNS_PER_FRAME) % self.seldom.len().max(1);
        let due = if is_new {
            0..self.seldom.len()
        } else {
            self.turn..self.seldom.len().min(self.turn + TURNS_PER_FRAME)
        };
        for property in self.often.iter_mut().chain(&mut self.seldom[due]) {
            let value = source.get(&property.name);
            if is_new || value != property.value {
                copy.set(&property.name, &value);
                property.value = value;
            }
        }
        if let Some(tonemap) = self.tonemap.update(*tonemap) {
            tonemap.apply_to(copy);
        }
        copy.get_rid()
    }

    /// Exposure scales lights as they are drawn, so it stays. Auto exposure and blur go.
    fn follow_attributes(&mut self, source: Gd<CameraAttributes>) -> Rid {
        let attributes =
            **self.attributes.get_or_insert_with(|| OwnedRid(server().camera_attributes_create()));
        if let Some(&(multiplier, normalization)) =
            self.exposure.update((source.get_exposure_multiplier(), normalization(source)))
        {
            server().camera_attributes_set_exposure(attributes, multiplier, normalization);
        }
        attributes
    }
}

/// The engine's exposure for physical light units, from ISO, f-stop and shutter speed.
fn normalization(attributes: Gd<CameraAttributes>) -> f32 {
    let iso = attributes.get_exposure_sensitivity();
    match attributes.try_cast::<CameraAttributesPractical>() {
        Ok(_) => iso / 3_072_007.0,
        Err(physical) => {
            let number = |name: &str| physical.get(name).try_to::<f32>().unwrap_or(1.0);
            iso / (120.0 * number("exposure_aperture").powi(2) * number("exposure_shutter_speed"))
        }
    }
}

fn mirrored_properties(source: &Gd<Environment>) -> (Vec<Mirrored>, Vec<Mirrored>) {
    let begins = |name: &str, prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let values = PropertyUsageFlags::STORAGE.ord() as i64;
    source
        .get_property_list()
        .iter_shared()
        .filter(|property| property.at("usage").to::<i64>() & values != 0)
        .map(|property| property.at("name").to_string())
        .filter(|name| !begins(name, &NOT_COPIED) && !name.starts_with("tonemap_"))
        .map(|name| Mirrored { name: StringName::from(&name), value: Variant::nil() })
        .partition(|property| begins(&property.name.to_string(), &EVERY_FRAME))
}
