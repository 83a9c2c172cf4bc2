//! Changing a user's text, and keeping our names apart from theirs.

use std::ops::Range;

use super::outline::Outline;
use super::tokens::tokens;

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
