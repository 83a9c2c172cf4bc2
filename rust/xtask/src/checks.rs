//! `cargo xtask test`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use xshell::cmd;

use crate::addon;
use crate::engine::{Godot, Screen};
use crate::files::{self, shell};
use crate::platform::Flavour;
use crate::project::Project;
use crate::tools;

/// Each of these variables tells the engine tests what an option of `cargo xtask test` said.
pub const PLATFORMS_VARIABLE: &str = "DIORAMA_PLATFORMS";
pub const TEMPLATES_VARIABLE: &str = "DIORAMA_TEMPLATES";

#[derive(Args)]
pub struct Options {
    /// Runs only the engine tests whose names hold this, such as `foliage` or `mobile`.
    filter: Option<String>,
    /// Adds the long sweeps, the soaks and the build from a clone.
    #[arg(long)]
    full: bool,
    /// Instead, builds every platform's libraries, and runs the zip under Wine and in Chromium.
    #[arg(long, conflicts_with = "full")]
    platforms: bool,
    /// Takes the export templates from this folder, not from the official release.
    #[arg(long, value_name = "FOLDER", requires = "platforms")]
    templates: Option<PathBuf>,
}

pub fn run(Options { filter, full, platforms, templates }: Options) -> Result<()> {
    let shell = shell()?;
    if platforms {
        shell.set_var(PLATFORMS_VARIABLE, "1");
    } else if filter.is_none() {
        lint()?;
        cmd!(shell, "cargo test --package diorama-core --package xtask").run()?;
    }
    if let Some(folder) = templates {
        shell.set_var(TEMPLATES_VARIABLE, std::path::absolute(folder)?);
    }
    let long_ones = full.then_some("--include-ignored");
    Ok(cmd!(shell, "cargo test --package diorama-tests -- {filter...} {long_ones...}").run()?)
}

fn lint() -> Result<()> {
    let shell = shell()?;
    tools::rust_component("rustfmt", "fmt")?;
    tools::rust_component("clippy", "clippy")?;
    cmd!(shell, "cargo fmt --all --check").run()?;
    cmd!(
        shell,
        "cargo clippy --workspace --all-targets --features diorama/editor,diorama/faults -- -D warnings"
    )
    .run()?;
    let (gdlint, gdformat) = (tools::gdtoolkit("gdlint")?, tools::gdtoolkit("gdformat")?);
    cmd!(shell, "{gdlint} godot_project").run()?;
    cmd!(shell, "{gdformat} --check godot_project").run()?;

    // project.godot makes a missing type, or an unsafe use of one, an error outside tests/.
    let project =
        Project::staged(Godot::find()?, "lint", &[addon::build_for_host(&[Flavour::Debug], "debug")?])?;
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
