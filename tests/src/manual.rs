//! Runs every GDScript example in the README and the manual.

use anyhow::{Result, ensure};
use xtask::files::{self, root};

use crate::judge::judge;
use crate::suites::{run, with_project};

pub fn examples_run() -> Result<()> {
    let shell = files::shell()?;
    let pages =
        shell.read_dir("docs")?.into_iter().filter(|path| path.extension().is_some_and(|it| it == "md"));
    let mut examples = vec![];
    for page in pages.chain([root().join("README.md")]) {
        let text = shell.read_file(page)?;
        examples.extend(
            text.split("```gdscript\n")
                .skip(1)
                .filter_map(|rest| rest.split("```").next())
                .map(str::to_owned),
        );
    }
    ensure!(examples.len() >= 5, "only {} examples were found", examples.len());
    with_project(|project| {
        shell.write_file(project.folder.join("tests/examples.json"), serde_json::to_string(&examples)?)?;
        judge(&run(project, "manual", "gl_compatibility", &[])?)
    })
}
