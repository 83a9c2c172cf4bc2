//! `cargo xtask test`.

use std::time::Duration;

use anyhow::Result;
use xshell::cmd;

use crate::addon::{self, Flavour};
use crate::engine::{Godot, Screen};
use crate::files::{self, shell};
use crate::project::Project;
use crate::tools;

pub fn run(filter: Option<&str>, full: bool) -> Result<()> {
    let shell = shell()?;
    if filter.is_none() {
        lint()?;
        cmd!(shell, "cargo test --package diorama-core --package xtask").run()?;
    }
    let long_ones = full.then_some("--include-ignored");
    Ok(cmd!(shell, "cargo test --package diorama-tests -- {filter...} {long_ones...}").run()?)
}

fn lint() -> Result<()> {
    let shell = shell()?;
    tools::rust_component("rustfmt", "fmt")?;
    tools::rust_component("clippy", "clippy")?;
    cmd!(shell, "cargo fmt --all --check").run()?;
    cmd!(shell, "cargo clippy --workspace --all-targets --features diorama/editor -- -D warnings").run()?;
    let (gdlint, gdformat) = (tools::gdtoolkit("gdlint")?, tools::gdtoolkit("gdformat")?);
    cmd!(shell, "{gdlint} godot_project").run()?;
    cmd!(shell, "{gdformat} --check godot_project").run()?;

    // project.godot makes a missing type, or an unsafe use of one, an error outside tests/.
    let project =
        Project::staged(Godot::find()?, "lint", &addon::build_for_host(&[Flavour::Debug], "debug")?)?;
    let scripts = files::below(&project.folder)?;
    for script in scripts
        .iter()
        .filter(|file| file.extension().is_some_and(|it| it == "gd") && !file.starts_with("tests"))
    {
        project
            .run(
                Screen::Headless,
                &["--check-only", "--script", &script.to_string_lossy()],
                Duration::from_secs(60),
            )?
            .clean()?;
    }
    Ok(())
}
