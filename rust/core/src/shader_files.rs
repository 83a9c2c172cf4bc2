//! The files of `shaders/`, built into the library.

macro_rules! files {
    ($($path:literal,)+) => { &[$(($path, include_str!(concat!("../../../shaders/", $path))),)+] };
}

const FILES: &[(&str, &str)] = files![
    "compositor/composite.glslinc",
    "compositor/composite_compute.glsl",
    "compositor/composite_raster.glsl",
    "compositor/depth_patch.glsl",
    "compositor/gather.glsl",
    "compositor/layers.glslinc",
    "compositor/prefilter.glsl",
    "compositor/scene.glslinc",
    "compositor/storage.glslinc",
    "include/aperture.glslinc",
    "include/blur_radius.glslinc",
    "include/debug_view.glslinc",
    "spatial/backdrop.gdshader",
    "spatial/default_material.gdshader",
    "spatial/depth_patch.gdshader",
    "spatial/fullscreen.gdshaderinc",
    "spatial/label_depth.gdshader",
    "spatial/output.gdshaderinc",
    "spatial/overlap.gdshader",
    "spatial/pixel_block.gdshaderinc",
    "spatial/quad_blur.gdshader",
    "spatial/quad_clear.gdshader",
    "spatial/untonemap.gdshaderinc",
];

/// The file at `path` under `shaders/`, after a `#define` for each flag, with its includes in place.
pub fn source(path: &str, flags: &[&str]) -> String {
    let (_, text) = FILES.iter().find(|(name, _)| *name == path).expect("every shader file is listed");
    let mut source: String = flags.iter().map(|flag| format!("#define {flag}\n")).collect();
    for line in text.lines() {
        match line.strip_prefix("#include ") {
            Some(quoted) => source += &self::source(quoted.trim_matches('"'), &[]),
            None => source.extend([line, "\n"]),
        }
    }
    source
}
