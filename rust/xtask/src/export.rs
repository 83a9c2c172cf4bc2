//! Exporting a project, and finding the templates for that.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use xshell::cmd;

use crate::engine::{Screen, official};
use crate::files::{shell, target};
use crate::project::{Project, SHORT};
use crate::tools;

/// A platform other than this machine's, on which games can be run here.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Foreign {
    Windows,
    Web { threads: bool },
}

impl Foreign {
    /// The debug template's name in the official release, then the shorter ones that a folder may use.
    fn template_names(self) -> &'static [&'static str] {
        match self {
            Self::Windows => &["windows_debug_x86_64.exe", "windows.exe", "windows.exe.xz"],
            Self::Web { threads: false } => &["web_dlink_nothreads_debug.zip", "web.zip"],
            Self::Web { threads: true } => &["web_dlink_debug.zip", "web_threads.zip"],
        }
    }

    pub fn template_in(self, folder: &Path) -> Result<PathBuf> {
        let names = self.template_names();
        let found = names.iter().map(|name| folder.join(name)).find(|file| file.exists());
        let found = found.with_context(|| format!("{} holds no {}", folder.display(), names.join(" or ")))?;
        Ok(std::path::absolute(found)?)
    }

    /// From `folder`, or else from the official release.
    pub fn template(self, folder: Option<&Path>) -> Result<PathBuf> {
        let file = match folder {
            Some(folder) => self.template_in(folder)?,
            None => self.template_in(&official::templates(&target("godot")).context(
                "Godot's export templates could not be fetched. Name a folder of them with --templates.",
            )?)?,
        };
        if file.extension().is_none_or(|extension| extension != "xz") {
            return Ok(file);
        }
        let (shell, xz) = (shell()?, tools::require("xz", "xz-utils", "Unpacking a template")?);
        let unpacked = target("templates").join(file.file_stem().context("no name")?);
        shell.write_file(
            &unpacked,
            cmd!(shell, "{xz} --decompress --stdout {file}").quiet().output()?.stdout,
        )?;
        Ok(unpacked)
    }
}

struct Preset {
    platform: &'static str,
    /// `debug` or `release`.
    mode: &'static str,
    template: PathBuf,
    file: String,
    options: Value,
}

impl Project {
    /// Exports for this machine with the release template and `feature` set. Returns the program.
    pub fn export(&self, feature: &str, folder: &Path) -> Result<PathBuf> {
        let game = format!("game{EXE_SUFFIX}");
        let (platform, architecture, file, program) = match (OS, ARCH) {
            ("macos", _) => ("macOS", "universal", "game.app", "game.app/Contents/MacOS/Diorama"),
            ("windows", _) => ("Windows Desktop", ARCH, &*game, &*game),
            (_, "aarch64") => ("Linux", "arm64", &*game, &*game),
            _ => ("Linux", ARCH, &*game, &*game),
        };
        let options = json!({
            "binary_format/architecture": architecture,
            "application/bundle_identifier": "org.diorama.game",
            "application/modify_resources": false,
        });
        let template = self.godot.release_template()?;
        self.export_with(
            Preset { platform, mode: "release", template, file: file.into(), options },
            feature,
            folder,
        )?;
        Ok(folder.join(program))
    }

    /// Returns the program, or the page.
    pub fn export_for(
        &self,
        foreign: Foreign,
        template: PathBuf,
        feature: &str,
        folder: &Path,
    ) -> Result<PathBuf> {
        let (platform, file, options) = match foreign {
            Foreign::Windows => (
                "Windows Desktop",
                "game.exe",
                json!({ "application/modify_resources": false, "debug/export_console_wrapper": 0 }),
            ),
            Foreign::Web { threads } => (
                "Web",
                "index.html",
                json!({ "variant/extensions_support": true, "variant/thread_support": threads }),
            ),
        };
        self.export_with(
            Preset { platform, mode: "debug", template, file: file.into(), options },
            feature,
            folder,
        )?;
        Ok(folder.join(file))
    }

    fn export_with(&self, preset: Preset, feature: &str, folder: &Path) -> Result<()> {
        let Preset { platform, mode, template, file, options } = preset;
        let template = json!(template);
        let mut text = format!(
            "[preset.0]\nname=\"game\"\nplatform=\"{platform}\"\nrunnable=true\ncustom_features=\"{feature}\"\n\
             export_filter=\"all_resources\"\ninclude_filter=\"tests/fixtures/*.cfg\"\nexclude_filter=\"\"\n\n\
             [preset.0.options]\ncustom_template/debug={template}\ncustom_template/release={template}\n"
        );
        for (option, value) in options.as_object().into_iter().flatten() {
            writeln!(text, "{option}={value}")?;
        }
        let shell = shell()?;
        shell.write_file(self.folder.join("export_presets.cfg"), text)?;
        shell.remove_path(folder)?;
        let mut command = self.command(Screen::Headless);
        command.args([&format!("--export-{mode}"), "game"]).arg(shell.create_dir(folder)?.join(file));
        self.finish(command, Screen::Headless, SHORT)?.clean().map(drop)
    }
}
