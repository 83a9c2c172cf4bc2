//! Starts Godot on each suite in `godot_project/tests/`, and judges what it measured and logged.
//! `DIORAMA_CASE=name` runs only the cases whose names hold that. Pictures go to `target/pictures/`.

mod accuracy;
mod drivers;
mod imports;
mod judge;
mod manual;
mod platforms;
mod shipping;
mod spirv;
mod suites;

use libtest_mimic::{Arguments, Trial};

fn trial(name: impl Into<String>, test: impl FnOnce() -> anyhow::Result<()> + Send + 'static) -> Trial {
    Trial::test(name, move || test().map_err(|error| format!("{error:#}").into()))
}

fn main() -> anyhow::Result<()> {
    let mut arguments = Arguments::from_args();
    // Each Godot keeps two cores busy, and needs a project of its own.
    arguments.test_threads.get_or_insert(2);
    let on_other_platforms = std::env::var_os(xtask::checks::PLATFORMS_VARIABLE).is_some();
    libtest_mimic::run(&arguments, if on_other_platforms { platforms::trials()? } else { trials() }).exit()
}

fn trials() -> Vec<Trial> {
    let others = [
        trial("judge", judge::rejects_what_it_should),
        trial("imports/crates", imports::run_one_way),
        trial("imports/judge", imports::rejects_what_it_should),
        trial("spirv/passes", spirv::passes_are_portable),
        trial("spirv/judge", spirv::rejects_what_it_should),
        trial("manual", manual::examples_run),
        trial("shipping/zip", shipping::zip_installs_and_exports),
        trial("shipping/clone", shipping::builds_from_a_clone).with_ignored_flag(true),
        trial("accuracy", accuracy::beats_the_built_in_blur).with_ignored_flag(true),
    ];
    suites::trials().into_iter().chain(drivers::trials()).chain(others).collect()
}
