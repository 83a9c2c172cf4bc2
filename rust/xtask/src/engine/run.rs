//! Starting Godot, and reading its log.

use std::io::{BufRead, BufReader, Read, Seek};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use wait_timeout::ChildExt;

use crate::files::target;
use crate::tools;

pub const RENDERERS: [&str; 3] = ["forward_plus", "mobile", "gl_compatibility"];

#[derive(Clone, Copy, PartialEq)]
pub enum Screen {
    /// Draws nothing.
    Headless,
    /// On Linux, an X server of its own with software drivers, so that every machine draws the same.
    Virtual,
    /// The user's display and GPU.
    Real,
}

pub fn has_display() -> bool {
    !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"]
            .iter()
            .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()))
}

/// Killed when dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

fn virtual_display() -> Result<(Running, String)> {
    let mut command = Command::new(tools::require("Xvfb", "xvfb", "Drawing without a display")?);
    // An abstract socket alone leaves no file behind when the server is killed.
    command.args([
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-nolisten",
        "unix",
        "-screen",
        "0",
        "1600x1000x24",
    ]);
    let mut server = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
    let number = BufReader::new(server.0.stdout.take().context("no pipe")?)
        .lines()
        .next()
        .context("Xvfb did not start")??;
    Ok((server, format!(":{number}")))
}

/// All that Godot printed, in order.
pub struct Log(pub String);

impl Log {
    pub fn is_complaint(line: &str) -> bool {
        // A virtual display has no vertical sync to set.
        ["ERROR", "WARNING", "panicked", "eaked"].iter().any(|word| line.contains(word))
            && !line.contains("Could not set V-Sync")
    }

    /// Fails on any error, warning or leak.
    pub fn clean(self) -> Result<Self> {
        ensure!(!self.0.lines().any(Self::is_complaint), "Godot complained:\n{}", self.0);
        Ok(self)
    }
}

/// Runs to its end, or to `limit`: an error at start-up opens a dialog and waits for ever.
/// Settings and caches go under `home`, not the user's own.
pub fn finish(mut command: Command, screen: Screen, home: &Path, limit: Duration) -> Result<Log> {
    let display =
        (screen == Screen::Virtual && cfg!(target_os = "linux")).then(virtual_display).transpose()?;
    if let Some((_, name)) = &display {
        command.env("DISPLAY", name).env_remove("WAYLAND_DISPLAY");
    }
    command.envs(["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"].map(|name| (name, home)));
    command.env("MESA_SHADER_CACHE_DIR", target("mesa-cache"));
    let mut file = tempfile::tempfile()?;
    let mut godot =
        Running(command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file.try_clone()?).spawn()?);
    let status = godot.0.wait_timeout(limit)?;
    let mut bytes = vec![];
    file.rewind().and_then(|()| file.read_to_end(&mut bytes))?;
    let log = String::from_utf8_lossy(&bytes).into_owned();
    match status {
        Some(status) if status.success() => Ok(Log(log)),
        Some(status) => bail!("Godot ended with {status}:\n{log}"),
        None => bail!("Godot was still running after {limit:?}:\n{log}"),
    }
}
