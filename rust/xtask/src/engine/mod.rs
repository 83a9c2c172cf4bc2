//! Finding a Godot, or getting one.

pub mod official;
mod run;

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
pub use run::{Log, RENDERERS, Running, Screen, has_display};
use xshell::cmd;

use crate::files::{root, shell, target};
use crate::tools;

const OLDEST: (u32, u32) = (4, 6);

#[derive(Clone)]
pub struct Godot {
    pub program: PathBuf,
    /// Where Debian's packages are unpacked, if it came from those.
    pub debian: Option<PathBuf>,
}

impl Godot {
    /// The one that `GODOT4_BIN` or PATH names, if it is new enough, and otherwise our own.
    pub fn find() -> Result<Self> {
        let named = env::var_os("GODOT4_BIN");
        for name in named.iter().cloned().chain(["godot4", "godot"].map(OsString::from)) {
            if let Some(program) = which::which(&name).ok().filter(|program| is_new_enough(program)) {
                return Ok(Self { program, debian: None });
            }
            if Some(&name) == named.as_ref() {
                eprintln!(
                    "GODOT4_BIN names {}, which is not Godot {}.{} or later. Looking further.",
                    name.display(),
                    OLDEST.0,
                    OLDEST.1
                );
            }
        }
        Self::own()
    }

    /// The one under `target/`, which is fetched if need be.
    pub fn own() -> Result<Self> {
        let folder = target("godot");
        if !(tools::is_debian() && cfg!(target_arch = "x86_64")) {
            return Ok(Self { program: official::editor(&folder)?, debian: None });
        }
        let program = folder.join("bin/godot");
        if !program.exists() {
            let (shell, script) = (shell()?, root().join("tools/get-godot"));
            cmd!(shell, "bash {script} {folder}").run()?;
        }
        Ok(Self { program, debian: Some(folder) })
    }

    /// For exporting with [`Self::own`], whose version it matches.
    pub fn release_template(&self) -> Result<PathBuf> {
        match &self.debian {
            Some(folder) => Ok(folder.join("bin/godot-template-release")),
            None => official::release_template(&target("godot")),
        }
    }
}

fn is_new_enough(program: &Path) -> bool {
    let output = Command::new(program).args(["--headless", "--version"]).output();
    output.is_ok_and(|output| {
        String::from_utf8_lossy(&output.stdout).lines().filter_map(version).any(|found| found >= OLDEST)
    })
}

fn version(line: &str) -> Option<(u32, u32)> {
    let mut parts = line.trim().split('.').map(str::parse);
    Some((parts.next()?.ok()?, parts.next()?.ok()?))
}

#[test]
fn versions_compare_as_numbers() {
    assert!(version("4.10.stable.official") > Some(OLDEST));
    assert!(version("4.5.1.stable") < Some(OLDEST));
    assert_eq!(version("WARNING: running as root."), None);
}
