//! Finds the items that a plural phrase stands for: "all", "all except the hat", "coins" or "them".

use std::ops::Range;

use super::context::Parser;
use super::error::ParseError;
use super::names::{fits, has_word};
use crate::front::language::WordClass;
use crate::front::levels::world::{ItemId, Noun};

/// A phrase that stands for several items.
pub(crate) struct Plural {
    /// The indexes of the phrase's words in the command.
    pub(crate) span: Range<usize>,
    pub(crate) nouns: Vec<Noun>,
}

/// The nouns that the first words of a phrase name.
struct PrefixMatch {
    word_count: usize,
    nouns: Vec<Noun>,
}

impl Parser<'_> {
    /// Finds the first plural phrase in a command, with its exceptions. `typed` has no articles,
    /// and starts with a verb. `last_group` has the nouns of the latest command, for "them".
    pub(crate) fn plural(
        &self,
        typed: &[String],
        last_group: &[Noun],
    ) -> Result<Option<Plural>, ParseError> {
        let first = (1..typed.len()).find_map(|start| self.plural_at(typed, start, last_group));
        let Some(mut plural) = first else {
            return Ok(None);
        };
        while let Some(rest) = self
            .vocabulary()
            .after(WordClass::Except, &typed[plural.span.end..])
        {
            // An exception that is not understood is an error. If it were ignored, the command
            // would act on the very item that the player meant to leave out.
            let Some(exception) = self.longest_match(rest, self.remembered) else {
                return Err(match rest.first() {
                    Some(word) => ParseError::UnknownWord(word.clone()),
                    None => ParseError::Unfinished(typed.to_vec()),
                });
            };
            plural.nouns.retain(|noun| !exception.nouns.contains(noun));
            plural.span.end = typed.len() - rest.len() + exception.word_count;
        }
        plural.nouns.retain(|noun| noun.item != ItemId::PLAYER);
        Ok(Some(plural))
    }

    /// Reads a plural phrase that begins at the index `start`, without its exceptions.
    fn plural_at(&self, typed: &[String], start: usize, last_group: &[Noun]) -> Option<Plural> {
        let vocabulary = self.vocabulary();
        if vocabulary.has(WordClass::Them, &typed[start]) && last_group.len() > 1 {
            return Some(Plural {
                span: start..start + 1,
                nouns: last_group.to_vec(),
            });
        }
        if vocabulary.has(WordClass::All, &typed[start]) {
            // A kind of item may follow, as in "all coins".
            let rest = &typed[start + 1..];
            if let Some(kind) = self.longest_match(rest, &self.in_view)
                && !vocabulary.has(WordClass::Preposition, &rest[0])
            {
                return Some(Plural {
                    span: start..start + 1 + kind.word_count,
                    nouns: kind.nouns,
                });
            }
            return Some(Plural {
                span: start..start + 1,
                nouns: self.in_view.clone(),
            });
        }

        let PrefixMatch { word_count, nouns } =
            self.longest_match(&typed[start..], &self.in_view)?;
        let span = start..start + word_count;
        let phrase = &typed[span.clone()];
        if nouns.len() == 1 || nouns.iter().any(|&noun| self.is_singular_of(phrase, noun)) {
            return None;
        }
        Some(Plural { span, nouns })
    }

    /// Whether a phrase names a noun in the singular. Some endings can mark either a case or a
    /// plural. Such an ending counts as a plural only on the last word, which is the noun itself.
    fn is_singular_of(&self, phrase: &[String], noun: Noun) -> bool {
        let name = self.scope.world.name(noun);
        let last_word = &phrase[phrase.len() - 1];
        fits(self.vocabulary(), name, phrase) && has_word(name, |word| word == last_word)
    }

    /// Finds the longest start of `typed` that names some of the nouns in `among`.
    fn longest_match(&self, typed: &[String], among: &[Noun]) -> Option<PrefixMatch> {
        let mut longest = None;
        for word_count in 1..=typed.len() {
            let nouns = self.fitting_loosely(&typed[..word_count], among);
            if nouns.is_empty() {
                break;
            }
            longest = Some(PrefixMatch { word_count, nouns });
        }
        longest
    }
}
