//! Holds every compute and raster pass to what all of Godot's drivers can run.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use diorama_core::blur::pass_sources::{Pass, Stage};
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{BuiltIn, Capability, ExecutionMode, Op, StorageClass, Word};
use xshell::cmd;
use xtask::files::shell;
use xtask::tools;

/// What the shaders in Godot 4.6's `servers/rendering/renderer_rd/shaders/` use too, so that every
/// driver must supply it. Direct3D 12's leaves `NumWorkgroups` unset, for one.
const BUILT_INS: [BuiltIn; 12] = [
    // effects/sort.glsl
    BuiltIn::WorkgroupId,
    BuiltIn::LocalInvocationId,
    BuiltIn::LocalInvocationIndex,
    // particles_copy.glsl
    BuiltIn::GlobalInvocationId,
    // effects/tonemap.glsl
    BuiltIn::VertexIndex,
    BuiltIn::FragCoord,
    BuiltIn::Position,
    // effects/cube_to_dp.glsl
    BuiltIn::FragDepth,
    // The compiler declares these with gl_Position, and the last with any local size.
    BuiltIn::PointSize,
    BuiltIn::ClipDistance,
    BuiltIn::CullDistance,
    BuiltIn::WorkgroupSize,
];
/// Subgroup operations and fine derivatives would each need another.
const CAPABILITIES: [Capability; 1] = [Capability::Shader];
/// The least that Vulkan promises. Metal and Direct3D 12 promise as much or more.
const MOST_INVOCATIONS: u32 = 128;
const MOST_SHARED_BYTES: u32 = 16_384;

/// Writes a SPIR-V file of this `version` into `folder`.
fn compile(folder: &Path, name: &str, stage: Stage, source: &str, version: &str) -> Result<PathBuf> {
    let glslang = tools::require("glslangValidator", "glslang-tools", "Checking the shaders")?;
    let (shell, stage) = (shell()?, extension(stage));
    let output = folder.join(format!("{name}.{stage}.spv"));
    let command = cmd!(
        shell,
        "{glslang} --target-env vulkan1.1 --target-env spirv{version} --stdin -S {stage} -o {output}"
    );
    let result = command.quiet().stdin(source).ignore_status().output()?;
    ensure!(result.status.success(), "{name}: {}", String::from_utf8_lossy(&result.stdout));
    Ok(output)
}

fn extension(stage: Stage) -> &'static str {
    match stage {
        Stage::Compute => "comp",
        Stage::Vertex => "vert",
        Stage::Fragment => "frag",
    }
}

/// Calls `check` with each stage of each pass in each variation, as a SPIR-V file of this `version`.
pub fn for_every_pass(version: &str, check: impl Fn(Stage, &Path) -> Result<()>) -> Result<()> {
    let folder = tempfile::tempdir()?;
    for (pass, variation) in Pass::all_variants() {
        let name = pass.name(variation);
        for (stage, source) in pass.sources(variation) {
            check(stage, &compile(folder.path(), &name, stage, &source, version)?).context(name.clone())?;
        }
    }
    Ok(())
}

pub fn passes_are_portable() -> Result<()> {
    for_every_pass("1.3", |_, file| check_portable(file))
}

fn check_portable(file: &Path) -> Result<()> {
    let module = rspirv::dr::load_bytes(std::fs::read(file)?).map_err(|error| anyhow!("{error}"))?;
    for operand in module.all_inst_iter().flat_map(|instruction| &instruction.operands) {
        match operand {
            Operand::BuiltIn(name) => ensure!(BUILT_INS.contains(name), "it uses the built-in {name:?}"),
            Operand::Capability(name) => {
                ensure!(CAPABILITIES.contains(name), "it needs the capability {name:?}")
            }
            _ => {}
        }
    }
    for mode in &module.execution_modes {
        if let [_, Operand::ExecutionMode(ExecutionMode::LocalSize), sides @ ..] = &mode.operands[..] {
            let invocations: u32 = sides.iter().map(Operand::unwrap_literal_bit32).product();
            ensure!(invocations <= MOST_INVOCATIONS, "it has {invocations} invocations");
        }
    }
    let bytes = shared_bytes(&module)?;
    ensure!(bytes <= MOST_SHARED_BYTES, "it has {bytes} bytes of shared memory");
    Ok(())
}

fn shared_bytes(module: &Module) -> Result<u32> {
    fn bytes(id: &Operand, globals: &HashMap<Word, &Instruction>) -> Result<u32> {
        let kind = globals[&id.unwrap_id_ref()];
        Ok(match (kind.class.opcode, &kind.operands[..]) {
            (Op::TypeInt | Op::TypeFloat, [bits, ..]) => bits.unwrap_literal_bit32() / 8,
            // Three take the room of four.
            (Op::TypeVector, [part, count]) => {
                bytes(part, globals)? * count.unwrap_literal_bit32().next_power_of_two()
            }
            (Op::TypeArray, [part, count]) => {
                bytes(part, globals)? * globals[&count.unwrap_id_ref()].operands[0].unwrap_literal_bit32()
            }
            (Op::TypePointer, [_, pointee]) => bytes(pointee, globals)?,
            (other, _) => bail!("the size of {other:?} is not known"),
        })
    }
    let globals: HashMap<Word, &Instruction> =
        module.types_global_values.iter().filter_map(|global| Some((global.result_id?, global))).collect();
    let is_shared = |global: &&&Instruction| {
        global.class.opcode == Op::Variable
            && global.operands[0] == Operand::StorageClass(StorageClass::Workgroup)
    };
    globals
        .values()
        .filter(is_shared)
        .filter_map(|variable| variable.result_type)
        .map(|id| bytes(&Operand::IdRef(id), &globals))
        .sum()
}

pub fn rejects_what_it_should() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let check =
        |source: &str| check_portable(&compile(folder.path(), "probe", Stage::Compute, source, "1.3")?);
    let good = "#version 450\n#extension GL_KHR_shader_subgroup_basic : require\nlayout(local_size_x = 16, local_size_y = 8) in;\n\
        shared vec3 sums[1024];\nvoid main() { sums[gl_WorkGroupID.x] = vec3(0.0); }";
    check(good)?;
    for (from, to, cause) in [
        ("gl_WorkGroupID", "gl_NumWorkGroups", "NumWorkgroups"),
        ("gl_WorkGroupID.x", "gl_SubgroupSize", "GroupNonUniform"),
        ("= 8", "= 9", "144 invocations"),
        ("1024", "1025", "16400 bytes"),
    ] {
        let error = check(&good.replace(from, to)).err().with_context(|| format!("{to} passed"))?;
        ensure!(error.to_string().contains(cause), "{to} failed for another cause: {error}");
    }
    Ok(())
}
