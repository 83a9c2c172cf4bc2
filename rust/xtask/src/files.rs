//! Where things are in the repository.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;
use xshell::Shell;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask is two folders down")
}

/// A path under `target/`, where everything that is downloaded or made goes.
pub fn target(path: &str) -> PathBuf {
    root().join("target").join(path)
}

/// A shell in the repository's root.
pub fn shell() -> Result<Shell> {
    let shell = Shell::new()?;
    shell.change_dir(root());
    Ok(shell)
}

/// The files below `folder`, relative to it and sorted, without Godot's cache.
pub fn below(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = vec![];
    for entry in WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.file_name() != ".godot")
    {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.path().strip_prefix(folder)?.to_owned());
        }
    }
    Ok(files)
}

/// Replaces the file, never writing into it: a running Godot may have the old one loaded.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    let shell = Shell::new()?;
    shell.create_dir(to.parent().context("a file needs a folder")?)?;
    shell.remove_path(to)?;
    fs::copy(from, to).with_context(|| format!("cannot copy {}", from.display()))?;
    Ok(())
}

pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    below(from)?.iter().try_for_each(|file| copy(&from.join(file), &to.join(file)))
}
