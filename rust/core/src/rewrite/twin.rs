//! Makes a twin of a shader: a copy that draws no colour, and tells the blur where the original's is.
//! `shaders/transparents/twin.gdshaderinc` is the part that is added.

use std::ops::Range;

use super::edits::{Declared, edited, unused_prefix};
use super::outline::Outline;
use super::refusal::Refusal;
use super::tokens::{Kind, tokens};
use crate::blur::sheets::CODED_STENCIL;
use crate::shader_files;

/// What a twin's screen texture is to hold. It dwarfs any light, so the colour tells how much of the screen it shows.
pub const SCREEN_STAND_IN: f32 = 1024.0;

/// Built-ins that would make the engine act on the twin's own alpha, or on its colour. They become locals.
const DISARMED: [(&str, &str, &str); 9] = [
    ("float", "ALPHA_SCISSOR_THRESHOLD", "0.0"),
    ("float", "ALPHA_HASH_SCALE", "0.0"),
    ("float", "ALPHA_ANTIALIASING_EDGE", "0.0"),
    ("vec2", "ALPHA_TEXTURE_COORDINATE", "vec2(0.0)"),
    ("float", "PREMUL_ALPHA_FACTOR", "1.0"),
    ("float", "DEPTH", "FRAGCOORD.z"),
    ("vec3", "EMISSION", "vec3(0.0)"),
    ("vec4", "FOG", "vec4(0.0)"),
    ("float", "SSS_STRENGTH", "0.0"),
];
const OWN_MODES: [&str; 3] = ["blend_add", "unshaded", "fog_disabled"];
/// The beginnings of the user's modes that those replace.
const REPLACED_MODES: [&str; 6] =
    ["blend_", "depth_", "alpha_to_coverage", "shadow_to_opacity", "unshaded", "fog_"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// It blurs by its own depth.
    Blurred,
    Sharp,
    /// Sharp wherever the depth buffer has it, which serves for all of a mesh's opaque materials.
    SharpOpaque,
}

/// What a twin leaves, and for which cameras.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Output {
    /// For those with this mark, which use `COMPOSITOR`.
    Keys(u32),
    /// The first and the second twin of `CANVAS`.
    CanvasKeys,
    CanvasCodes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Traits {
    /// The engine draws it after the opaque things.
    pub is_transparent: bool,
    /// It works on the whole picture, and is no thing in the world.
    pub is_screen_effect: bool,
    pub tests_depth: bool,
}

impl Traits {
    pub fn of(code: &str) -> Result<Self, Refusal> {
        let outline = Outline::of_users(code)?;
        let names = |any: &[&str]| any.iter().any(|name| outline.names.contains(name));
        let modes = |any: &[&str]| any.iter().any(|mode| outline.render_modes.contains(mode));
        let reads_picture =
            names(&["hint_screen_texture", "hint_depth_texture", "hint_normal_roughness_texture"]);
        let is_cut =
            names(&["ALPHA_SCISSOR_THRESHOLD", "ALPHA_HASH_SCALE"]) && !names(&["ALPHA_ANTIALIASING_EDGE"]);
        let tests_depth = !modes(&["depth_test_disabled"]);
        Ok(Self {
            is_transparent: reads_picture
                || (names(&["ALPHA"]) && !is_cut)
                || !tests_depth
                || blend_of(&outline) != 0
                || modes(&["depth_draw_never", "depth_test_inverted"]),
            is_screen_effect: reads_picture && (names(&["POSITION"]) || !tests_depth),
            tests_depth,
        })
    }
}

#[derive(Debug)]
pub struct Twin {
    pub code: String,
    /// Uniforms that are to hold [`SCREEN_STAND_IN`].
    pub screen_textures: Vec<String>,
    /// Begins the names of the uniforms that were added.
    pub prefix: String,
}

type Edits = Vec<(Range<usize>, String)>;

pub fn twin(code: &str, purpose: Purpose, output: Output) -> Result<Twin, Refusal> {
    let outline = Outline::of_users(code)?;
    let prefix = unused_prefix(&outline);
    let mut edits: Edits = outline.markers.iter().map(|marker| (marker.clone(), String::new())).collect();
    let screen_textures = replace_declarations(&outline, output, &mut edits);

    let keeps_fragment = purpose != Purpose::SharpOpaque;
    let body = outline.functions.get("fragment").cloned().unwrap_or_default();
    if keeps_fragment {
        let disarmed = tokens(code).filter(|token| {
            token.kind == Some(Kind::Name)
                && body.contains(&token.span.start)
                && DISARMED.iter().any(|(_, name, _)| *name == token.text)
        });
        edits.extend(disarmed.map(|token| (token.span, format!("{prefix}OWN_{}", token.text))));
    } else {
        edits.retain(|(span, _)| !body.contains(&span.start));
        edits.push((body, String::new()));
    }

    let library = library(&outline, purpose, output, keeps_fragment && !screen_textures.is_empty());
    let locals: String =
        DISARMED.iter().map(|(kind, name, value)| format!("{kind} OWN_{name} = {value};\n")).collect();
    let all_ours = library.clone() + &locals;
    let declared = Declared::by(&all_ours);
    edits.push((outline.header_end..outline.header_end, declared.hide(&library, &prefix)));
    // For other cameras, every triangle shrinks to a point.
    let collapse = if outline.names.contains("POSITION") {
        "POSITION = vec4(2.0, 2.0, 2.0, 1.0)"
    } else {
        "VERTEX = vec3(0.0)"
    };
    let stages = [
        ("vertex", String::new(), format!("if (IS_FOR_OTHERS) {{ {collapse}; }}")),
        ("fragment", locals, fragment_end(&outline, keeps_fragment)),
    ];
    for (stage, start, end) in stages {
        let [start, end] = [start, end].map(|text| declared.hide(&format!("\n{text}\n"), &prefix));
        match outline.functions.get(stage) {
            Some(body) => edits.extend([(body.start..body.start, start), (body.end..body.end, end)]),
            None => edits.push((code.len()..code.len(), format!("\nvoid {stage}() {{{start}{end}}}\n"))),
        }
    }
    Ok(Twin { code: edited(code, edits), screen_textures, prefix })
}

