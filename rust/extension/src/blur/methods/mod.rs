//! The ways of drawing the blur. A new one is a folder or file here, and a line in [`maker`].

mod compositor;
mod layers;
pub mod method;
mod quad;

use diorama_core::blur::method::BlurMethod;

use self::method::Method;
use super::device::refusal;

/// None for one that cannot run here.
fn maker(method: BlurMethod) -> Option<fn() -> Box<dyn Method>> {
    fn make<T: Method + Default + 'static>() -> Box<dyn Method> {
        Box::<T>::default()
    }
    match method {
        BlurMethod::Auto => None,
        BlurMethod::Compositor => refusal::is_available().then_some(make::<compositor::Compositor>),
        BlurMethod::Quad => Some(make::<quad::Quad>),
        BlurMethod::Layers => Some(make::<layers::Layers>),
    }
}

pub fn resolve(asked: BlurMethod) -> BlurMethod {
    asked.resolve(|method| maker(method).is_some())
}

pub fn make(method: BlurMethod) -> Option<Box<dyn Method>> {
    maker(method).map(|make| make())
}
