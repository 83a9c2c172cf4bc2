//! Other people's programs that the tasks need. Each is installed, or named with how to get it.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail};
use xshell::cmd;

use crate::files::{root, shell, target};

const GDTOOLKIT: &str = "gdtoolkit==4.5.0";

pub fn is_debian() -> bool {
    std::fs::read_to_string("/etc/os-release")
        .is_ok_and(|release| release.lines().any(|line| line == "ID=debian"))
}

pub fn is_root() -> bool {
    shell().is_ok_and(|shell| cmd!(shell, "id -u").quiet().read().is_ok_and(|id| id == "0"))
}

/// Installs `packages` if that needs no password.
pub fn install_packages(packages: &[&str], purpose: &str) -> Result<()> {
    let shell = shell()?;
    if !is_root() || which::which("apt-get").is_err() {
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
    // apt refuses to run twice at once.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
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

/// A program of gdtoolkit.
pub fn gdtoolkit(program: &str) -> Result<PathBuf> {
    Ok(which::which_in(program, Some(python_packages("gdtoolkit", &[GDTOOLKIT])?), ".")?)
}

/// A folder under `target/tools/` that `install` has filled, unless it did before for these `contents`.
fn installed(name: &str, contents: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let (shell, folder) = (shell()?, target("tools").join(name));
    let record = folder.join("installed.txt");
    if !shell.read_file(&record).is_ok_and(|recorded| recorded == contents) {
        shell.remove_path(&folder)?;
        install(&folder)?;
        shell.write_file(record, contents)?;
    }
    Ok(folder)
}

/// The folder of programs of a Python environment that has these packages.
pub fn python_packages(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let programs = if cfg!(windows) { "Scripts" } else { "bin" };
    let environment = installed(name, &packages.join(" "), |environment| {
        let (shell, python) =
            (shell()?, require(if cfg!(windows) { "python" } else { "python3" }, "python3", name)?);
        if cmd!(shell, "{python} -c 'import ensurepip'").quiet().ignore_stderr().run().is_err() {
            install_packages(&["python3-venv"], name)?;
        }
        cmd!(shell, "{python} -m venv {environment}").run()?;
        let pip = environment.join(programs).join("pip");
        Ok(cmd!(shell, "{pip} install --quiet {packages...}").run()?)
    })?;
    Ok(environment.join(programs))
}

/// An environment with this package of conda-forge's, given as `name=version`.
pub fn conda_package(package: &str, flags: &[&str]) -> Result<PathBuf> {
    installed(package.split('=').next().unwrap_or(package), package, |folder| {
        let micromamba = which::which("micromamba").with_context(|| {
            format!("{package} comes from conda-forge. Install micromamba, and run this again.")
        })?;
        let shell = shell()?;
        let create = cmd!(shell, "{micromamba} create --yes --quiet --prefix {folder} --channel conda-forge");
        Ok(create.args(flags).arg(package).run()?)
    })
}

/// The folder of programs that a `script` in `tools/` makes, with the programs in `helpers` at hand.
pub fn from_script(name: &str, script: &str, helpers: Option<&Path>) -> Result<PathBuf> {
    let (shell, script) = (shell()?, root().join("tools").join(script));
    if let Some(helpers) = helpers {
        shell.set_var("PATH", path_with(helpers)?);
    }
    let install = |folder: &Path| Ok(cmd!(shell, "bash {script} {folder}").run()?);
    Ok(installed(name, &shell.read_file(&script)?, install)?.join("bin"))
}

/// PATH, with `folder` first.
pub fn path_with(folder: &Path) -> Result<OsString> {
    let path = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths([folder.to_owned()].into_iter().chain(env::split_paths(&path)))?)
}
