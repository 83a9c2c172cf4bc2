//! `cargo xtask test --platforms`: the zip with every platform's libraries, as users get it.

mod browser;
mod libraries;
mod translations;
mod wine;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use anyhow::{Result, anyhow};
use libtest_mimic::Trial;
use xtask::checks::TEMPLATES_VARIABLE;
use xtask::engine::{Godot, Log};
use xtask::export::Foreign;
use xtask::files::{self, shell, target};
use xtask::project::Project;
use xtask::{addon, package};

use crate::judge::judge_allowing_skips;
use crate::suites::{EVERYWHERE, suite_arguments};
use crate::{shipping, trial};

const RUNS: [(&str, Foreign, &str); 4] = [
    ("wine", Foreign::Windows, "forward_plus"),
    ("wine", Foreign::Windows, "gl_compatibility"),
    ("web", Foreign::Web { threads: false }, "gl_compatibility"),
    ("web_threads", Foreign::Web { threads: true }, "gl_compatibility"),
];

fn template_folder() -> Option<PathBuf> {
    std::env::var_os(TEMPLATES_VARIABLE).map(PathBuf::from)
}

/// Builds the zip first, so that no trial shares the machine with the compiler.
pub fn trials() -> Result<Vec<Trial>> {
    let zip = package::write(true, None)?;
    let folder = target("projects/platforms");
    shell()?.remove_path(&folder)?;
    shipping::unpack(&zip, &folder)?;
    for file in files::below(&Project::source())?.iter().filter(|file| !file.starts_with(addon::FOLDER)) {
        files::copy(&Project::source().join(file), &folder.join(file))?;
    }
    Project::imported(Godot::own()?, folder.clone())?;

    let mut trials = vec![
        trial("libraries", move || libraries::need_only_the_system(&folder.join(addon::FOLDER).join("bin"))),
        trial("linux", move || shipping::install_and_export(&zip)),
        trial("metal", translations::passes_translate_to_metal),
        trial("dxil", translations::passes_translate_to_dxil),
    ];
    for (name, foreign, renderer) in RUNS {
        let threaded = foreign == Foreign::Web { threads: true };
        let lack =
            template_folder().filter(|_| threaded).and_then(|folder| foreign.template_in(&folder).err());
        if let Some(lack) = &lack {
            println!("Skipping {name}, since no template has threads: {lack}");
        }
        let pictures = move || target("pictures").join(format!("{name}-{renderer}"));
        let suites = EVERYWHERE
            .into_iter()
            .chain(["tour", "saved_scenes"])
            .chain((renderer == "gl_compatibility").then_some("canvas"))
            .map(|suite| {
                trial(format!("{name}/{suite}/{renderer}"), move || {
                    let arguments = suite_arguments(suite, renderer, &picture_folder(foreign, &pictures()));
                    let log = play(name, foreign, "tests", &arguments, &pictures())?;
                    for skip in judge_allowing_skips(&log)? {
                        println!("Skipped {name}/{suite}/{renderer}: {skip}");
                    }
                    Ok(())
                })
            });
        let demo = trial(format!("{name}/demo/{renderer}"), move || {
            let arguments = ["--rendering-method", renderer, "--resolution", "640x360", "--quit-after", "20"];
            let log = play(name, foreign, "", &arguments.map(String::from), &pictures())?;
            if log.0.contains(r#"Could not find type "OptionButton""#) {
                println!("Skipped {name}/demo/{renderer}, since its panel needs the advanced GUI");
                return Ok(());
            }
            log.clean().map(drop)
        });
        trials.extend(suites.chain([demo]).map(|trial| trial.with_ignored_flag(lack.is_some())));
    }
    Ok(trials)
}

/// As the game is to name it.
fn picture_folder(foreign: Foreign, folder: &Path) -> String {
    if foreign == Foreign::Windows { format!("Z:{}", folder.display()) } else { "unused".into() }
}

fn play(name: &str, foreign: Foreign, feature: &str, arguments: &[String], pictures: &Path) -> Result<Log> {
    let game = exported(foreign, feature, &target("exports").join(format!("{name}-{feature}")))?;
    match foreign {
        Foreign::Windows => wine::play(&game, arguments),
        Foreign::Web { .. } => browser::play(&game, arguments, pictures),
    }
}

/// Exports into each folder once.
fn exported(foreign: Foreign, feature: &str, folder: &Path) -> Result<PathBuf> {
    static GAMES: LazyLock<Mutex<HashMap<PathBuf, PathBuf>>> = LazyLock::new(Mutex::default);
    let mut games = GAMES.lock().map_err(|_| anyhow!("another test panicked"))?;
    if !games.contains_key(folder) {
        let project = Project { godot: Godot::own()?, folder: target("projects/platforms") };
        let template = foreign.template(template_folder().as_deref())?;
        games.insert(folder.to_owned(), project.export_for(foreign, template, feature, folder)?);
    }
    Ok(games[folder].clone())
}
