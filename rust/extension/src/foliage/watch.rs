//! Hearing a resource's `changed` signal, for as long as someone cares.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use godot::prelude::*;

pub struct Watch {
    resource: Gd<Resource>,
    listener: Callable,
    changed: Arc<AtomicBool>,
}

impl Watch {
    pub fn new(mut resource: Gd<Resource>) -> Self {
        let changed = Arc::new(AtomicBool::new(false));
        let flag = changed.clone();
        let listener = Callable::from_sync_fn("diorama_changed", move |_| flag.store(true, Relaxed));
        resource.connect("changed", &listener);
        Self { resource, listener, changed }
    }

    pub fn is_of(&self, resource: InstanceId) -> bool {
        self.resource.instance_id() == resource
    }

    pub fn has_changed(&self) -> bool {
        self.changed.load(Relaxed)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.resource.disconnect("changed", &self.listener);
    }
}
