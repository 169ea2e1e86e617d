//! Parses Ink with `brink-syntax`.
//!
//! Its lexer takes any quotation mark for the start of a string, and so overlooks a divert, glue or a tag in spoken
//! words. The marks that turn out to stand in prose are therefore hidden from it, and the text is parsed again.

use brink_syntax::SyntaxKind as K;
use brink_syntax::{Parse, SyntaxToken};

/// A line's first mark changes how its others are read, so each round hides one a line. The last hides all the rest.
const ROUNDS: usize = 6;

fn is_in_prose(mark: &SyntaxToken) -> bool {
    let Some(string) = mark
        .parent()
        .filter(|parent| parent.kind() == K::STRING_LIT)
    else {
        return true;
    };
    // Ink reads `{"Yes.|No."}` as a sequence.
    string
        .parent()
        .is_some_and(|outer| outer.kind() == K::INNER_EXPRESSION)
        && string
            .children_with_tokens()
            .filter_map(|part| part.into_token())
            .any(|part| part.text().contains('|'))
}

/// The tree has the offsets of `text`, but other characters in place of those that would mislead the parser.
pub(super) fn parse(text: &str) -> Parse {
    // Without a last new line, the parser lets an open brace pass.
    let mut masked = format!("{text}\n");
    // It also knows fewer escapes than Ink does, and a keyword that Ink does not.
    let mut is_escaped = false;
    for (at, character) in text.char_indices() {
        if is_escaped && character.is_ascii() && character != '\n' {
            masked.replace_range(at - 1..=at, "''");
        }
        is_escaped = !is_escaped && character == '\\';
    }
    for (at, _) in text.match_indices("IMPORT ").filter(|(at, _)| {
        text[..*at]
            .trim_end_matches([' ', '\t'])
            .chars()
            .next_back()
            .is_none_or(|c| c == '\n')
    }) {
        masked.replace_range(at..=at, "i");
    }
    for round in 1..=ROUNDS {
        let (parsed, mut line_is_done, mut is_changed) =
            (brink_syntax::parse(&masked), false, false);
        for token in parsed
            .syntax()
            .descendants_with_tokens()
            .filter_map(|part| part.into_token())
        {
            line_is_done &= token.kind() != K::NEWLINE;
            if token.kind() == K::QUOTE && !line_is_done && is_in_prose(&token) {
                masked.replace_range(std::ops::Range::<usize>::from(token.text_range()), "'");
                (line_is_done, is_changed) = (round < ROUNDS, true);
            }
        }
        if !is_changed {
            return parsed;
        }
    }
    brink_syntax::parse(&masked)
}
