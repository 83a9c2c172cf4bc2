//! The switches that act on every camera, and the project settings that they start from.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};

use diorama_core::blur::BlurQuality;
use diorama_core::choice::Choice;
use godot::classes::ProjectSettings;
use godot::prelude::*;
use godot::register::info::PropertyHint;

use super::idle;
use crate::properties::Chosen;
use crate::runtime::connection::Connection;
use crate::runtime::server::lock;
use crate::runtime::services;

const ENABLED: &str = "diorama/blur/enabled";
const QUALITY_LIMIT: &str = "diorama/blur/quality_limit";

static ALLOWED: AtomicBool = AtomicBool::new(true);
static LIMIT: LazyLock<Mutex<Chosen<BlurQuality>>> =
    LazyLock::new(|| Mutex::new(Chosen::new("quality_limit", BlurQuality::High)));

pub fn is_blur_allowed() -> bool {
    ALLOWED.load(Relaxed)
}

pub fn set_blur_allowed(allowed: bool) {
    ALLOWED.store(allowed, Relaxed);
    idle::stir();
}

pub fn quality_limit() -> BlurQuality {
    lock(&LIMIT).value
}

pub fn set_quality_limit(quality: i64) {
    lock(&LIMIT).write(quality);
}

#[derive(Default)]
struct Followed {
    /// As last read, so that a change to some other setting does not undo a script's choice.
    values: [Variant; 2],
    connection: Option<Connection>,
}

pub fn register() {
    let mut project = ProjectSettings::singleton();
    let settings = [
        (ENABLED, true.to_variant(), PropertyHint::NONE, String::new()),
        (
            QUALITY_LIMIT,
            BlurQuality::High.number().to_variant(),
            PropertyHint::ENUM,
            BlurQuality::LABELS.join(","),
        ),
    ];
    for (name, default, hint, choices) in settings {
        if !project.has_setting(name) {
            project.set_setting(name, &default);
        }
        project.set_initial_value(name, &default);
        project.set_as_basic(name, true);
        let kind = default.get_type().ord();
        let about: VarDictionary =
            vdict! { "name" => name, "type" => kind, "hint" => hint.ord(), "hint_string" => choices };
        project.add_property_info(&about.upcast_any_dictionary());
    }
    let connection =
        Connection::new(&project, "settings_changed", Callable::from_fn("diorama_settings", |_| follow()));
    services::with(|followed: &mut Followed| followed.connection = Some(connection));
    follow();
}

fn follow() {
    let now =
        [ENABLED, QUALITY_LIMIT].map(|name| ProjectSettings::singleton().get_setting_with_override(name));
    let before =
        services::with(|followed: &mut Followed| std::mem::replace(&mut followed.values, now.clone()));
    let changed = |at: usize| (now[at] != before[at]).then_some(&now[at]);
    take(changed(0), ENABLED, "true or false", set_blur_allowed);
    take(changed(1), QUALITY_LIMIT, "0, 1 or 2", set_quality_limit);
}

fn take<T: FromGodot>(value: Option<&Variant>, name: &str, allowed: &str, set: fn(T)) {
    match value.map(|value| value.try_to_relaxed().map_err(|_| value)) {
        Some(Ok(value)) => set(value),
        Some(Err(value)) => {
            godot_error!("Diorama: {name} cannot be {value}, so it is passed over. Make it {allowed}.")
        }
        None => {}
    }
}
