//! What the rewriter needs to know about a shader.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::refusal::{MAX_SHADER_BYTES, Refusal};
use super::tokens::{Kind, Token, tokens};

#[derive(Default)]
pub(super) struct Outline<'a> {
    /// The byte after `shader_type spatial;`.
    pub header_end: usize,
    /// The bytes between each function's braces.
    pub functions: HashMap<&'a str, Range<usize>>,
    pub render_modes: HashSet<&'a str>,
    pub names: HashSet<&'a str>,
    /// Bytes that the preprocessor would refuse.
    pub markers: Vec<Range<usize>>,
    /// The top-level statements that end in a semicolon, with that.
    pub declarations: Vec<Vec<Token<'a>>>,
}

impl<'a> Outline<'a> {
    pub fn of_users(code: &'a str) -> Result<Self, Refusal> {
        if code.len() > MAX_SHADER_BYTES { Err(Refusal::TooLarge) } else { Self::read(code) }
    }

    pub fn read(code: &'a str) -> Result<Self, Refusal> {
        let (markers, tokens): (Vec<Token>, Vec<Token>) = tokens(code)
            .filter(|token| token.kind != Some(Kind::Comment))
            .partition(|token| token.kind == Some(Kind::Marker));
        let header_end = match &tokens[..] {
            [first, kind, end, ..] if first.text == "shader_type" && end.text == ";" => match kind.text {
                "spatial" => end.span.end,
                _ => return Err(Refusal::NotSpatial),
            },
            _ => return Err(Refusal::NoShaderType),
        };
        let markers = markers.into_iter().map(|marker| marker.span).collect();
        let mut outline = Self { header_end, markers, ..Self::default() };

        let (mut depth, mut statement_start, mut body_start) = (0_usize, 0, 0);
        for (at, token) in tokens.iter().enumerate() {
            let statement = &tokens[statement_start..at];
            match token.kind {
                Some(Kind::Name) => {
                    outline.names.insert(token.text);
                    if statement.first().is_some_and(|first| first.text == "render_mode") {
                        outline.render_modes.insert(token.text);
                    }
                }
                Some(Kind::Open) => {
                    body_start = if depth == 0 { token.span.end } else { body_start };
                    depth += 1;
                }
                Some(Kind::Close) => {
                    depth = depth.checked_sub(1).ok_or(Refusal::UnbalancedBraces)?;
                    if depth == 0 {
                        outline.note_function(statement, body_start..token.span.start);
                        statement_start = at + 1;
                    }
                }
                _ if depth == 0 && token.text == ";" => {
                    outline.declarations.push(tokens[statement_start..=at].to_vec());
                    statement_start = at + 1;
                }
                _ => {}
            }
        }
        if depth == 0 { Ok(outline) } else { Err(Refusal::UnbalancedBraces) }
    }

    fn note_function(&mut self, statement: &[Token<'a>], body: Range<usize>) {
        let signature = statement.split(|token| token.kind == Some(Kind::Open)).next().unwrap_or_default();
        let Some([name, _]) = signature.array_windows().find(|[_, next]| next.text == "(") else {
            return;
        };
        self.functions.insert(name.text, body);
    }
}
