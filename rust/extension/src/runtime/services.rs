//! The main thread's shared state: one value of each type, made on first use and dropped at shutdown.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

thread_local! {
    static SERVICES: RefCell<Vec<Rc<dyn Any>>> = RefCell::default();
}

/// `work` may use other services, but not this one again.
pub fn with<T: Default + 'static, R>(work: impl FnOnce(&mut T) -> R) -> R {
    let known = SERVICES.with_borrow(|all| all.iter().find(|service| service.is::<RefCell<T>>()).cloned());
    let service = known.and_then(|service| service.downcast().ok()).unwrap_or_else(|| {
        let made = Rc::<RefCell<T>>::default();
        SERVICES.with_borrow_mut(|all| all.push(made.clone()));
        made
    });
    work(&mut service.borrow_mut())
}

/// One at a time, since dropping one may use another.
pub fn drop_all() {
    while let Some(service) = SERVICES.with_borrow_mut(Vec::pop) {
        drop(service);
    }
}
