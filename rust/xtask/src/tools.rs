//! Other people's programs that the tasks need. Each is installed, or named with how to get it.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use xshell::cmd;

use crate::files::{shell, target};

const GDTOOLKIT: &str = "4.5.0";

pub fn is_debian() -> bool {
    std::fs::read_to_string("/etc/os-release")
        .is_ok_and(|release| release.lines().any(|line| line == "ID=debian"))
}

/// Installs `packages` if that needs no password.
pub fn install_packages(packages: &[&str], purpose: &str) -> Result<()> {
    let shell = shell()?;
    let is_root = cmd!(shell, "id -u").quiet().read().is_ok_and(|id| id == "0");
    if !is_root || which::which("apt-get").is_err() {
        let names = packages.join(" ");
        bail!(
            "{purpose} needs {names}. Install that and run this again; on Debian or Ubuntu: sudo apt-get install {names}"
        );
    }
    cmd!(shell, "apt-get -qq update").run()?;
    Ok(cmd!(shell, "apt-get -qq -y install {packages...}")
        .env("DEBIAN_FRONTEND", "noninteractive")
        .ignore_stdout()
        .run()?)
}

/// The path of `program`, which Debian's `package` holds.
pub fn require(program: &str, package: &str, purpose: &str) -> Result<PathBuf> {
    which::which(program).or_else(|_| {
        install_packages(&[package], purpose)?;
        Ok(which::which(program)?)
    })
}

pub fn rust_component(name: &str, subcommand: &str) -> Result<()> {
    let shell = shell()?;
    if cmd!(shell, "cargo {subcommand} --version").quiet().ignore_stderr().read().is_err() {
        cmd!(shell, "rustup component add {name}").run().with_context(|| format!("the lints need {name}"))?;
    }
    Ok(())
}

/// A program of gdtoolkit, from a Python environment under `target/`.
pub fn gdtoolkit(program: &str) -> Result<PathBuf> {
    let environment = target(&format!("gdtoolkit-{GDTOOLKIT}"));
    let programs = environment.join(if cfg!(windows) { "Scripts" } else { "bin" });
    let find = || which::which_in(program, Some(&programs), ".");
    if find().is_err() {
        let (shell, python) =
            (shell()?, require(if cfg!(windows) { "python" } else { "python3" }, "python3", "gdlint")?);
        if cmd!(shell, "{python} -c 'import ensurepip'").quiet().ignore_stderr().run().is_err() {
            install_packages(&["python3-venv"], "gdlint")?;
        }
        cmd!(shell, "{python} -m venv --clear {environment}").run()?;
        let pip = programs.join("pip");
        cmd!(shell, "{pip} install --quiet gdtoolkit=={GDTOOLKIT}").run()?;
    }
    Ok(find()?)
}
