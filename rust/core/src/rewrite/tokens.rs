//! Just enough of Godot's shading language to find its functions.

use std::ops::Range;

use logos::{Lexer, Logos};

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\r\n\f\x0B]+")]
pub(super) enum Kind {
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*")]
    Name,
    #[token("{")]
    Open,
    #[token("}")]
    Close,
    /// What the preprocessor leaves round included text, and a byte order mark.
    #[token("@@>", rest_of_line)]
    #[token("@@<", rest_of_line)]
    #[token("\u{feff}")]
    Marker,
    #[token("//", rest_of_line)]
    #[token("/*", block_comment)]
    Comment,
    #[token("\"", string)]
    Text,
}

fn rest_of_line(lexer: &mut Lexer<Kind>) {
    lexer.bump(lexer.remainder().find('\n').unwrap_or(lexer.remainder().len()));
}

fn block_comment(lexer: &mut Lexer<Kind>) {
    lexer.bump(lexer.remainder().find("*/").map_or(lexer.remainder().len(), |end| end + 2));
}

fn string(lexer: &mut Lexer<Kind>) {
    let mut escaped = false;
    let end = lexer.remainder().find(|character| {
        let closes = character == '"' && !escaped;
        escaped = character == '\\' && !escaped;
        closes
    });
    lexer.bump(end.map_or(lexer.remainder().len(), |end| end + 1));
}

#[derive(Clone)]
pub(super) struct Token<'a> {
    /// None for digits and other punctuation.
    pub kind: Option<Kind>,
    pub text: &'a str,
    pub span: Range<usize>,
}

pub(super) fn tokens(code: &str) -> impl Iterator<Item = Token<'_>> {
    Kind::lexer(code).spanned().map(|(kind, span)| Token { kind: kind.ok(), text: &code[span.clone()], span })
}
