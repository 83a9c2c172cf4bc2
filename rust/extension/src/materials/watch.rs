//! Hearing a resource's `changed` signal, for as long as someone cares.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use godot::prelude::*;

use crate::runtime::connection::Connection;
use crate::runtime::server::shared_callable;

pub struct Watch {
    _connection: Connection,
    resource: Gd<Resource>,
    changed: Arc<AtomicBool>,
}

impl Watch {
    pub fn new(resource: Gd<Resource>) -> Self {
        let changed = Arc::new(AtomicBool::new(false));
        let flag = changed.clone();
        let listener = shared_callable("diorama_changed", move |_| flag.store(true, Relaxed));
        Self { _connection: Connection::new(&resource, "changed", listener), resource, changed }
    }

    pub fn is_of(&self, resource: InstanceId) -> bool {
        self.resource.instance_id() == resource
    }

    pub fn is_held_elsewhere(&self) -> bool {
        self.resource.get_reference_count() > 1
    }

    pub fn has_changed(&self) -> bool {
        self.changed.load(Relaxed)
    }
}
