//! Changing a user's text, and keeping our names apart from theirs.

use std::collections::HashSet;
use std::ops::Range;

use super::outline::Outline;
use super::tokens::{Kind, tokens};

/// Begins every name in the text that we add.
pub(super) const PREFIX: &str = "diorama_";

pub(super) fn edited(code: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut rewritten, mut copied) = (String::new(), 0);
    for (span, text) in edits {
        rewritten.extend([&code[copied..span.start], &text]);
        copied = span.end;
    }
    rewritten + &code[copied..]
}

pub(super) fn unused_prefix(outline: &Outline) -> String {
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
pub(super) fn with_prefix(ours: &str, prefix: &str) -> String {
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

/// The names that some of our text declares: macros, functions, uniforms, parameters and locals alike. The engine puts
/// a user's uniform in place of any of these that shares its name.
pub(super) struct Declared<'a>(HashSet<&'a str>);

impl<'a> Declared<'a> {
    pub fn by(ours: &'a str) -> Self {
        const TYPES: [&str; 10] =
            ["define", "void", "bool", "int", "uint", "float", "mat4", "sampler2D", "vec", "ivec"];
        let is_type = |name: &str| {
            TYPES.contains(&name)
                || TYPES.contains(&name.trim_start_matches('u').trim_end_matches(['2', '3', '4']))
        };
        let all: Vec<_> = tokens(ours).collect();
        let pairs =
            all.array_windows().filter(|[kind, name]| is_type(kind.text) && name.kind == Some(Kind::Name));
        Self(pairs.map(|[_, name]| name.text).collect())
    }

    /// `ours` with each of them prefixed.
    pub fn hide(&self, ours: &str, prefix: &str) -> String {
        let names = tokens(ours)
            .filter(|token| self.0.contains(token.text) && !ours[..token.span.start].ends_with('.'));
        edited(ours, names.map(|token| (token.span.start..token.span.start, prefix.to_owned())).collect())
    }
}
