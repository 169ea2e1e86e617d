//! Finds the item that some words name, or that a pronoun stands for.

use super::context::{Parser, exactly_one};
use super::error::ParseError;
use super::names::{fits, fits_loosely};
use crate::front::language::english::Pronoun;
use crate::front::language::{Gender, WordClass, words};
use crate::front::levels::world::{Command, ItemId, ItemKind, Noun, Verb};

/// Each pronoun, with the class of the words by which a player types it.
const PRONOUN_CLASSES: [(Pronoun, WordClass); 4] = [
    (Pronoun::It, WordClass::It),
    (Pronoun::He, WordClass::Him),
    (Pronoun::She, WordClass::Her),
    (Pronoun::They, WordClass::Them),
];

impl Parser<'_> {
    /// Finds the one noun in view that the words name.
    pub(crate) fn noun(&self, typed: &[String]) -> Result<Noun, ParseError> {
        let referent = self.pronoun_referent(typed);
        let candidates = self.candidates(typed, referent);
        match candidates[..] {
            [] => {}
            [only] => return Ok(only),
            _ => return Err(ParseError::Ambiguous(candidates)),
        }
        let mut remembered = self.remembered.iter().copied();
        if let Some(absent) = remembered.rfind(|&noun| self.is_meant(noun, typed, referent)) {
            return Err(ParseError::Absent(absent));
        }
        if let Some(shorter) = self.without_filler_word(typed) {
            return self.noun(shorter);
        }
        match typed.iter().find(|word| !self.is_known_word(word)) {
            Some(word) => Err(ParseError::UnknownWord(word.clone())),
            None => Err(ParseError::NoFit(typed.to_vec())),
        }
    }

    /// The nouns in view that the words most likely mean. If the words are a pronoun, `referent` is
    /// the item that it stands for.
    fn candidates(&self, typed: &[String], referent: Option<ItemId>) -> Vec<Noun> {
        let mut candidates = self.in_view.clone();
        candidates.retain(|&noun| self.is_meant(noun, typed, referent));
        if candidates.is_empty() && referent.is_none() {
            candidates = self.fitting_loosely(typed, &self.in_view);
        }
        // "key" means the key rather than the key ring.
        prefer(&mut candidates, |&noun| self.name_ends_like(noun, typed));
        prefer(&mut candidates, |noun| self.chosen.contains(noun));
        candidates
    }

    fn is_meant(&self, noun: Noun, typed: &[String], referent: Option<ItemId>) -> bool {
        match referent {
            Some(item) => item == noun.item,
            None => fits(self.vocabulary(), self.scope.world.name(noun), typed),
        }
    }

    /// The nouns of `among` that the words fit, in the singular or the plural.
    pub(super) fn fitting_loosely(&self, typed: &[String], among: &[Noun]) -> Vec<Noun> {
        among
            .iter()
            .copied()
            .filter(|&noun| fits_loosely(self.vocabulary(), self.scope.world.name(noun), typed))
            .collect()
    }

    /// Whether one of a noun's spellings ends in the last typed word.
    fn name_ends_like(&self, noun: Noun, typed: &[String]) -> bool {
        let spellings = &self.scope.world.name(noun).spellings;
        spellings
            .iter()
            .any(|spelling| words(spelling).last() == typed.last())
    }

    /// Drops a first or last word that is no part of a name, if the phrase has one.
    fn without_filler_word<'w>(&self, typed: &'w [String]) -> Option<&'w [String]> {
        let [first, .., last] = typed else {
            return None;
        };
        // A particle may trail the noun, as in "hang the cloak up on the peg".
        if self.vocabulary().has(WordClass::Particle, last) {
            return Some(&typed[..typed.len() - 1]);
        }
        if self.vocabulary().has(WordClass::BeforeNoun, first) {
            return Some(&typed[1..]);
        }
        None
    }

    /// Whether a word is a preposition, or part of the name of something that the player has seen.
    fn is_known_word(&self, word: &String) -> bool {
        let phrase = std::slice::from_ref(word);
        self.vocabulary().has(WordClass::Preposition, word)
            || !self.fitting_loosely(phrase, self.remembered).is_empty()
    }

    /// Finds the topic that the item `asked` is asked about. Words that name nothing the player
    /// could ask about give `None` and no error, so that no secret topic is given away.
    pub(super) fn topic(&self, asked: Noun, typed: &[String]) -> Option<Noun> {
        let open_topics = self
            .scope
            .topics(asked.item)
            .into_iter()
            .flatten()
            .flat_map(|item| self.scope.world.names_of(item))
            .map(|topic| topic.noun)
            .filter(|&topic| self.can_ask_about(asked, topic))
            .collect();
        let topic_parser = Parser {
            in_view: open_topics,
            ..*self
        };
        match topic_parser.noun(typed) {
            Ok(topic) => Some(topic),
            Err(ParseError::Ambiguous(topics)) => topics.first().copied(),
            Err(_) => None,
        }
    }

    fn can_ask_about(&self, asked: Noun, topic: Noun) -> bool {
        let command = Command::new(Verb::Ask, Some(asked), Some(topic));
        let is_offered = self
            .scope
            .cases(&command)
            .into_iter()
            .any(|case| self.view.holds(&(case.when & case.offered)));
        is_offered && self.view.holds(&self.scope.can_name(&command))
    }

    /// If the words are a pronoun, finds the item last spoken of that the pronoun suits, or else
    /// the only such item in view.
    fn pronoun_referent(&self, typed: &[String]) -> Option<ItemId> {
        if self.vocabulary().is(WordClass::Me, typed) {
            return Some(ItemId::PLAYER);
        }
        // In some languages, one word is several pronouns.
        let pronouns: Vec<Pronoun> = PRONOUN_CLASSES
            .into_iter()
            .filter(|&(_, class)| self.vocabulary().is(class, typed))
            .map(|(pronoun, _)| pronoun)
            .collect();
        let is_suited = |noun: &&Noun| {
            pronouns
                .iter()
                .any(|&pronoun| self.answers_to(**noun, pronoun))
        };
        if let Some(noun) = self.spoken_of.iter().rfind(is_suited) {
            return Some(noun.item);
        }
        exactly_one(self.in_view.iter().filter(is_suited)).map(|noun| noun.item)
    }

    fn answers_to(&self, noun: Noun, pronoun: Pronoun) -> bool {
        if noun.item == ItemId::PLAYER {
            return false;
        }
        let world = self.scope.world;
        let name = world.name(noun);
        // An actor whom the author gave no pronoun answers to any pronoun.
        if name.pronoun == Pronoun::They && world[noun.item].kind == ItemKind::Actor {
            return true;
        }
        let by_gender = match name.forms.gender {
            Some(Gender::Masculine) => Pronoun::He,
            Some(Gender::Feminine) => Pronoun::She,
            _ => name.pronoun,
        };
        pronoun == name.pronoun || pronoun == by_gender
    }
}

/// Keeps only the preferred candidates, unless that would leave none.
fn prefer(candidates: &mut Vec<Noun>, is_preferred: impl Fn(&Noun) -> bool) {
    if candidates.iter().any(&is_preferred) {
        candidates.retain(is_preferred);
    }
}
