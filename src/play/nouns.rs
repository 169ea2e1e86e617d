//! Finds the item that some words name.

use super::parser::{ParseError, Parser};
use super::words::words;
use crate::front::world::{ItemId, ItemKind, ItemName, Noun, Pronoun};

pub(super) const PREPOSITIONS: [&str; 12] =
    ["with", "in", "into", "on", "onto", "to", "from", "at", "about", "under", "of", "off"];

fn has_word(name: &ItemName, word: &str) -> bool {
    name.spellings.iter().chain(&name.adjectives).any(|phrase| words(phrase).iter().any(|own| own == word))
}

pub(super) fn fits(name: &ItemName, typed: &[String]) -> bool {
    typed.iter().all(|word| has_word(name, word))
}

impl Parser<'_> {
    pub(super) fn noun(&self, typed: &[String]) -> Result<Noun, ParseError> {
        let world = self.scope.world;
        let meant = if let [word] = typed { self.pronoun(word) } else { None };
        let is_fit =
            |noun: &Noun| meant.map_or_else(|| fits(world.name(*noun), typed), |item| item == noun.item);
        let mut found: Vec<Noun> = self.in_view.iter().copied().filter(is_fit).collect();
        // "key" is the key rather than the key ring.
        let is_head = |noun: &Noun| {
            world.name(*noun).spellings.iter().any(|spelling| words(spelling).last() == typed.last())
        };
        for is_likelier in [&is_head as &dyn Fn(&Noun) -> bool, &|noun| self.chosen.contains(noun)] {
            if found.iter().any(is_likelier) {
                found.retain(is_likelier);
            }
        }
        let is_known = |word: &&String| {
            PREPOSITIONS.contains(&word.as_str())
                || self.remembered.iter().any(|&noun| has_word(world.name(noun), word))
        };
        let is_particle = |word: &str| ["up", "down", "back"].contains(&word);
        match (&found[..], self.remembered.iter().copied().rfind(is_fit), typed) {
            ([only], ..) => Ok(*only),
            ([_, ..], ..) => Err(ParseError::Ambiguous(found)),
            ([], Some(absent), _) => Err(ParseError::Absent(absent)),
            // A particle may trail the noun, as in "hang the cloak up on the peg".
            ([], None, [rest @ .., last]) if !rest.is_empty() && is_particle(last) => self.noun(rest),
            ([], None, _) => match typed.iter().find(|word| !is_known(word)) {
                Some(word) => Err(ParseError::Unknown(word.clone())),
                None => Err(ParseError::NoFit(typed.to_vec())),
            },
        }
    }

    /// Finds the item last spoken of that `word` suits, or else the only one in view.
    fn pronoun(&self, word: &str) -> Option<ItemId> {
        let world = self.scope.world;
        let wanted = match word {
            "me" | "myself" | "self" | "yourself" => return Some(ItemId::PLAYER),
            "it" => Pronoun::It,
            "him" => Pronoun::He,
            "her" => Pronoun::She,
            "them" => Pronoun::They,
            _ => return None,
        };
        // An actor whom the author gave no pronoun answers to any.
        let suits = |noun: &&Noun| {
            let own = world.name(**noun).pronoun;
            noun.item != ItemId::PLAYER
                && (own == wanted || (own == Pronoun::They && world[noun.item].kind == ItemKind::Actor))
        };
        let mut in_view = self.in_view.iter().filter(suits);
        let only = in_view.next().filter(|_| in_view.next().is_none());
        self.spoken_of.iter().rfind(suits).or(only).map(|noun| noun.item)
    }
}
