//! The files of `shaders/`, built into the library.

macro_rules! files {
    ($($path:literal,)+) => { &[$(($path, include_str!(concat!("../../../shaders/", $path))),)+] };
}

const FILES: &[(&str, &str)] = files![
    "autofocus/depth_grid.gdshader",
    "autofocus/depth_grid.glsl",
    "canvas/background.gdshader",
    "canvas/clear_alpha.gdshader",
    "canvas/code.gdshaderinc",
    "canvas/common.gdshaderinc",
    "canvas/composite.gdshader",
    "canvas/field.gdshaderinc",
    "canvas/foreground.gdshader",
    "canvas/gather.gdshader",
    "canvas/hole_fill.gdshader",
    "canvas/levels.gdshaderinc",
    "canvas/reduce.gdshader",
    "canvas/scene.gdshaderinc",
    "canvas/sort_splats.gdshader",
    "canvas/sort_texels.gdshader",
    "canvas/splats.gdshaderinc",
    "canvas/survey.gdshader",
    "canvas/twin.gdshaderinc",
    "canvas/widen_hole_fill.gdshader",
    "canvas/widen_tiles.gdshader",
    "canvas/write_code.gdshader",
    "common/aperture.glslinc",
    "common/blur_radius.glslinc",
    "common/debug_view.glslinc",
    "common/default_material.gdshader",
    "common/fullscreen.gdshaderinc",
    "common/output.gdshaderinc",
    "common/scene_depth.glslinc",
    "common/stacking.glslinc",
    "common/triangle.glsl",
    "common/untonemap.gdshaderinc",
    "compositor/buckets.glslinc",
    "compositor/composite.glslinc",
    "compositor/composite_compute.glsl",
    "compositor/composite_raster.glsl",
    "compositor/gather.glsl",
    "compositor/packing.glslinc",
    "compositor/prefilter.glsl",
    "compositor/scene.glslinc",
    "compositor/steady.glsl",
    "compositor/storage.glslinc",
    "compositor/twin.gdshaderinc",
    "layers/backdrop.gdshader",
    "layers/overlap.gdshader",
    "quad/blur.gdshader",
    "quad/clear.gdshader",
    "quad/pixel_block.gdshaderinc",
    "transparents/keep.glsl",
    "transparents/keys.glslinc",
    "transparents/lower_depth.gdshader",
    "transparents/over_veil.glslinc",
    "transparents/read_keys.glsl",
    "transparents/record.glslinc",
    "transparents/restore_depth.glsl",
    "transparents/split.glsl",
    "transparents/twin.gdshaderinc",
    "transparents/veil.glslinc",
];

/// The file at `path` under `shaders/`, after a `#define` for each flag, with each of its includes in place once.
pub fn source(path: &str, flags: &[&str]) -> String {
    let mut source: String = flags.iter().map(|flag| format!("#define {flag}\n")).collect();
    append(path, &mut source, &mut vec![]);
    source
}

fn append(path: &str, source: &mut String, included: &mut Vec<&str>) {
    let (name, text) = FILES.iter().find(|(name, _)| *name == path).expect("every shader file is listed");
    if !included.contains(name) {
        included.push(name);
        for line in text.lines() {
            match line.strip_prefix("#include ") {
                Some(quoted) => append(quoted.trim_matches('"'), source, included),
                None => source.extend([line, "\n"]),
            }
        }
    }
}
