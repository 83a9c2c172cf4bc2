//! The ways of drawing the blur. A new one is a folder or file here, and a line in [`maker`].

mod canvas;
mod compositor;
mod layers;
pub mod method;
mod quad;

use diorama_core::blur::method::BlurMethod;
use godot::classes::Viewport;
use godot::prelude::*;

pub use self::canvas::end_frame;
use self::method::Method;
use super::device::refusal;
use super::settings::Settings;
use crate::runtime::server::{Renderer, in_editor, renderer};

/// None for one that cannot run here.
fn maker(method: BlurMethod, needs: Needs) -> Option<fn() -> Box<dyn Method>> {
    fn make<T: Method + Default + 'static>() -> Box<dyn Method> {
        Box::<T>::default()
    }
    // The editor does not tell which of its viewports shows a camera.
    let has_canvas = refusal::allows_canvas() && !in_editor() && !needs.two_eyes && !needs.sharp_transparents;
    match method {
        BlurMethod::Auto => None,
        BlurMethod::Compositor => refusal::allows_compute().then_some(make::<compositor::Compositor>),
        BlurMethod::Canvas => has_canvas.then_some(make::<canvas::Canvas>),
        BlurMethod::Quad => Some(make::<quad::Quad>),
        BlurMethod::Layers => Some(make::<layers::Layers>),
    }
}

/// What not every method can do.
#[derive(Clone, Copy, Default)]
struct Needs {
    two_eyes: bool,
    sharp_transparents: bool,
}

pub fn resolve(settings: &Settings, viewport: Option<&Gd<Viewport>>) -> BlurMethod {
    let two_eyes = renderer() == Renderer::Compatibility
        && viewport.is_some_and(|viewport| viewport.get("use_xr").booleanize());
    let needs = Needs { two_eyes, sharp_transparents: !settings.blurs_transparents };
    settings.method.resolve(|method| maker(method, needs).is_some())
}

pub fn make(method: BlurMethod) -> Option<Box<dyn Method>> {
    maker(method, Needs::default()).map(|make| make())
}
