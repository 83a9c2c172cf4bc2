//! Runs a Windows game under Wine, in software.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use xshell::cmd;
use xtask::engine::{self, Log, Screen};
use xtask::files::shell;
use xtask::tools;

use crate::suites::{LIMIT, with_project};

/// Wine and its server.
fn programs() -> Result<[PathBuf; 2]> {
    if !tools::is_debian() {
        let find = |program| tools::require(program, "wine", "Running Windows games");
        return Ok([find("wine")?, find("wineserver")?]);
    }
    let programs = tools::from_script("wine", "get-wine", None)?;
    Ok(["wine", "wineserver"].map(|program| programs.join(program)))
}

pub fn play(game: &Path, arguments: &[String]) -> Result<Log> {
    let [wine, server] = programs()?;
    // A Wine server keeps to the display that it started on, so runs cannot share one.
    with_project(|project| {
        let (shell, home) = (shell()?, project.home());
        let prefix = shell.create_dir(home.join("wine"))?;
        let mut command = Command::new(wine);
        command.arg(game).args(["--audio-driver", "Dummy"]).args(arguments);
        // Without Mono and Gecko, which Wine would offer to download.
        command
            .env("WINEPREFIX", &prefix)
            .envs([("WINEDEBUG", "-all"), ("WINEDLLOVERRIDES", "mscoree,mshtml=")]);
        let log = engine::finish(command, Screen::Virtual, &home, LIMIT);
        cmd!(shell, "{server} --kill").env("WINEPREFIX", prefix).quiet().ignore_status().run()?;
        log
    })
}
