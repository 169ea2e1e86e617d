//! Finds the lists that a place is in, even if they are not closed yet.

use super::balance::starts_top_level_form;
use super::tokens::{Token, TokenKind, scan};
use crate::support::diagnostic::{Diagnostics, Source, Span};

/// The tokens of one file.
pub(crate) struct Nesting<'s> {
    text: &'s str,
    tokens: Vec<Token>,
}

/// A list, as far as it is written before some place.
pub(crate) struct OpenList<'s> {
    /// The list's first element, if that is a symbol.
    pub(crate) head: Option<&'s str>,
    /// The number of elements before the one that the place is in.
    pub(crate) length: usize,
    /// The index of the opening token.
    opening: usize,
}

impl<'s> Nesting<'s> {
    pub(crate) fn of(source: &'s Source) -> Self {
        Self {
            text: source.text(),
            tokens: scan(source, &mut Diagnostics::default()).tokens,
        }
    }

    /// The part of a symbol that stands before a caret, which is empty between symbols. Gives
    /// `None` in a string or a comment.
    pub(crate) fn word_before(&self, offset: usize) -> Option<Span> {
        let count = self.tokens.partition_point(|it| it.span.start() < offset);
        let Some(last) = self.tokens[..count].last() else {
            return Some((offset..offset).into()).filter(|_| self.text[..offset].trim().is_empty());
        };
        if last.kind == TokenKind::Symbol && offset <= last.span.end() {
            return Some((last.span.start()..offset).into());
        }
        let gap = self.text.get(last.span.end()..offset)?;
        let last_line = gap.rsplit('\n').next().unwrap_or_default();
        let is_in_comment = last_line.contains(';') || gap.rfind("#|") > gap.rfind("|#");
        let is_in_bad_text = last.kind.is_faulty() && gap.is_empty();
        (!is_in_comment && !is_in_bad_text).then(|| (offset..offset).into())
    }

    /// The lists that hold the element at `offset`, with the innermost last.
    pub(crate) fn lists_at(&self, offset: usize) -> Vec<OpenList<'s>> {
        let count = self.tokens.partition_point(|it| it.span.start() < offset);
        let is_top_level = |index: &usize| {
            *index == 0 || starts_top_level_form(self.text.as_bytes(), &self.tokens[*index])
        };
        let first = (0..count).rev().find(is_top_level).unwrap_or(0);

        let mut lists: Vec<OpenList<'s>> = Vec::new();
        for (index, token) in self.tokens.iter().enumerate().take(count).skip(first) {
            if token.kind == TokenKind::Open {
                lists.push(OpenList {
                    head: None,
                    length: 0,
                    opening: index,
                });
                continue;
            }
            if token.kind == TokenKind::Close {
                lists.pop();
            }
            if let Some(list) = lists.last_mut() {
                if list.length == 0 && token.kind == TokenKind::Symbol {
                    list.head = Some(&self.text[token.span.range()]);
                }
                list.length += 1;
            }
        }
        lists
    }

    /// The span from a list's opening parenthesis to its closing one, if it has that.
    pub(crate) fn span_of(&self, list: &OpenList<'_>) -> Option<Span> {
        let start = self.tokens[list.opening].span.start();
        let mut depth = 0;
        for token in &self.tokens[list.opening..] {
            match token.kind {
                TokenKind::Open => depth += 1,
                TokenKind::Close if depth == 1 => return Some((start..token.span.end()).into()),
                TokenKind::Close => depth -= 1,
                _ => {}
            }
        }
        None
    }
}
