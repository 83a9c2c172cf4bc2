//! Finding a Godot, or getting one.

pub mod official;
mod run;

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
pub use run::{Log, RENDERERS, Running, Screen, finish, has_display};
use xshell::cmd;

use crate::files::{root, shell, target};
use crate::tools;

const OLDEST: (u32, u32) = (4, 6);
const NVIDIA_DRIVER: &str = "/usr/share/vulkan/icd.d/nvidia_icd.json";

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

    /// Runs `program`, which is this Godot or a game that it exported, with its drivers at hand.
    pub fn command(&self, program: &Path, screen: Screen) -> Command {
        let mut command = Command::new(program);
        command.env("GODOT_SILENCE_ROOT_WARNING", "1");
        if let Some(usr) = self.debian.as_ref().map(|folder| folder.join("root/usr")) {
            let drivers = usr.join("share/vulkan/icd.d");
            command.env("VK_LAYER_PATH", usr.join("share/vulkan/explicit_layer.d"));
            command.env("LIBGL_DRIVERS_PATH", usr.join("lib/x86_64-linux-gnu/dri"));
            match screen {
                // Our Mesa drives most GPUs. The system's would be loaded among libraries that it was not built for.
                Screen::Real => command.env("VK_DRIVER_FILES", with_nvidia(drivers)),
                _ => command
                    .env("VK_DRIVER_FILES", drivers.join("lvp_icd.json"))
                    .env("__EGL_VENDOR_LIBRARY_DIRS", usr.join("share/glvnd/egl_vendor.d")),
            };
        }
        if screen == Screen::Headless {
            command.arg("--headless");
        }
        command.args(["--audio-driver", "Dummy"]);
        command
    }

    /// For exporting with [`Self::own`], whose version it matches.
    pub fn release_template(&self) -> Result<PathBuf> {
        match &self.debian {
            Some(folder) => Ok(folder.join("bin/godot-template-release")),
            None => official::release_template(&target("godot")),
        }
    }
}

fn with_nvidia(drivers: PathBuf) -> OsString {
    let mut list = drivers.into_os_string();
    if Path::new(NVIDIA_DRIVER).exists() {
        list.push(format!(":{NVIDIA_DRIVER}"));
    }
    list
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
