//! Which suites run where.

use std::path::PathBuf;
use std::process::Command;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow};
use libtest_mimic::Trial;
use xtask::addon;
use xtask::engine::{Godot, Log, RENDERERS, Screen};
use xtask::files::{self, target};
use xtask::platform::Flavour;
use xtask::project::Project;

use crate::judge::judge;
use crate::trial;

pub const LIMIT: Duration = Duration::from_secs(1200);
pub const EVERYWHERE: [&str; 16] = [
    "blur_size",
    "blur_edges",
    "blur_viewports",
    "transparents",
    "smoothness",
    "focus",
    "focus_changes",
    "focus_paths",
    "effect",
    "looks",
    "layers",
    "foliage_fade",
    "foliage_state",
    "foliage_materials",
    "foliage_children",
    "bad_input",
];
/// They need a debug library, or the project's files as they are saved.
const HOST_ONLY: [&str; 2] = ["derivatives", "examples"];
/// Run under `--full` alone.
const LONG: [&str; 2] = ["material_sweep", "soak"];
/// In software. The editor and the examples run on the others under `--full` alone.
const QUICKEST: &str = "gl_compatibility";

pub fn trials() -> Vec<Trial> {
    let mut trials = vec![];
    for renderer in RENDERERS {
        for suite in EVERYWHERE.into_iter().chain(HOST_ONLY).chain(LONG) {
            let is_long = LONG.contains(&suite) || (suite == "examples" && renderer != QUICKEST);
            let test = move || with_project(|project| judge(&run(project, suite, renderer, &[])?));
            trials.push(trial(format!("{suite}/{renderer}"), test).with_ignored_flag(is_long));
        }
        trials.push(trial(format!("render_thread/{renderer}"), move || {
            with_project(|project| render_thread(project, renderer))
        }));
        trials.push(
            trial(format!("editor/{renderer}"), move || editor(renderer))
                .with_ignored_flag(renderer != QUICKEST),
        );
        trials.push(trial(format!("reflections/{renderer}"), move || {
            with_project(|project| reflections(project, renderer))
        }));
    }
    for renderer in ["forward_plus", "mobile"] {
        trials.push(trial(format!("validation/{renderer}"), move || {
            with_project(|project| validation(project, renderer))
        }));
        trials.push(trial(format!("stereo/{renderer}"), move || stereo(renderer)).with_ignored_flag(true));
    }
    trials.push(trial(format!("canvas/{QUICKEST}"), || {
        with_project(|project| judge(&run(project, "canvas", QUICKEST, &[])?))
    }));
    trials.push(trial("saved_scenes/headless", || {
        with_project(|project| judge(&run(project, "saved_scenes", "headless", &[])?))
    }));
    trials.push(trial("demo", || with_project(demo)));
    trials
}

/// Godot and the debug library, made ready once.
fn staged(name: &str) -> Result<Project> {
    static READY: OnceLock<Result<(Godot, PathBuf)>> = OnceLock::new();
    let ready =
        READY.get_or_init(|| Ok((Godot::find()?, addon::build_for_host(&[Flavour::Debug], "debug")?)));
    let (godot, libraries) = ready.as_ref().map_err(|error| anyhow!("{error:#}"))?;
    Project::staged(godot.clone(), name, std::slice::from_ref(libraries))
}

/// Lends out a project that no other test is using.
pub fn with_project<T>(test: impl FnOnce(&Project) -> Result<T>) -> Result<T> {
    static POOL: Mutex<(usize, Vec<Project>)> = Mutex::new((0, vec![]));
    let pool = || POOL.lock().map_err(|_| anyhow!("another test panicked"));
    let (number, idle) = pool().map(|mut pool| {
        let idle = pool.1.pop();
        pool.0 += usize::from(idle.is_none());
        (pool.0, idle)
    })?;
    let project = idle.map_or_else(|| staged(&format!("test-{number}")), Ok)?;
    let result = test(&project);
    pool()?.1.push(project);
    result
}

pub fn screen_for(renderer: &str) -> Screen {
    if renderer == "headless" { Screen::Headless } else { Screen::Virtual }
}

