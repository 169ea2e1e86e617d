//! Finds the links that a player means by a number or by some words.

use super::view::{Choice, View};
use crate::front::language::{Words, words};
use crate::support::diagnostic::plain_text;

impl Choice<'_> {
    /// Gives the words of the link itself, and then those of its whole line.
    fn spellings(&self) -> [Words; 2] {
        let line = format!("{}{}{}", self.text.prefix, self.label, self.text.suffix);
        [&self.label, &line].map(|html| words(&plain_text(html)))
    }
}

impl View<'_> {
    fn positions(&self, fits: impl Fn(&Choice<'_>) -> bool) -> Vec<usize> {
        (0..self.links.len())
            .filter(|&at| fits(&self.links[at]))
            .collect()
    }

    /// Finds the links with just these words. Those beside items are left to the parser.
    pub(super) fn named(&self, typed: &[String]) -> Vec<usize> {
        let (bare, way) = (
            self.vocabulary.without_articles(typed),
            self.vocabulary.going(typed),
        );
        let exact = self.positions(|link| {
            !link.is_command() && link.spellings().iter().any(|own| own == typed)
        });
        if !exact.is_empty() {
            return exact;
        }
        let has_bare_words = |link: &Choice<'_>| {
            link.spellings()
                .iter()
                .any(|own| self.vocabulary.without_articles(own) == bare)
        };
        self.positions(|link| match link.direction {
            Some(own) => way == Some(own),
            None => !link.is_command() && !bare.is_empty() && has_bare_words(link),
        })
    }

    /// Finds the links that have all these words, among others.
    pub(super) fn resembling(&self, typed: &[String]) -> Vec<usize> {
        let bare = self.vocabulary.without_articles(typed);
        let has_all =
            |link: &Choice<'_>| bare.iter().all(|word| link.spellings()[1].contains(word));
        self.positions(|link| !link.is_command() && !bare.is_empty() && has_all(link))
    }

    pub(super) fn has_word(&self, word: &str) -> bool {
        self.links
            .iter()
            .any(|link| link.spellings()[1].iter().any(|own| own == word))
    }
}
