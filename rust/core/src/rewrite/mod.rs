//! Adds the fade to a user's preprocessed spatial shader, leaving all their text as it is.

mod outline;
mod refusal;
#[cfg(test)]
mod tests;
mod tokens;

use std::ops::Range;

use outline::Outline;
pub use refusal::{MAX_SHADER_BYTES, Refusal};
use tokens::tokens;

pub const FADE_LIBRARY: &str = include_str!("../../../../shaders/foliage/foliage_fade.gdshaderinc");
/// Begins every global name in [`FADE_LIBRARY`].
const PREFIX: &str = "diorama_";

/// `discard`, and writing `VERTEX`, each cost the engine some shortcuts, and the table costs a texture
/// unit. So only what is used is added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Effects {
    pub dither: bool,
    pub deform: bool,
    /// Of hidden flags and running fades.
    pub table: bool,
}

#[derive(Debug)]
pub struct Rewritten {
    pub code: String,
    /// Begins the names of the fade's uniforms. It is one that the user's shader does not use.
    pub prefix: String,
}

pub fn add_fade(code: &str, effects: Effects) -> Result<Rewritten, Refusal> {
    if code.len() > MAX_SHADER_BYTES {
        return Err(Refusal::TooLarge);
    }
    let outline = Outline::read(code)?;
    let mut edits: Vec<_> = outline.markers.iter().map(|marker| (marker.clone(), String::new())).collect();
    let wired_by_hand = outline.functions.contains_key("diorama_fade_instance");
    let prefix = if wired_by_hand { PREFIX.to_owned() } else { unused_prefix(&outline) };
    if !wired_by_hand {
        let insertions = insertions(&outline, effects, code.len());
        edits.extend(insertions.into_iter().map(|(at, text)| (at..at, with_prefix(&text, &prefix))));
    }
    let code = edited(code, edits);
    Ok(Rewritten { code: if effects.table { with_table(&code, &prefix)? } else { code }, prefix })
}

fn edited(code: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut rewritten, mut copied) = (String::new(), 0);
    for (span, text) in edits {
        rewritten.extend([&code[copied..span.start], &text]);
        copied = span.end;
    }
    rewritten + &code[copied..]
}

/// Not by a `#define`, since a shader that is wired by hand has been preprocessed already.
fn with_table(code: &str, prefix: &str) -> Result<String, Refusal> {
    let outline = Outline::read(code)?;
    let uniform = format!("\nuniform highp sampler2DArray {prefix}table : filter_nearest, repeat_disable;\n");
    let lookup = outline.functions.get(&*format!("{prefix}table_texel"));
    let lookup = lookup.map(|body| (body.clone(), format!(" return texelFetch({prefix}table, at, 0); ")));
    Ok(edited(code, lookup.into_iter().chain([(outline.header_end..outline.header_end, uniform)]).collect()))
}

fn insertions(outline: &Outline, effects: Effects, end_of_code: usize) -> Vec<(usize, String)> {
    let mut vertex_start = String::from("DIORAMA_FADE_VERTEX\n");
    let mut vertex_end = "";
    if effects.deform {
        // After the user's code, so that wind shrinks too, in whichever space it left the vertex.
        if outline.names.contains("POSITION") {
            let in_world = outline.render_modes.contains("world_vertex_coords")
                && !outline.render_modes.contains("skip_vertex_transform");
            vertex_start +=
                if in_world { "DIORAMA_DEFORM(MODEL_MATRIX)\n" } else { "DIORAMA_DEFORM(mat4(1.0))\n" };
        } else if outline.render_modes.contains("skip_vertex_transform") {
            vertex_end = "DIORAMA_DEFORM(VIEW_MATRIX * MODEL_MATRIX)";
        } else if outline.render_modes.contains("world_vertex_coords") {
            vertex_end = "DIORAMA_DEFORM(MODEL_MATRIX)";
        } else {
            vertex_end = "DIORAMA_DEFORM(mat4(1.0))";
        }
    }

    // Ours go first: Godot refuses a local that shares its name with an earlier global.
    let mut insertions = vec![(outline.header_end, format!("\n{FADE_LIBRARY}\n"))];
    match outline.functions.get("vertex") {
        Some(body) => insertions
            .extend([(body.start, format!("\n{vertex_start}")), (body.end, format!("\n{vertex_end}\n"))]),
        None => {
            insertions.push((end_of_code, format!("\nvoid vertex() {{\n{vertex_start}{vertex_end}\n}}\n")))
        }
    }
    if effects.dither {
        // Last, since texture lookups after a `discard` lose their derivatives.
        insertions.push(match outline.functions.get("fragment") {
            Some(body) => (body.end, "\nDIORAMA_FADE_FRAGMENT\n".to_owned()),
            None => (end_of_code, "\nvoid fragment() {\nDIORAMA_FADE_FRAGMENT\n}\n".to_owned()),
        });
    }
    insertions
}

fn unused_prefix(outline: &Outline) -> String {
    let taken: std::collections::HashSet<String> = outline
        .names
        .iter()
        .filter_map(|name| name.split_inclusive('_').next())
        .map(str::to_lowercase)
        .collect();
    let numbered = (2..).map(|number| format!("diorama{number}_"));
    std::iter::once(PREFIX.to_owned())
        .chain(numbered)
        .find(|prefix| !taken.contains(prefix))
        .unwrap_or_default()
}

/// Our own text, with its names and macros moved to `prefix`.
fn with_prefix(ours: &str, prefix: &str) -> String {
    let renames = [(PREFIX.to_owned(), prefix.to_owned()), (PREFIX.to_uppercase(), prefix.to_uppercase())];
    let (mut renamed, mut copied) = (String::new(), 0);
    for token in tokens(ours) {
        if let Some((old, new)) = renames.iter().find(|(old, _)| token.text.starts_with(old)) {
            renamed.extend([&ours[copied..token.span.start], new]);
            copied = token.span.start + old.len();
        }
    }
    renamed + &ours[copied..]
}