/// The end of the command line, as `tests/runner.gd` reads it.
pub fn suite_arguments(suite: &str, renderer: &str, pictures: &str) -> Vec<String> {
    let method = if renderer == "headless" { vec![] } else { vec!["--rendering-method", renderer] };
    let only = std::env::var("DIORAMA_CASE").unwrap_or("test_".into());
    method.into_iter().chain(["--fixed-fps", "60", "--", suite, pictures, &only]).map(String::from).collect()
}

pub fn name_suite(command: &mut Command, suite: &str, renderer: &str) {
    command.args(suite_arguments(suite, renderer, &target("pictures").join(renderer).to_string_lossy()));
}

pub fn command_for(project: &Project, suite: &str, renderer: &str, flags: &[&str]) -> Command {
    let mut command = project.command(screen_for(renderer));
    name_suite(
        command.args(flags).args(["--resolution", "64x64", "res://tests/runner.tscn"]),
        suite,
        renderer,
    );
    command
}

pub fn run(project: &Project, suite: &str, renderer: &str, flags: &[&str]) -> Result<Log> {
    project.finish(command_for(project, suite, renderer, flags), screen_for(renderer), LIMIT)
}

/// Judges the log without the lines that the engine prints by itself, in a project with no Diorama too.
fn judge_without(log: &Log, engines_own: &[&str]) -> Result<()> {
    // The validation layer puts its message on the line after the heading.
    let log: String = log
        .0
        .lines()
        .map(|line| line.to_owned() + if line.contains("Vulkan Debug Report") { " " } else { "\n" })
        .collect();
    let lines: Vec<&str> =
        log.lines().filter(|line| !engines_own.iter().any(|text| line.contains(text))).collect();
    judge(&Log(lines.join("\n")))
}

fn reflections(project: &Project, renderer: &str) -> Result<()> {
    // Seven for each world that has had a probe.
    judge_without(&run(project, "reflections", renderer, &[])?, &["21 RIDs of type \"Texture\" were leaked"])
}

fn render_thread(project: &Project, renderer: &str) -> Result<()> {
    let engines_own = [
        "separate rendering thread feature is experimental",
        "(finalize) can only be called",
        "ObjectDB instances leaked at exit",
    ];
    judge_without(&run(project, "tour", renderer, &["--render-thread", "separate"])?, &engines_own)
}

fn validation(project: &Project, renderer: &str) -> Result<()> {
    // Our own Godot comes with the layer.
    let project = Project { godot: Godot::own()?, folder: project.folder.clone() };
    // Its copy to the screen texture, where our passes use set 0 alone, and Mobile's resolves, of which ours have none.
    let engines_own = [
        ", Set 3, Binding 0, ",
        "VkSubpassDescriptionDepthStencilResolve",
        "pAttachments[0].samples is",
        "This VUID has now been reported",
    ];
    judge_without(&run(&project, "tour", renderer, &["--gpu-validation"])?, &engines_own)
}

fn stereo(renderer: &str) -> Result<()> {
    let project = staged(&format!("stereo-{renderer}"))?;
    files::shell()?.write_file(project.folder.join("override.cfg"), "[xr]\nshaders/enabled=true\n")?;
    judge(&run(&project, "stereo", renderer, &[])?)
}

/// The suite runs as a plugin of the real editor.
fn editor(renderer: &str) -> Result<()> {
    let (shell, project) = (files::shell()?, staged(&format!("editor-{renderer}"))?);
    let settings = project.folder.join("project.godot");
    let plugin = "\n[editor_plugins]\nenabled=PackedStringArray(\"res://tests/editor/plugin.cfg\")\n";
    shell.write_file(&settings, shell.read_file(&settings)? + plugin)?;
    shell.remove_path(project.folder.join(".godot/editor"))?;
    let mut command = project.command(Screen::Virtual);
    name_suite(command.args(["--editor", "--resolution", "1400x900"]), "editor/editor", renderer);
    judge(&project.finish(command, Screen::Virtual, LIMIT)?)
}

fn demo(project: &Project) -> Result<()> {
    let pictures =
        files::below(&xtask::demo::capture(project, "stills", "640x360", &target("pictures/demo"))?)?;
    anyhow::ensure!(pictures.len() == 6, "The demo saved {pictures:?}");
    Ok(())
}
