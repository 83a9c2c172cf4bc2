//! The RenderingServer, and owning what it hands out.

use std::ops::Deref;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use godot::classes::{DisplayServer, Engine, RenderingServer};
use godot::prelude::*;

pub fn server() -> Gd<RenderingServer> {
    RenderingServer::singleton()
}

pub fn in_editor() -> bool {
    static IN_EDITOR: OnceLock<bool> = OnceLock::new();
    *IN_EDITOR.get_or_init(|| Engine::singleton().is_editor_hint())
}

#[derive(Clone, Copy, PartialEq)]
pub enum Renderer {
    ForwardPlus,
    Mobile,
    Compatibility,
    Headless,
}

pub fn renderer() -> Renderer {
    static RENDERER: OnceLock<Renderer> = OnceLock::new();
    *RENDERER.get_or_init(|| match server().get_current_rendering_method().to_string().as_str() {
        _ if DisplayServer::singleton().get_name() == "headless" => Renderer::Headless,
        "forward_plus" => Renderer::ForwardPlus,
        "mobile" => Renderer::Mobile,
        "gl_compatibility" => Renderer::Compatibility,
        _ => Renderer::Headless,
    })
}

/// One that any thread may call, if the platform has more than one.
pub fn shared_callable<R: ToGodot>(
    name: &'static str,
    function: impl FnMut(&[&Variant]) -> R + Send + Sync + 'static,
) -> Callable {
    #[cfg(feature = "threads")]
    return Callable::from_sync_fn(name, function);
    #[cfg(not(feature = "threads"))]
    return Callable::from_fn(name, function);
}

pub fn on_render_thread(mut work: impl FnMut() + Send + Sync + 'static) {
    server().call_on_render_thread(&shared_callable("diorama_render_work", move |_| work()));
}

/// For what the render thread shares. A panic has been reported by then, and the data is all plain.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Asking a separate render thread anything waits for it, and the engine warns if every frame does.
pub fn may_ask_this_frame() -> bool {
    server().is_on_render_thread() || Engine::singleton().get_frames_drawn() % 3 == 0
}

/// Freed when dropped.
pub struct OwnedRid(pub Rid);

impl Deref for OwnedRid {
    type Target = Rid;

    fn deref(&self) -> &Rid {
        &self.0
    }
}

impl Drop for OwnedRid {
    fn drop(&mut self) {
        server().free_rid(self.0);
    }
}

/// The last value sent to the server. Any change there makes the editor redraw, and costs time.
pub struct Sent<T>(Option<T>);

impl<T> Default for Sent<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: PartialEq> Sent<T> {
    /// Keeps `value`, and returns it if it is news.
    pub fn update(&mut self, value: T) -> Option<&T> {
        if self.0.as_ref() == Some(&value) { None } else { Some(self.0.insert(value)) }
    }
}

/// A compositor or one of its effects. A render thread that frees one while the main thread makes another
/// crashes the engine, so dropping this waits for it.
pub struct CompositorRid(pub Rid);

impl Drop for CompositorRid {
    fn drop(&mut self) {
        server().free_rid(self.0);
        if !server().is_on_render_thread() {
            server().force_sync();
        }
    }
}