/// Takes out the modes, and makes plain uniforms of the screen textures. Returns their names.
fn replace_declarations(outline: &Outline, output: Output, edits: &mut Edits) -> Vec<String> {
    let mut screen_textures = vec![];
    for declaration in &outline.declarations {
        let find = |text: &str| declaration.iter().position(|token| token.text == text);
        let loses_stencil =
            output == Output::CanvasCodes || find("write").or(find("write_depth_fail")).is_some();
        if declaration[0].text == "render_mode" || (declaration[0].text == "stencil_mode" && loses_stencil) {
            edits.extend(declaration.iter().map(|token| (token.span.clone(), String::new())));
        } else if let (Some(hint), Some(colon @ 1..)) = (find("hint_screen_texture"), find(":")) {
            edits.push((declaration[hint].span.clone(), "hint_default_black".into()));
            screen_textures.push(declaration[colon - 1].text.to_owned());
        }
    }
    screen_textures
}

fn blend_of(outline: &Outline) -> u32 {
    let blends = [("blend_add", 1), ("blend_sub", 1), ("blend_premul_alpha", 2), ("blend_mul", 3)];
    blends.into_iter().find(|(mode, _)| outline.render_modes.contains(mode)).map_or(0, |(_, number)| number)
}

fn library(outline: &Outline, purpose: Purpose, output: Output, reads_screen: bool) -> String {
    let has = |mode| outline.render_modes.contains(mode);
    let is_kept = |mode: &&str| !REPLACED_MODES.iter().any(|replaced| mode.starts_with(replaced));
    let mut modes: Vec<&str> =
        outline.render_modes.iter().copied().filter(is_kept).chain(OWN_MODES).collect();
    modes.push(if output == Output::CanvasCodes { "depth_draw_never" } else { "depth_draw_always" });
    // The same text each time lets the engine's shader cache find it.
    modes.sort_unstable();
    let kind = match purpose {
        Purpose::Blurred if has("depth_draw_always") => "COVERS_AND_WRITES_DEPTH",
        Purpose::Blurred => "COVERS",
        Purpose::Sharp | Purpose::SharpOpaque => "STAYS_SHARP",
    };
    let shown = match purpose {
        Purpose::SharpOpaque => 3,
        _ if has("depth_test_disabled") => 2,
        _ => u32::from(has("depth_test_inverted")),
    };
    let (ending, setting) = match output {
        Output::Keys(mark) => ("compositor/twin.gdshaderinc", format!("#define TWINS_MARK {mark}u")),
        Output::CanvasKeys => ("canvas/twin.gdshaderinc", String::new()),
        // Of two fragments with the same key, only the first may add its code.
        Output::CanvasCodes => (
            "canvas/twin.gdshaderinc",
            format!("#define ADDS_CODE\nstencil_mode read, write, compare_not_equal, {CODED_STENCIL};"),
        ),
    };
    let (blend, screen) = (blend_of(outline), if reads_screen { SCREEN_STAND_IN } else { 0.0 });
    let pre_pass = has("depth_prepass_alpha");
    let [common, ending] =
        ["transparents/twin.gdshaderinc", ending].map(|file| shader_files::source(file, &[]));
    format!(
        "\nrender_mode {};\n{setting}\n#define BLEND {blend}\n#define KIND {kind}\n#define SHOWN {shown}\n\
         #define PRE_PASS {pre_pass}\n#define SCREEN {screen:.1}\n{common}{ending}",
        modes.join(", ")
    )
}

fn fragment_end(outline: &Outline, keeps_fragment: bool) -> String {
    let uses = |name| keeps_fragment && outline.names.contains(name);
    let alpha =
        if uses("ALPHA_SCISSOR_THRESHOLD") { "step(OWN_ALPHA_SCISSOR_THRESHOLD, ALPHA)" } else { "ALPHA" };
    let is_lit = !outline.render_modes.contains("unshaded");
    let light = if is_lit { "ALBEDO + OWN_EMISSION" } else { "ALBEDO" };
    format!("TWIN_FRAGMENT(OWN_DEPTH, ({light}) * OWN_PREMUL_ALPHA_FACTOR, {alpha})")
}
