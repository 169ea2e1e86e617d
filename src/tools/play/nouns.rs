//! Finds the item that some words name.

use super::parser::{ParseError, Parser};
use crate::front::language::english::Pronoun;
use crate::front::language::{Gender, Vocabulary, WordClass, words};
use crate::front::levels::world::{Command, ItemId, ItemKind, ItemName, Noun, Verb};

/// Whether some word of a name passes a test.
pub(super) fn has_word(name: &ItemName, is_it: impl Fn(&str) -> bool) -> bool {
    name.spellings
        .iter()
        .chain(&name.adjectives)
        .any(|phrase| words(phrase).iter().any(|own| is_it(own)))
}

pub(super) fn fits(vocabulary: &Vocabulary, name: &ItemName, typed: &[String]) -> bool {
    typed
        .iter()
        .all(|word| has_word(name, |own| vocabulary.is_case_of(word, own)))
}

/// Works as [`fits`] does, but each word may also be in the plural.
pub(super) fn fits_loosely(vocabulary: &Vocabulary, name: &ItemName, typed: &[String]) -> bool {
    typed.iter().all(|word| {
        has_word(name, |own| {
            vocabulary.is_case_of(word, own) || vocabulary.is_plural_of(word, own)
        })
    })
}

impl Parser<'_> {
    pub(super) fn noun(&self, typed: &[String]) -> Result<Noun, ParseError> {
        let (world, vocabulary) = (self.scope.world, &*self.view.vocabulary);
        let meant = self.pronoun(typed);
        let is_fit = |noun: &Noun| {
            meant.map_or_else(
                || fits(vocabulary, world.name(*noun), typed),
                |item| item == noun.item,
            )
        };
        let mut found: Vec<Noun> = self.in_view.iter().copied().filter(is_fit).collect();
        if found.is_empty() && meant.is_none() {
            found.extend(
                self.in_view
                    .iter()
                    .filter(|&&noun| fits_loosely(vocabulary, world.name(noun), typed)),
            );
        }
        // "key" is the key rather than the key ring.
        let is_head = |noun: &Noun| {
            world
                .name(*noun)
                .spellings
                .iter()
                .any(|spelling| words(spelling).last() == typed.last())
        };
        for is_likelier in [&is_head as &dyn Fn(&Noun) -> bool, &|noun| {
            self.chosen.contains(noun)
        }] {
            if found.iter().any(is_likelier) {
                found.retain(is_likelier);
            }
        }
        let is_known = |word: &&String| {
            vocabulary.has(WordClass::Preposition, word)
                || self.remembered.iter().any(|&noun| {
                    fits_loosely(vocabulary, world.name(noun), std::slice::from_ref(word))
                })
        };
        match (
            &found[..],
            self.remembered.iter().copied().rfind(is_fit),
            typed,
        ) {
            ([only], ..) => Ok(*only),
            ([_, ..], ..) => Err(ParseError::Ambiguous(found)),
            ([], Some(absent), _) => Err(ParseError::Absent(absent)),
            // A particle may trail the noun, as in "hang the cloak up on the peg".
            ([], None, [rest @ .., last])
                if !rest.is_empty() && vocabulary.has(WordClass::Particle, last) =>
            {
                self.noun(rest)
            }
            ([], None, [first, rest @ ..])
                if !rest.is_empty() && vocabulary.has(WordClass::BeforeNoun, first) =>
            {
                self.noun(rest)
            }
            ([], None, _) => match typed.iter().find(|word| !is_known(word)) {
                Some(word) => Err(ParseError::Unknown(word.clone())),
                None => Err(ParseError::NoFit(typed.to_vec())),
            },
        }
    }

    /// Finds what an item is asked about. Words that name nothing the player could ask give `None`, which betrays nothing.
    pub(super) fn topic(&self, asked: Noun, typed: &[String]) -> Option<Noun> {
        let world = self.scope.world;
        let is_open = |&topic: &Noun| {
            let command = Command::new(Verb::Ask, Some(asked), Some(topic));
            let is_offered = self
                .scope
                .cases(&command)
                .into_iter()
                .any(|case| self.view.holds(&(case.when & case.offered)));
            is_offered && self.view.holds(&self.scope.can_name(&command))
        };
        let topics = self
            .scope
            .topics(asked.item)
            .into_iter()
            .flatten()
            .flat_map(|item| world.names_of(item));
        let in_view = topics.map(|(noun, _)| noun).filter(is_open).collect();
        match (Parser { in_view, ..*self }).noun(typed) {
            Err(ParseError::Ambiguous(options)) => options.first().copied(),
            found => found.ok(),
        }
    }

    /// Finds the item last spoken of that a pronoun suits, or else the only one in view.
    fn pronoun(&self, typed: &[String]) -> Option<ItemId> {
        let (world, is) = (self.scope.world, |class: WordClass| {
            self.view.vocabulary.is(class, typed)
        });
        if is(WordClass::Me) {
            return Some(ItemId::PLAYER);
        }
        let classes = [
            (Pronoun::It, WordClass::It),
            (Pronoun::He, WordClass::Him),
            (Pronoun::She, WordClass::Her),
            (Pronoun::They, WordClass::Them),
        ];
        let wanted = Vec::from_iter(
            classes
                .into_iter()
                .filter(|&(_, class)| is(class))
                .map(|(pronoun, _)| pronoun),
        );
        // An actor whom the author gave no pronoun answers to any.
        let suits = |noun: &&Noun| {
            let ItemName { pronoun, forms, .. } = world.name(**noun);
            let is_any = *pronoun == Pronoun::They && world[noun.item].kind == ItemKind::Actor;
            let by_gender = match forms.gender {
                Some(Gender::Masculine) => Pronoun::He,
                Some(Gender::Feminine) => Pronoun::She,
                _ => *pronoun,
            };
            noun.item != ItemId::PLAYER
                && wanted
                    .iter()
                    .any(|&it| is_any || it == *pronoun || it == by_gender)
        };
        let mut in_view = self.in_view.iter().filter(suits);
        let only = in_view.next().filter(|_| in_view.next().is_none());
        self.spoken_of
            .iter()
            .rfind(suits)
            .or(only)
            .map(|noun| noun.item)
    }
}
