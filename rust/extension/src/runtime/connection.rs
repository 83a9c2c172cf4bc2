//! A closure that hears a signal until it is dropped.

use godot::prelude::*;

pub struct Connection {
    signal: Signal,
    listener: Callable,
}

impl Connection {
    pub fn new<T: Inherits<Object>>(sender: &Gd<T>, signal: &str, listener: Callable) -> Self {
        // Through `call`, or the bindings would also disconnect it in the editor, with a warning.
        sender.clone().upcast::<Object>().call("connect", vslice![signal, listener]);
        Self { signal: Signal::from_object_signal(sender, signal), listener }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if self.signal.object_id().is_some_and(InstanceId::lookup_validity) {
            self.signal.disconnect(&self.listener);
        }
    }
}
