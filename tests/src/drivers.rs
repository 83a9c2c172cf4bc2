//! Drivers that refuse things, and what is kept on disk for them.

use anyhow::{Result, ensure};
use libtest_mimic::Trial;
use xtask::files::{self, shell};
use xtask::project::Project;

use crate::judge::judge;
use crate::suites::{LIMIT, command_for, run, screen_for, with_project};
use crate::trial;

/// A refusal lasts as long as the game, so each has a run of its own.
const REFUSALS: [(&str, &str); 7] = [
    ("gl_compatibility", "half floats"),
    ("forward_plus", "source of split"),
    ("forward_plus", "source of gather"),
    ("forward_plus", "pipeline of composite"),
    ("forward_plus", "pipeline of depth grid"),
    ("mobile", "pipeline of blend color"),
    ("mobile", "format"),
];

pub fn trials() -> Vec<Trial> {
    let refusal = |(renderer, fault): (&'static str, &'static str)| {
        trial(format!("refusal/{}/{renderer}", fault.replace(' ', "_")), move || {
            with_project(|project| {
                let mut command = command_for(project, "refusal", renderer, &[]);
                command.env("DIORAMA_FAULT", fault);
                judge(&project.finish(command, screen_for(renderer), LIMIT)?)
            })
        })
    };
    REFUSALS
        .map(refusal)
        .into_iter()
        .chain([trial("disk_cache", || with_project(cache_does_not_grow))])
        .collect()
}

/// To the cache, a new driver or engine is the same as a damaged file: its checksum no longer holds.
fn cache_does_not_grow(project: &Project) -> Result<()> {
    let (shell, home) = (shell()?, project.home());
    let start = || {
        judge(&run(project, "first_blur", "forward_plus", &[])?)?;
        let kept =
            files::below(&home)?.into_iter().filter(|file| file.iter().any(|name| name == "shader_cache"));
        let ours = kept.filter(|file| file.iter().any(|name| name == "diorama")).map(|file| home.join(file));
        ours.map(|file| Ok((file.metadata()?.modified()?, file))).collect::<Result<Vec<_>>>()
    };
    start()?.iter().try_for_each(|(_, file)| shell.remove_path(file))?;
    let first = start()?;
    ensure!(first.len() == 3, "three passes left {first:?}");
    ensure!(start()? == first, "a second start wrote to the cache");

    for ((_, file), kept) in first.iter().zip([0, 5, 999]) {
        shell.write_file(file, &shell.read_binary_file(file)?[..kept])?;
    }
    let mended = start()?;
    ensure!(mended.iter().map(|(_, file)| file).eq(first.iter().map(|(_, file)| file)), "{mended:?}");
    ensure!(start()? == mended, "the damaged files were not replaced");
    Ok(())
}
