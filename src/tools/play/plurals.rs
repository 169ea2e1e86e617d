//! Finds the items that a phrase for several stands for: "all", "all except the hat", "coins" or "them".

use std::ops::Range;

use super::nouns::{fits, fits_loosely, has_word};
use super::parser::{ParseError, Parser};
use crate::front::language::WordClass;
use crate::front::levels::world::{ItemId, Noun};

pub(super) struct Plural {
    /// The words that it takes up.
    pub(super) span: Range<usize>,
    pub(super) nouns: Vec<Noun>,
}

impl Parser<'_> {
    /// `typed` has no articles, and starts with a verb. `group` has the nouns of the latest command.
    pub(super) fn plural(
        &self,
        typed: &[String],
        group: &[Noun],
    ) -> Result<Option<Plural>, ParseError> {
        let vocabulary = &self.view.vocabulary;
        let Some(Plural {
            mut span,
            mut nouns,
        }) = (1..typed.len()).find_map(|at| self.plural_at(typed, at, group))
        else {
            return Ok(None);
        };
        while let Some(rest) = vocabulary.after(WordClass::Except, &typed[span.end..]) {
            // An exception that is not understood must not end in the item's being taken.
            let (length, spared) =
                self.longest_fit(rest, self.remembered)
                    .ok_or_else(|| match rest.first() {
                        Some(word) => ParseError::Unknown(word.clone()),
                        None => ParseError::Unfinished(typed.to_vec()),
                    })?;
            nouns.retain(|noun| !spared.contains(noun));
            span.end = typed.len() - rest.len() + length;
        }
        nouns.retain(|noun| noun.item != ItemId::PLAYER);
        Ok(Some(Plural { span, nouns }))
    }

    fn plural_at(&self, typed: &[String], at: usize, group: &[Noun]) -> Option<Plural> {
        let (world, vocabulary) = (self.scope.world, &*self.view.vocabulary);
        let plural = |length: usize, nouns: Vec<Noun>| Plural {
            span: at..at + length,
            nouns,
        };
        if vocabulary.has(WordClass::Them, &typed[at]) && group.len() > 1 {
            return Some(plural(1, group.to_vec()));
        } else if vocabulary.has(WordClass::All, &typed[at]) {
            let rest = &typed[at + 1..];
            let is_kind = |_: &_| !vocabulary.has(WordClass::Preposition, &rest[0]);
            let (length, nouns) = self
                .longest_fit(rest, &self.in_view)
                .filter(is_kind)
                .unwrap_or((0, self.in_view.clone()));
            return Some(plural(1 + length, nouns));
        }
        let (length, nouns) = self.longest_fit(&typed[at..], &self.in_view)?;
        let (phrase, last) = (&typed[at..at + length], &typed[at + length - 1]);
        // An ending that may be a case's counts as a plural's on the last word alone, which is the noun.
        let is_singular = |&noun: &Noun| {
            fits(vocabulary, world.name(noun), phrase)
                && has_word(world.name(noun), |own| own == last)
        };
        (nouns.len() > 1 && !nouns.iter().any(is_singular)).then(|| plural(length, nouns))
    }

    /// How many of the first words name some of `among`, and which.
    fn longest_fit(&self, typed: &[String], among: &[Noun]) -> Option<(usize, Vec<Noun>)> {
        let fitting = |length: usize| {
            let is_fit = |noun: &Noun| {
                fits_loosely(
                    &self.view.vocabulary,
                    self.scope.world.name(*noun),
                    &typed[..length],
                )
            };
            (length, Vec::from_iter(among.iter().copied().filter(is_fit)))
        };
        (1..=typed.len())
            .map(fitting)
            .take_while(|(_, nouns)| !nouns.is_empty())
            .last()
    }
}
