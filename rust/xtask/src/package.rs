//! The zip that users install.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use xshell::cmd;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::addon;
use crate::files::{self, root, shell, target};
use crate::platform::{Flavour, Platform};
use crate::project::Project;

/// For this machine alone, or for `all` that it can build. The libraries in `more` are packed too.
pub fn write(all: bool, more: Option<&Path>) -> Result<PathBuf> {
    if let Some(more) = more {
        ensure!(!files::below(more)?.is_empty(), "{} holds no libraries", more.display());
    }
    let mut libraries = if all {
        ensure!(cfg!(target_os = "linux"), "The other platforms' libraries are built on Linux.");
        Platform::all_without_sdks().map(addon::build_to_ship).collect::<Result<_>>()?
    } else {
        vec![addon::build_for_host(&[Flavour::Editor, Flavour::Release], "package")?]
    };
    libraries.extend(more.map(Path::to_owned));
    pack(&libraries)
}

fn pack(libraries: &[PathBuf]) -> Result<PathBuf> {
    let (shell, stage) = (shell()?, tempfile::tempdir()?);
    let addon = stage.path().join(addon::FOLDER);
    files::copy_folder(&Project::source().join(addon::FOLDER), &addon)?;
    addon::complete(stage.path(), libraries)?;
    files::copy(&root().join("LICENSE"), &addon.join("LICENSE"))?;
    shell.write_file(addon.join("THIRD_PARTY_NOTICES.txt"), notices()?)?;

    let path = shell.create_dir(target("dist"))?.join("diorama.zip");
    let mut zip = ZipWriter::new(File::create(&path)?);
    for file in files::below(stage.path())? {
        zip.start_file_from_path(&file, SimpleFileOptions::default())?;
        std::io::copy(&mut File::open(stage.path().join(file))?, &mut zip)?;
    }
    zip.finish()?;
    Ok(path)
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    repository: Option<String>,
    manifest_path: PathBuf,
}

/// Every crate that is linked into the library, with the licence texts that it ships.
fn notices() -> Result<String> {
    let shell = shell()?;
    let format = "{p}";
    let tree = cmd!(
        shell,
        "cargo tree --package diorama --features editor --edges normal,no-proc-macro --target all --prefix none --format {format}"
    );
    let linked: BTreeSet<String> =
        tree.quiet().read()?.lines().map(|line| line.trim_end_matches(" (*)").to_owned()).collect();
    let metadata: Metadata =
        serde_json::from_str(&cmd!(shell, "cargo metadata --format-version 1").quiet().read()?)?;

    let mut notices = String::from(
        "Diorama's libraries contain Rust's standard library (MIT OR Apache-2.0) and the crates below, unmodified.\n\
         The source of each is at its address. The Mozilla Public License is at https://mozilla.org/MPL/2.0/.\n",
    );
    for package in metadata
        .packages
        .iter()
        .filter(|package| linked.contains(&format!("{} v{}", package.name, package.version)))
    {
        let license =
            package.license.as_ref().with_context(|| format!("{} states no licence", package.name))?;
        writeln!(
            notices,
            "\n== {} {} ({license})\n{}",
            package.name,
            package.version,
            package.repository.as_deref().unwrap_or("")
        )?;
        for file in shell.read_dir(package.manifest_path.parent().context("no folder")?)? {
            let name = file.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
            // Where there is a choice, the MIT licence is the one taken.
            if name.starts_with("LICENSE")
                && !(license.contains("MIT") && (name.contains("APACHE") || name.contains("ZLIB")))
            {
                writeln!(notices, "\n{}", fs::read_to_string(file)?.trim())?;
            }
        }
    }
    Ok(notices)
}
