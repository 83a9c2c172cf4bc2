//! Building the library, and the parts of `addons/diorama/` that are made rather than written.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::cmd;

use crate::files::{self, root, shell, target};
use crate::platform::{Flavour, PLATFORMS, Platform};
use crate::toolchain::Toolchain;

pub const FOLDER: &str = "addons/diorama";

fn build(platform: &Platform, flavour: Flavour, toolchain: Toolchain, folder: &Path) -> Result<()> {
    // Each flavour has a profile of its own, so that building one does not undo another.
    let (profile, output, features) = match flavour {
        Flavour::Debug => ("dev", "debug", "editor,faults"),
        Flavour::Editor => ("editor", "editor", "editor"),
        Flavour::Release => ("release", "release", ""),
    };
    let (shell, arguments, into) = (shell()?, &toolchain.arguments, target(toolchain.folder));
    cmd!(
        shell,
        "cargo {arguments...} --package diorama --profile {profile} --features={features} --target-dir {into}"
    )
    .envs(toolchain.variables)
    .run()?;
    let built = into.join(toolchain.output).join(output).join(platform.built_name);
    files::copy(&built, &folder.join(platform.file_name(flavour)))
}

/// Builds for this machine, and returns a folder that holds just those libraries.
pub fn build_for_host(flavours: &[Flavour], name: &str) -> Result<PathBuf> {
    let folder = target("libraries").join(name);
    flavours
        .iter()
        .try_for_each(|flavour| build(Platform::host()?, *flavour, Toolchain::native(), &folder))?;
    Ok(folder)
}

/// Builds a platform's libraries as they are shipped, and returns a folder that holds just those.
pub fn build_to_ship(platform: &Platform) -> Result<PathBuf> {
    let folder = target("libraries").join(platform.tags);
    for flavour in platform.flavours() {
        build(platform, *flavour, Toolchain::cross(platform, *flavour)?, &folder)?;
    }
    Ok(folder)
}

/// Completes the add-on in `project` with the files in each folder of `libraries`.
pub fn complete(project: &Path, libraries: &[PathBuf]) -> Result<()> {
    let (shell, addon) = (shell()?, project.join(FOLDER));
    let bin = addon.join("bin");
    shell.remove_path(&bin)?;
    libraries.iter().try_for_each(|folder| files::copy_folder(folder, &bin))?;
    files::copy(
        &root().join("shaders/foliage/foliage_fade.gdshaderinc"),
        &addon.join("shaders/foliage_fade.gdshaderinc"),
    )?;

    let mut listing = String::new();
    for platform in &PLATFORMS {
        for (flavour, tag) in [(Flavour::Editor, ".editor"), (Flavour::Release, "")] {
            let name = platform.file_name(flavour);
            if bin.join(&name).exists() {
                writeln!(listing, "{}{tag} = \"bin/{name}\"", platform.tags)?;
            }
        }
    }
    let manifest = include_str!("diorama.gdextension.in").replace("{libraries}\n", &listing);
    Ok(shell.write_file(addon.join("diorama.gdextension"), manifest)?)
}
