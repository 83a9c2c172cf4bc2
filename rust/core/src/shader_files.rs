//! The files of `shaders/`, built into the library.

macro_rules! files {
    ($($path:literal,)+) => { &[$(($path, include_str!(concat!("../../../shaders/", $path))),)+] };
}

const FILES: &[(&str, &str)] = files![
    "autofocus/depth_grid.gdshader",
    "autofocus/depth_grid.glsl",
    "common/aperture.glslinc",
    "common/blur_radius.glslinc",
    "common/debug_view.glslinc",
    "common/fullscreen.gdshaderinc",
    "common/output.gdshaderinc",
    "common/scene_depth.glslinc",
    "common/untonemap.gdshaderinc",
    "compositor/buckets.glslinc",
    "compositor/composite.glslinc",
    "compositor/composite_compute.glsl",
    "compositor/composite_raster.glsl",
    "compositor/gather.glsl",
    "compositor/prefilter.glsl",
    "compositor/scene.glslinc",
    "compositor/storage.glslinc",
    "foliage/default_material.gdshader",
    "layers/backdrop.gdshader",
    "layers/overlap.gdshader",
    "quad/blur.gdshader",
    "quad/clear.gdshader",
    "quad/pixel_block.gdshaderinc",
    "transparents/label_depth.gdshader",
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
