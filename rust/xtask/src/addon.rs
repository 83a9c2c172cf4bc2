//! Building the library, and the parts of `addons/diorama/` that are made rather than written.

use std::env::consts::{ARCH, OS};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::cmd;

use crate::files::{self, root, shell, target};

pub const FOLDER: &str = "addons/diorama";

#[derive(Clone, Copy, PartialEq)]
pub enum Flavour {
    /// Quick to build, with checks.
    Debug,
    /// With gizmos and help. Games run from the editor use it too.
    Editor,
    Release,
}

pub struct Platform {
    /// Godot's feature tags.
    tags: &'static str,
    rust_targets: &'static [&'static str],
    built_name: &'static str,
}

const PLATFORMS: [Platform; 5] = [
    Platform {
        tags: "linux.x86_64",
        rust_targets: &["x86_64-unknown-linux-gnu"],
        built_name: "libdiorama.so",
    },
    Platform {
        tags: "linux.arm64",
        rust_targets: &["aarch64-unknown-linux-gnu"],
        built_name: "libdiorama.so",
    },
    Platform { tags: "windows.x86_64", rust_targets: &["x86_64-pc-windows-msvc"], built_name: "diorama.dll" },
    Platform {
        tags: "macos",
        rust_targets: &["aarch64-apple-darwin", "x86_64-apple-darwin"],
        built_name: "libdiorama.dylib",
    },
    Platform { tags: "android.arm64", rust_targets: &["aarch64-linux-android"], built_name: "libdiorama.so" },
];

impl Platform {
    /// The one with the Rust target `name`, or this machine.
    pub fn of(name: Option<&str>) -> Result<&'static Self> {
        let host = if OS == "macos" { "apple" } else { OS };
        let matches = |known: &&str| {
            name.map_or(known.starts_with(ARCH) && known.contains(host), |name| name == *known)
        };
        let known: Vec<&str> = PLATFORMS.iter().flat_map(|platform| platform.rust_targets).copied().collect();
        PLATFORMS
            .iter()
            .find(|platform| platform.rust_targets.iter().any(matches))
            .with_context(|| format!("Diorama builds for {}", known.join(", ")))
    }

    pub fn file_name(&self, flavour: Flavour) -> String {
        let kind = if flavour == Flavour::Release { "release" } else { "editor" };
        self.built_name.replace('.', &format!(".{}.{kind}.", self.tags))
    }

    /// Builds into `folder`, for this machine unless `cross`.
    pub fn build(&self, flavour: Flavour, cross: bool, folder: &Path) -> Result<()> {
        let shell = shell()?;
        // Each flavour has a profile of its own, so that building one does not undo another.
        let (profile, output, features) = match flavour {
            Flavour::Debug => ("dev", "debug", "editor"),
            Flavour::Editor => ("editor", "editor", "editor"),
            Flavour::Release => ("release", "release", ""),
        };
        let targets = if cross { self.rust_targets } else { &[] };
        let (flags, into) = (targets.iter().map(|name| format!("--target={name}")), target(""));
        cmd!(shell, "cargo build --package diorama --profile {profile} --features={features} --target-dir {into} {flags...}").run()?;

        let built = |rust_target: &&str| into.join(rust_target).join(output).join(self.built_name);
        let library = shell.create_dir(folder)?.join(self.file_name(flavour));
        match &targets.iter().map(built).collect::<Vec<_>>()[..] {
            [] => files::copy(&built(&""), &library),
            [only] => files::copy(only, &library),
            several => Ok(cmd!(shell, "lipo -create -output {library} {several...}").run()?),
        }
    }
}

/// Builds for this machine, and returns a folder that holds just those libraries.
pub fn build_for_host(flavours: &[Flavour], name: &str) -> Result<PathBuf> {
    let folder = target("libraries").join(name);
    flavours.iter().try_for_each(|flavour| Platform::of(None)?.build(*flavour, false, &folder))?;
    Ok(folder)
}

/// Completes the add-on in `project` with the files in `libraries`.
pub fn complete(project: &Path, libraries: &Path) -> Result<()> {
    let (shell, addon) = (shell()?, project.join(FOLDER));
    shell.remove_path(addon.join("bin"))?;
    files::copy_folder(libraries, &addon.join("bin"))?;
    files::copy(
        &root().join("shaders/foliage_fade.gdshaderinc"),
        &addon.join("shaders/foliage_fade.gdshaderinc"),
    )?;

    let mut listing = String::new();
    for platform in &PLATFORMS {
        for (flavour, tag) in [(Flavour::Editor, ".editor"), (Flavour::Release, "")] {
            let name = platform.file_name(flavour);
            if libraries.join(&name).exists() {
                writeln!(listing, "{}{tag} = \"bin/{name}\"", platform.tags)?;
            }
        }
    }
    let manifest = include_str!("diorama.gdextension.in").replace("{libraries}\n", &listing);
    Ok(shell.write_file(addon.join("diorama.gdextension"), manifest)?)
}
