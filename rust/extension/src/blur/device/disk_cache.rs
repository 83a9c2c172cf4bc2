//! Keeps compiled passes for the next start. Each has one file, which is written over when it is stale,
//! so the folder never grows.

use std::hash::{DefaultHasher, Hash, Hasher};

use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, Engine, FileAccess};
use godot::prelude::*;

use crate::runtime::server::server;

const FOLDER: &str = "user://shader_cache/diorama";

pub struct Entry {
    path: String,
    /// Has taken in all that the bytecode was made from.
    origin: DefaultHasher,
}

impl Entry {
    pub fn new(name: &str, sources: impl Hash) -> Self {
        let (mut origin, driver) = (DefaultHasher::new(), server().get_current_rendering_driver_name());
        // Not the pipeline cache's UUID, which on Direct3D 12 changes with each boot.
        let engine = Engine::singleton().get_version_info().to_string();
        (sources, engine, server().get_video_adapter_name().to_string()).hash(&mut origin);
        Self { path: format!("{FOLDER}/{name}.{driver}.bin"), origin }
    }

    /// A file ends in this. It also gives away one that was cut short, or that another game is writing.
    fn checksum(&self, bytecode: &[u8]) -> [u8; 8] {
        let mut hasher = self.origin.clone();
        bytecode.hash(&mut hasher);
        hasher.finish().to_le_bytes()
    }

    pub fn load(&self) -> Option<PackedByteArray> {
        let mut file = FileAccess::open(&self.path, ModeFlags::READ)?;
        let length = file.get_length() as i64;
        let contents = file.get_buffer(length);
        let (bytecode, checksum) = contents.as_slice().split_last_chunk()?;
        (self.checksum(bytecode) == *checksum).then(|| bytecode.into())
    }

    /// Failing only costs time.
    pub fn save(&self, bytecode: &PackedByteArray) {
        DirAccess::make_dir_recursive_absolute(FOLDER);
        if let Some(mut file) = FileAccess::open(&self.path, ModeFlags::WRITE) {
            file.store_buffer(bytecode);
            file.store_buffer(&self.checksum(bytecode.as_slice()).into());
        }
    }
}
