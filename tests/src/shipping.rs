//! The zip, as a user gets it.

use std::fs::File;
use std::path::Path;

use anyhow::{Result, ensure};
use xshell::cmd;
use xtask::engine::{Godot, RENDERERS};
use xtask::files::{self, root, target};
use xtask::platform::{Flavour, Platform};
use xtask::project::Project;
use xtask::{addon, package};

use crate::judge::judge;
use crate::suites::{LIMIT, name_suite, run, screen_for};

/// For each architecture.
pub const MOST_RELEASE_BYTES: usize = 2_500_000;
const SETTINGS: &str = "config_version=5\n[application]\nconfig/name=\"Diorama\"\nrun/main_scene=\"res://tests/runner.tscn\"\n\
    run/flush_stdout_on_print=true\n[display]\nwindow/size/viewport_width=64\nwindow/size/viewport_height=64\n";

pub fn zip_installs_and_exports() -> Result<()> {
    install_and_export(&package::write(false, None)?)
}

pub fn builds_from_a_clone() -> Result<()> {
    let (shell, clone) = (files::shell()?, target("clone"));
    shell.remove_path(&clone)?;
    let url = format!("file://{}", root().display());
    cmd!(shell, "git clone --quiet {url} {clone}").run()?;
    shell.change_dir(&clone);
    cmd!(shell, "cargo xtask package").env_remove("CARGO_TARGET_DIR").run()?;
    install_and_export(&clone.join("target/dist/diorama.zip"))?;
    Ok(shell.remove_path(clone)?)
}

pub fn unpack(zip: &Path, project: &Path) -> Result<()> {
    Ok(zip::ZipArchive::new(File::open(zip)?)?.extract(project)?)
}

pub fn install_and_export(zip: &Path) -> Result<()> {
    let (shell, outside) = (files::shell()?, tempfile::tempdir()?);
    let folder = outside.path().join("my game");
    unpack(zip, &folder)?;
    let shipped = files::below(&folder)?;
    ensure!(shipped.iter().all(|file| file.starts_with(addon::FOLDER)), "{shipped:?}");

    let addon = folder.join(addon::FOLDER);
    let manifest = shell.read_file(addon.join("diorama.gdextension"))?;
    let mut listed: Vec<&str> =
        manifest.split('"').filter_map(|quoted| quoted.strip_prefix("bin/")).collect();
    listed.sort_unstable();
    ensure!(
        files::below(&addon.join("bin"))?.iter().eq(listed.iter().map(Path::new)),
        "the manifest lists {listed:?}"
    );
    let release = Platform::host()?.file_name(Flavour::Release);
    let bytes = addon.join("bin").join(&release).metadata()?.len() as usize;
    ensure!(bytes < MOST_RELEASE_BYTES, "{release} has {bytes} bytes");
    ensure!(
        shell.read_file(addon.join("THIRD_PARTY_NOTICES.txt"))?.contains("== godot "),
        "the notices leave out godot"
    );

    shell.write_file(folder.join("project.godot"), SETTINGS)?;
    let tests = Project::source().join("tests");
    for file in [
        "runner.tscn",
        "runner.gd",
        "suite.gd",
        "picture.gd",
        "props.gd",
        "tour.gd",
        "fixtures/wired_by_hand.gdshader",
    ] {
        files::copy(&tests.join(file), &folder.join("tests").join(file))?;
    }
    let project = Project::imported(Godot::own()?, folder.clone())?;
    let unshipped: Vec<_> = files::below(&folder)?
        .into_iter()
        .filter(|file| file.starts_with(addon::FOLDER) && !shipped.contains(file))
        .collect();
    ensure!(unshipped.is_empty(), "importing made {unshipped:?}, which should have been shipped");
    judge(&run(&project, "tour", "gl_compatibility", &[])?)?;

    let game = project.export("", &outside.path().join("exported"))?;
    for renderer in RENDERERS {
        let mut command = project.godot.command(&game, screen_for(renderer));
        name_suite(&mut command, "tour", renderer);
        judge(&project.finish(command, screen_for(renderer), LIMIT)?)?;
    }
    Ok(())
}
