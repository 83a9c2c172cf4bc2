//! Takes every pass along Godot's own routes to the drivers that cannot run here.

use anyhow::{Result, ensure};
use diorama_core::blur::pass_sources::Stage;
use xshell::cmd;
use xtask::files::shell;
use xtask::tools;

use crate::spirv::for_every_pass;

pub fn passes_translate_to_metal() -> Result<()> {
    let (shell, cross) = (shell()?, tools::require("spirv-cross", "spirv-cross", "Translating to Metal")?);
    for_every_pass("1.6", |_, file| {
        for system in [None, Some("--msl-ios")] {
            let metal = cmd!(shell, "{cross} {file} --msl --msl-version 30000 {system...}").quiet().read()?;
            // It leaves a comment where it has no translation.
            ensure!(metal.contains("main0(") && !metal.contains("unimplemented"), "{metal}");
        }
        Ok(())
    })
}

pub fn passes_translate_to_dxil() -> Result<()> {
    tools::require("pkg-config", "pkg-config", "Building spirv2dxil")?;
    let meson = tools::python_packages("meson", &["meson==1.13.1", "ninja", "mako", "packaging", "pyyaml"])?;
    let (shell, programs) = (shell()?, tools::from_script("spirv2dxil", "build-spirv2dxil", Some(&meson))?);
    for_every_pass("1.5", |stage, file| {
        let stage = match stage {
            Stage::Compute => "compute",
            Stage::Vertex => "vertex",
            Stage::Fragment => "fragment",
        };
        let dxil = file.with_extension("dxil");
        cmd!(shell, "{programs}/spirv2dxil --stage {stage} --output {dxil} {file}").quiet().run()?;
        ensure!(shell.read_binary_file(dxil)?.starts_with(b"DXBC"), "no DXIL came out");
        Ok(())
    })
}
