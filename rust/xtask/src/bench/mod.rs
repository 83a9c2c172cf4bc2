//! `cargo xtask bench`. The measuring is done by `godot_project/bench/`, as an exported game.

pub mod error;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::cmd;

use crate::addon;
use crate::engine::{self, Godot, Screen};
use crate::files::{self, root, shell, target};
use crate::platform::Flavour;
use crate::project::Project;
use crate::tools;

/// Each part's name, its renderer, and the benchmark that it runs.
const TIMINGS: [(&str, &str, &str); 13] = [
    ("blur", "forward_plus", "blur"),
    ("mobile", "mobile", "blur"),
    ("canvas", "gl_compatibility", "canvas"),
    ("transparents", "forward_plus", "transparents_gpu"),
    ("transparents", "forward_plus", "transparents_cpu"),
    ("transparents", "gl_compatibility", "transparents_cpu"),
    ("layers", "forward_plus", "layers"),
    ("layers", "gl_compatibility", "layers"),
    ("cpu", "forward_plus", "camera_cpu"),
    ("cpu", "mobile", "camera_cpu"),
    ("cpu", "gl_compatibility", "camera_cpu"),
    ("foliage", "forward_plus", "foliage_cpu"),
    ("foliage", "forward_plus", "foliage_gpu"),
];

pub fn run(filter: &str, pack_into: Option<&Path>) -> Result<()> {
    let timings: Vec<_> = TIMINGS.iter().filter(|(name, ..)| name.contains(filter)).collect();
    ensure!(
        !timings.is_empty() || "error".contains(filter),
        "No part of the benchmark has {filter:?} in its name. See --help."
    );
    let libraries = addon::build_for_host(&[Flavour::Debug, Flavour::Release], "bench")?;
    let project = Project::staged(Godot::own()?, "bench", &[libraries])?;
    let game = project.export("bench", &target("bench/game"))?;
    if let Some(bundle) = pack_into {
        return pack_for_gpu(&project.godot, &game, bundle);
    }
    if "error".contains(filter) {
        error::measure(&project)?.print();
        error::save_crops()?;
    }
    let screen = if engine::has_display() { Screen::Real } else { Screen::Virtual };
    for (_, renderer, benchmark) in timings {
        let mut command = project.godot.command(&game, screen);
        command.args(["--rendering-method", renderer, "--", benchmark]);
        println!("{}", project.finish(command, screen, error::LONG)?.clean()?.0);
    }
    Ok(())
}

fn pack_for_gpu(godot: &Godot, game: &Path, bundle: &Path) -> Result<()> {
    let (shell, debian) =
        (shell()?, godot.debian.as_ref().context("Packing for a GPU machine works on Debian only.")?);
    let (bundle, script) = (std::path::absolute(bundle)?, root().join("tools/pack-for-gpu"));
    if !bundle.join("run").exists() {
        tools::install_packages(
            &["xvfb", "libvulkan-dev", "libegl-dev", "xz-utils"],
            "Packing for a GPU machine",
        )?;
        cmd!(shell, "bash {script} {debian} {bundle}").run()?;
    }
    shell.remove_path(game)?;
    files::copy_folder(game.parent().context("no folder")?, &bundle.join("game"))?;
    println!("On the GPU machine: {}/run --rendering-method forward_plus -- blur", bundle.display());
    Ok(())
}
