//! A Godot project with the add-on in it, ready to run.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use crate::addon;
use crate::engine::{Godot, Log, Screen};
use crate::files::{self, root, shell, target};

const SHORT: Duration = Duration::from_secs(300);

pub struct Project {
    pub godot: Godot,
    pub folder: PathBuf,
}

impl Project {
    pub fn source() -> PathBuf {
        root().join("godot_project")
    }

    /// A copy of `godot_project/` under `target/`, which keeps its caches from run to run.
    pub fn staged(godot: Godot, name: &str, libraries: &Path) -> Result<Self> {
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
        Godot::finish(command, screen, &self.folder.join(".godot/home"), limit)
    }

    pub fn run(&self, screen: Screen, arguments: &[&str], limit: Duration) -> Result<Log> {
        let mut command = self.command(screen);
        command.args(arguments);
        self.finish(command, screen, limit)
    }

    /// Exports for this machine with the release template and `feature` set. Returns the program.
    pub fn export(&self, feature: &str, folder: &Path) -> Result<PathBuf> {
        let shell = shell()?;
        let (platform, architecture, file, program) = match (OS, ARCH) {
            ("macos", _) => {
                ("macOS", "universal", "game.app".into(), "game.app/Contents/MacOS/Diorama".into())
            }
            (os, arch) => {
                let file = format!("game{EXE_SUFFIX}");
                (
                    if os == "windows" { "Windows Desktop" } else { "Linux" },
                    if arch == "aarch64" { "arm64" } else { arch },
                    file.clone(),
                    file,
                )
            }
        };
        let template = serde_json::to_string(&self.godot.release_template()?)?;
        let preset = format!(
            "[preset.0]\nname=\"game\"\nplatform=\"{platform}\"\nrunnable=true\ncustom_features=\"{feature}\"\n\
             export_filter=\"all_resources\"\ninclude_filter=\"\"\nexclude_filter=\"\"\n\n\
             [preset.0.options]\ncustom_template/release={template}\nbinary_format/architecture=\"{architecture}\"\n\
             application/bundle_identifier=\"org.diorama.game\"\napplication/modify_resources=false\n"
        );
        shell.write_file(self.folder.join("export_presets.cfg"), preset)?;
        shell.remove_path(folder)?;
        let mut command = self.command(Screen::Headless);
        command.args(["--export-release", "game"]).arg(shell.create_dir(folder)?.join(file));
        self.finish(command, Screen::Headless, SHORT)?.clean()?;
        Ok(folder.join::<String>(program))
    }
}
