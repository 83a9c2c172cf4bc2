use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::outline::Outline;
use super::tokens::tokens;
use super::twin::{Output, Purpose, Traits, twin};
use super::*;

const ALL: Effects = Effects { dither: true, deform: true, table: true };

/// Top-level pieces, each valid with any of the others.
const PIECES: &[&[&str]] = &[
    &["void", "vertex", "(", ")", "{", "if", "(", "true", ")", "{", "VERTEX.x += 1.0e-3", ";", "}", "}"],
    &["void", "fragment", "(", ")", "{", "ALBEDO = vec3(1.0)", ";", "}"],
    &["render_mode", "unshaded", ",", "world_vertex_coords", ";"],
    &["struct", "Leaf", "{", "vec3", "vertex_color", ";", "}", ";"],
    &["const", "float", "SWAY[2]", "=", "{", "abs(1.0)", ",", "2.0", "}", ";"],
    &["uniform", "int", "kind", ":", r#"hint_enum("} void vertex() {", "\"//")"#, ";"],
    &["float", "not_vertex", "(", ")", "{", "return", "1.0", ";", "}"],
    &["uniform", "float", "diorama_shape", ";"],
    &["uniform", "float", "DIORAMA2_DEFORM", ";"],
];
const GAPS: &[&str] =
    &[" ", "\r\n", "\t\n\n", "/* void vertex() { */", "// }\n", "\n@@>res://a {\".gdshaderinc\n"];

fn shader() -> impl Strategy<Value = String> {
    let pieces = prop::sample::subsequence(PIECES, 0..=PIECES.len()).prop_shuffle();
    (pieces, prop::collection::vec(prop::sample::select(GAPS), 7), any::<bool>()).prop_map(
        |(pieces, gaps, bom)| {
            let words = ["shader_type", "spatial", ";"].into_iter().chain(pieces.concat());
            let code: String = words.zip(gaps.iter().cycle()).flat_map(|(word, gap)| [word, gap]).collect();
            if bom { format!("\u{feff}{code}") } else { code }
        },
    )
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    tokens(code).filter(|token| token.kind != Some(tokens::Kind::Marker)).map(|token| token.text)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_valid_shader_keeps_its_text_and_gains_the_fade(code in shader()) {
        let Rewritten { code: faded, prefix } = add_fade(&code, ALL).unwrap();
        let mut remaining = words(&faded);
        prop_assert!(words(&code).all(|word| remaining.any(|kept| kept == word)));
        prop_assert!(!words(&code).any(|word| word.to_lowercase().starts_with(&prefix)));
        for function in ["vertex", "fragment"] {
            prop_assert_eq!(words(&faded).filter(|word| *word == function).count(), 1);
        }
        let outline = Outline::read(&faded).unwrap();
        prop_assert!(outline.markers.is_empty());
        let body = |function: &str| &faded[outline.functions[function].clone()];
        prop_assert!(body("vertex").trim().starts_with(&(prefix.to_uppercase() + "FADE_VERTEX")));
        prop_assert!(body("fragment").trim().ends_with("FADE_FRAGMENT"));
        prop_assert!(body(&(prefix + "table_texel")).contains("texelFetch"));
    }

    #[test]
    fn a_twin_has_one_of_each_stage_and_none_of_the_users_names(code in shader()) {
        let twin = twin(&code, Purpose::Blurred, Output::CanvasKeys).unwrap().code;
        let outline = Outline::read(&twin).unwrap();
        prop_assert!(outline.markers.is_empty() && outline.render_modes.contains("depth_draw_always"));
        prop_assert_eq!(outline.render_modes.contains("world_vertex_coords"), code.contains("world_vertex_coords"));
        for name in ["vertex", "fragment", "unshaded"] {
            prop_assert_eq!(words(&twin).filter(|word| *word == name).count(), 1);
        }
        let ours = words(&twin).find(|word| word.ends_with("_opaque_depth")).unwrap().replace("opaque_depth", "");
        prop_assert!(!words(&code).any(|word| word.to_lowercase().starts_with(&ours)));
    }

    #[test]
    fn a_damaged_shader_is_refused_or_rewritten_whole(
        code in shader(),
        damage in prop::collection::vec((any::<prop::sample::Index>(), any::<char>(), 0..30_usize), 1..5),
    ) {
        let mut characters: Vec<char> = code.chars().collect();
        for (at, character, cut) in damage {
            let at = at.index(characters.len());
            characters.splice(at..(at + cut).min(characters.len()), [character]);
        }
        if let Ok(rewritten) = add_fade(&String::from_iter(characters), ALL) {
            prop_assert!(rewritten.code.contains("FADE_VERTEX"));
        }
    }
}

#[test]
fn each_refusal_has_its_cause() {
    let huge = format!("shader_type spatial;{}", " ".repeat(MAX_SHADER_BYTES));
    for (code, refusal) in [
        ("", Refusal::NoShaderType),
        ("shader_type sky;", Refusal::NotSpatial),
        ("shader_type spatial; void vertex() {", Refusal::UnbalancedBraces),
        ("shader_type spatial; }", Refusal::UnbalancedBraces),
        (&huge, Refusal::TooLarge),
    ] {
        assert_eq!(add_fade(code, ALL).unwrap_err(), refusal);
    }
}

#[test]
fn only_the_effects_in_use_are_added() {
    let uses = |effects, name| {
        let code = add_fade("shader_type spatial;", effects).unwrap().code;
        words(&code).filter(|word| *word == name).count()
            > words(FADE_LIBRARY).filter(|word| *word == name).count()
    };
    assert!(uses(ALL, "DIORAMA_DEFORM") && uses(ALL, "DIORAMA_FADE_FRAGMENT"));
    assert!(uses(ALL, "sampler2DArray") && !uses(Effects { table: false, ..ALL }, "sampler2DArray"));
    assert!(!uses(Effects { deform: false, ..ALL }, "DIORAMA_DEFORM"));
    assert!(!uses(Effects { dither: false, ..ALL }, "DIORAMA_FADE_FRAGMENT"));
}

#[test]
fn a_shader_wired_by_hand_is_left_alone() {
    let code = format!("shader_type spatial;\n{FADE_LIBRARY}");
    assert_eq!(add_fade(&code, Effects { table: false, ..ALL }).unwrap().code, code);
}

#[test]
fn what_the_engine_draws_late_is_transparent() {
    let screen = "uniform sampler2D s : hint_screen_texture;";
    for (code, is_transparent, is_overlay) in [
        ("", false, false),
        ("void fragment() { ALPHA = 0.5; }", true, false),
        ("void fragment() { ALPHA = 0.5; ALPHA_SCISSOR_THRESHOLD = 0.5; } // blend_add", false, false),
        (
            "void fragment() { ALPHA = 0.5; ALPHA_HASH_SCALE = 1.0; ALPHA_ANTIALIASING_EDGE = 0.1; }",
            true,
            false,
        ),
        ("render_mode blend_add;", true, false),
        ("render_mode unshaded, depth_draw_never;", true, false),
        (screen, true, false),
        (&format!("{screen} void vertex() {{ POSITION = vec4(1.0); }}"), true, true),
    ] {
        let traits = Traits::of(&format!("shader_type spatial; {code}")).unwrap();
        assert_eq!((traits.is_transparent, traits.is_screen_effect), (is_transparent, is_overlay), "{code}");
    }
}
