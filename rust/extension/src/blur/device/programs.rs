//! Compiles the passes once for all cameras.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use diorama_core::blur::pass_sources::{Pass, Stage, Variation};
use diorama_core::choice::Choice;
use godot::classes::rendering_device::{BlendFactor, RenderPrimitive, ShaderStage, TextureSamples};
use godot::classes::{
    RdPipelineColorBlendState, RdPipelineColorBlendStateAttachment, RdPipelineDepthStencilState,
    RdPipelineMultisampleState, RdPipelineRasterizationState, RdShaderSource, RenderingDevice,
};
use godot::prelude::*;

use super::disk_cache;
use super::refusal::{Refusal, made};
use crate::runtime::faults;
use crate::runtime::server::{lock, server};

/// The format and samples of the framebuffer that a pass blends into. None for a compute pass.
pub type Target = Option<(i64, TextureSamples)>;

#[derive(Clone, Copy)]
pub struct Program {
    pub shader: Rid,
    pub pipeline: Rid,
}

type Programs = HashMap<(Pass, Variation, Target), Program>;
static PROGRAMS: LazyLock<Mutex<Programs>> = LazyLock::new(Mutex::default);

pub fn get(
    device: &mut RenderingDevice,
    pass: Pass,
    variation: Variation,
    target: Target,
) -> Result<Program, Refusal> {
    let variation = pass.narrow(variation);
    let (mut programs, key) = (lock(&PROGRAMS), (pass, variation, target));
    if let Some(program) = programs.get(&key) {
        return Ok(*program);
    }
    let shader = compile(device, pass, variation)?;
    let pipeline = match target {
        _ if faults::is_forced(&format!("pipeline of {}", pass.label())) => Rid::Invalid,
        Some((format, samples)) => raster_pipeline(device, shader, pass, format, samples),
        None => device.compute_pipeline_create(shader),
    };
    made(pipeline, || format!("the pipeline of the {} pass", pass.label()))
        .inspect_err(|_| device.free_rid(shader))?;
    Ok(*programs.entry(key).or_insert(Program { shader, pipeline }))
}

pub fn free_all() {
    if let Some(mut device) = server().get_rendering_device() {
        lock(&PROGRAMS).drain().for_each(|(_, program)| device.free_rid(program.shader));
    }
}

fn compile(device: &mut RenderingDevice, pass: Pass, variation: Variation) -> Result<Rid, Refusal> {
    let (name, mut sources) = (pass.name(variation), pass.sources(variation));
    if faults::is_forced(&format!("source of {}", pass.label())) {
        sources[0].1 += "#error forced\n";
    }
    let entry = disk_cache::Entry::new(&name, sources.iter().map(|(_, text)| text).collect::<Vec<_>>());
    let cached = entry.load().map(|bytecode| device.shader_create_from_bytecode(&bytecode));
    if let Some(shader) = cached.filter(Rid::is_valid) {
        return Ok(shader);
    }

    let what = || format!("the {} pass", pass.label());
    let mut source = RdShaderSource::new_gd();
    sources.iter().for_each(|(stage, text)| source.set_stage_source(engine_stage(*stage), text));
    let spirv = device.shader_compile_spirv_from_source(&source).ok_or_else(|| Refusal(what()))?;
    let errors: String = sources
        .iter()
        .map(|(stage, _)| spirv.get_stage_compile_error(engine_stage(*stage)).to_string())
        .collect();
    if !errors.is_empty() {
        return Err(Refusal(format!("{} ({})", what(), errors.trim().replace('\n', " "))));
    }
    let bytecode = device.shader_compile_binary_from_spirv_ex(&spirv).name(&format!("Diorama {name}")).done();
    if bytecode.is_empty() {
        return Err(Refusal(what()));
    }
    made(device.shader_create_from_bytecode(&bytecode), what).inspect(|_| entry.save(&bytecode))
}

fn engine_stage(stage: Stage) -> ShaderStage {
    match stage {
        Stage::Compute => ShaderStage::COMPUTE,
        Stage::Vertex => ShaderStage::VERTEX,
        Stage::Fragment => ShaderStage::FRAGMENT,
    }
}

fn raster_pipeline(
    device: &mut RenderingDevice,
    shader: Rid,
    pass: Pass,
    format: i64,
    samples: TextureSamples,
) -> Rid {
    let (untouched, over) =
        ((BlendFactor::ZERO, BlendFactor::ONE), (BlendFactor::ONE, BlendFactor::ONE_MINUS_SRC_ALPHA));
    let (color, alpha) = match pass {
        Pass::RemoveAlpha => (untouched, (BlendFactor::ZERO, BlendFactor::ONE_MINUS_SRC_ALPHA)),
        Pass::AddAlpha => (untouched, (BlendFactor::ONE, BlendFactor::ONE)),
        _ => (over, untouched),
    };
    let mut attachment = RdPipelineColorBlendStateAttachment::new_gd();
    attachment.set_enable_blend(true);
    attachment.set_src_color_blend_factor(color.0);
    attachment.set_dst_color_blend_factor(color.1);
    attachment.set_src_alpha_blend_factor(alpha.0);
    attachment.set_dst_alpha_blend_factor(alpha.1);
    let mut blending = RdPipelineColorBlendState::new_gd();
    let mut multisampling = RdPipelineMultisampleState::new_gd();
    multisampling.set_sample_count(samples);
    let (raster, mut depth) = (RdPipelineRasterizationState::new_gd(), RdPipelineDepthStencilState::new_gd());
    if pass == Pass::RestoreDepth {
        // The test passes everything by default, and nothing is written without it.
        depth.set_enable_depth_test(true);
        depth.set_enable_depth_write(true);
    } else {
        blending.set_attachments(&Array::from(&[attachment]));
    }
    let no_vertices = RenderingDevice::INVALID_FORMAT_ID.into();
    device.render_pipeline_create(
        shader,
        format,
        no_vertices,
        RenderPrimitive::TRIANGLES,
        &raster,
        &multisampling,
        &depth,
        &blending,
    )
}
