//! A Godot project with the add-on in it, ready to run.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use crate::addon;
use crate::engine::{self, Godot, Log, Screen};
use crate::files::{self, root, shell, target};

pub const SHORT: Duration = Duration::from_secs(300);

pub struct Project {
    pub godot: Godot,
    pub folder: PathBuf,
}

impl Project {
    pub fn source() -> PathBuf {
        root().join("godot_project")
    }

    /// A copy of `godot_project/` under `target/`, which keeps its caches from run to run.
    pub fn staged(godot: Godot, name: &str, libraries: &[PathBuf]) -> Result<Self> {
        let (shell, folder) = (shell()?, target("projects").join(name));
        for old in shell.read_dir(shell.create_dir(&folder)?)? {
            if !old.ends_with(".godot") {
                shell.remove_path(old)?;
            }
        }
        files::copy_folder(&Self::source(), &folder)?;
        addon::complete(&folder, libraries)?;
        Self::imported(godot, folder)
    }

    pub fn imported(godot: Godot, folder: PathBuf) -> Result<Self> {
        // Unless this names the extension beforehand, a first import aborts as it exits.
        shell()?.write_file(
            folder.join(".godot/extension_list.cfg"),
            format!("res://{}/diorama.gdextension\n", addon::FOLDER),
        )?;
        let project = Self { godot, folder };
        project.run(Screen::Headless, &["--import"], SHORT)?.clean()?;
        Ok(project)
    }

    pub fn command(&self, screen: Screen) -> Command {
        let mut command = self.godot.command(&self.godot.program, screen);
        command.arg("--path").arg(&self.folder);
        command
    }

    pub fn finish(&self, command: Command, screen: Screen, limit: Duration) -> Result<Log> {
        engine::finish(command, screen, &self.home(), limit)
    }

    /// Where its runs keep their settings and caches.
    pub fn home(&self) -> PathBuf {
        self.folder.join(".godot/home")
    }

    pub fn run(&self, screen: Screen, arguments: &[&str], limit: Duration) -> Result<Log> {
        let mut command = self.command(screen);
        command.args(arguments);
        self.finish(command, screen, limit)
    }
}
