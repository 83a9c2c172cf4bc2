//! Compiles the passes once for all cameras, and keeps the results on disk for the next start.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{LazyLock, Mutex};

use diorama_core::camera::BlurQuality;
use diorama_core::camera::passes::glsl_header;
use godot::classes::file_access::ModeFlags;
use godot::classes::rendering_device::{BlendFactor, RenderPrimitive, ShaderStage, TextureSamples};
use godot::classes::{
    DirAccess, Engine, FileAccess, Os, RdPipelineColorBlendState, RdPipelineColorBlendStateAttachment,
    RdPipelineDepthStencilState, RdPipelineMultisampleState, RdPipelineRasterizationState, RdShaderSource,
    RenderingDevice,
};
use godot::prelude::*;

use crate::server::{lock, server};
use crate::shader_files;

const CACHE: &str = "user://shader_cache/diorama";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pass {
    DepthPatch,
    Prefilter,
    Gather,
    Composite,
    /// The composite by a blended triangle, into a framebuffer of this format.
    Blend(Blend, i64, TextureSamples),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blend {
    Color,
    /// Blurred alpha takes two draws: one takes away what is covered, the next adds what covers it.
    RemoveAlpha,
    AddAlpha,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variation {
    pub quality: BlurQuality,
    pub multisampled_depth: bool,
}

#[derive(Clone, Copy)]
pub struct Program {
    pub shader: Rid,
    pub pipeline: Rid,
}

type Programs = HashMap<(Pass, Variation), Option<Program>>;
static PROGRAMS: LazyLock<Mutex<Programs>> = LazyLock::new(Mutex::default);

/// None, after one error, if the driver refuses the shader.
pub fn get(device: &mut RenderingDevice, pass: Pass, variation: Variation) -> Option<Program> {
    *lock(&PROGRAMS).entry((pass, variation)).or_insert_with(|| {
        let shader = compile(device, pass, variation)?;
        let pipeline = match pass {
            Pass::Blend(blend, format, samples) => blend_pipeline(device, shader, blend, format, samples),
            _ => device.compute_pipeline_create(shader),
        };
        pipeline.is_valid().then_some(Program { shader, pipeline })
    })
}

pub fn free_all() {
    if let Some(mut device) = server().get_rendering_device() {
        lock(&PROGRAMS)
            .drain()
            .filter_map(|(_, program)| program)
            .for_each(|program| device.free_rid(program.shader));
    }
}

fn sources(pass: Pass, variation: Variation) -> Vec<(ShaderStage, String)> {
    let source = |file: &str, flag: Option<&str>| {
        let flags: Vec<&str> =
            flag.into_iter().chain(variation.multisampled_depth.then_some("MULTISAMPLED_DEPTH")).collect();
        glsl_header(variation.quality) + &shader_files::source(&format!("compositor/{file}.glsl"), &flags)
    };
    let compute = |file| vec![(ShaderStage::COMPUTE, source(file, None))];
    match pass {
        Pass::DepthPatch => compute("depth_patch"),
        Pass::Prefilter => compute("prefilter"),
        Pass::Gather => compute("gather"),
        Pass::Composite => compute("composite_compute"),
        Pass::Blend(blend, ..) => vec![
            (ShaderStage::VERTEX, source("composite_raster", Some("VERTEX_STAGE"))),
            (
                ShaderStage::FRAGMENT,
                source("composite_raster", (blend == Blend::AddAlpha).then_some("ADDS_ALPHA")),
            ),
        ],
    }
}

fn compile(device: &mut RenderingDevice, pass: Pass, variation: Variation) -> Option<Rid> {
    let sources = sources(pass, variation);
    let mut hasher = DefaultHasher::new();
    let engine = Engine::singleton().get_version_info().to_string();
    (&sources, engine, device.get_device_pipeline_cache_uuid().to_string()).hash(&mut hasher);
    let path = format!("{CACHE}/{:016x}.bin", hasher.finish());
    if FileAccess::file_exists(&path) {
        let shader = device.shader_create_from_bytecode(&FileAccess::get_file_as_bytes(&path));
        if shader.is_valid() {
            return Some(shader);
        }
    }

    let mut source = RdShaderSource::new_gd();
    sources.iter().for_each(|(stage, text)| source.set_stage_source(*stage, text));
    let spirv = device.shader_compile_spirv_from_source(&source)?;
    let errors: String =
        sources.iter().map(|(stage, _)| spirv.get_stage_compile_error(*stage).to_string()).collect();
    if !errors.is_empty() {
        godot_error!(
            "Diorama: the {pass:?} pass does not compile here. Set blur_method to Quad, and report this:\n{errors}"
        );
        return None;
    }
    let bytecode =
        device.shader_compile_binary_from_spirv_ex(&spirv).name(&format!("Diorama {pass:?}")).done();
    save(&path, &bytecode);
    Some(device.shader_create_from_bytecode(&bytecode)).filter(Rid::is_valid)
}

/// Renamed into place, so that another running copy never reads half a file. Failing only costs time.
fn save(path: &str, bytecode: &PackedByteArray) {
    DirAccess::make_dir_recursive_absolute(CACHE);
    let unfinished = format!("{path}.{}", Os::singleton().get_process_id());
    if FileAccess::open(&unfinished, ModeFlags::WRITE).is_some_and(|mut file| file.store_buffer(bytecode)) {
        DirAccess::rename_absolute(&unfinished, path);
    }
}

fn blend_pipeline(
    device: &mut RenderingDevice,
    shader: Rid,
    blend: Blend,
    format: i64,
    samples: TextureSamples,
) -> Rid {
    let (untouched, over) =
        ((BlendFactor::ZERO, BlendFactor::ONE), (BlendFactor::ONE, BlendFactor::ONE_MINUS_SRC_ALPHA));
    let (color, alpha) = match blend {
        Blend::Color => (over, untouched),
        Blend::RemoveAlpha => (untouched, (BlendFactor::ZERO, BlendFactor::ONE_MINUS_SRC_ALPHA)),
        Blend::AddAlpha => (untouched, (BlendFactor::ONE, BlendFactor::ONE)),
    };
    let mut attachment = RdPipelineColorBlendStateAttachment::new_gd();
    attachment.set_enable_blend(true);
    attachment.set_src_color_blend_factor(color.0);
    attachment.set_dst_color_blend_factor(color.1);
    attachment.set_src_alpha_blend_factor(alpha.0);
    attachment.set_dst_alpha_blend_factor(alpha.1);
    let mut blending = RdPipelineColorBlendState::new_gd();
    blending.set_attachments(&Array::from(&[attachment]));
    let mut multisampling = RdPipelineMultisampleState::new_gd();
    multisampling.set_sample_count(samples);
    let (raster, depth) = (RdPipelineRasterizationState::new_gd(), RdPipelineDepthStencilState::new_gd());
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
