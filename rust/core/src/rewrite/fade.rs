//! Adds the fade to a shader, leaving all the user's text as it is.

use super::edits::{PREFIX, edited, unused_prefix, with_prefix};
use super::outline::Outline;
use super::refusal::Refusal;

pub const FADE_LIBRARY: &str = include_str!("../../../../shaders/foliage/foliage_fade.gdshaderinc");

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
    let outline = Outline::of_users(code)?;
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
