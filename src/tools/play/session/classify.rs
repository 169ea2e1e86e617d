//! Tells what kind of phrase some typed words are, and in which language, without acting on them.

use std::rc::Rc;

use super::state::Session;
use crate::front::language::{Vocabulary, WordClass, Words};
use crate::front::levels::world::Noun;
use crate::tools::play::parser::{Parser, fits_loosely};

/// These words start a meta command, so they never answer a question.
const META_WORDS: [WordClass; 8] = [
    WordClass::Undo,
    WordClass::Restart,
    WordClass::Save,
    WordClass::Restore,
    WordClass::Help,
    WordClass::Links,
    WordClass::Again,
    WordClass::Quit,
];

/// How much a vocabulary makes of a line's first command. A greater value is a better fit.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Understanding {
    parses_fully: bool,
    starts_like_command: bool,
}

impl Session<'_> {
    /// Gives `None` outside a room. `chosen` has the player's answers to "which do you mean?".
    pub(super) fn parser<'a>(&'a self, chosen: &'a [Noun]) -> Option<Parser<'a>> {
        Some(Parser {
            scope: self.view.scope.as_ref()?,
            view: &self.view,
            in_view: self.view.nouns(),
            remembered: &self.remembered,
            chosen,
            spoken_of: &self.spoken_of,
        })
    }

    /// Switches to the vocabulary that makes more of a line, which is the game's own in a tie. An
    /// answer to a question stays in the vocabulary of the command that raised the question.
    pub(super) fn choose_vocabulary(&mut self, typed: &[String]) {
        if self.game_vocabulary.language == self.english_vocabulary.language {
            return;
        }
        let in_game_language = self.understanding_in(self.game_vocabulary.clone(), typed);
        let in_english = self.understanding_in(self.english_vocabulary.clone(), typed);
        let is_no_command = in_game_language.max(in_english) == Understanding::default();
        if is_no_command && self.question.is_some() {
            return;
        }
        self.view.vocabulary = if in_game_language >= in_english {
            self.game_vocabulary.clone()
        } else {
            self.english_vocabulary.clone()
        };
    }

    /// Tries a vocabulary on a line, and then puts the present vocabulary back.
    fn understanding_in(&mut self, vocabulary: Rc<Vocabulary>, typed: &[String]) -> Understanding {
        let mut commands = typed.split(|word| vocabulary.has(WordClass::And, word));
        let command = commands.next().unwrap_or_default();
        let first_word = &command[..command.len().min(1)];

        let present = std::mem::replace(&mut self.view.vocabulary, vocabulary);
        let parsed = self.parser(&[]).and_then(|parser| parser.parse(command));
        let understanding = Understanding {
            parses_fully: matches!(parsed, Some(Ok(_))),
            starts_like_command: self.is_command(command) || self.is_command(first_word),
        };
        self.view.vocabulary = present;
        understanding
    }

    /// Whether the words are meant as a command of any kind, even a faulty one. A noun is not.
    pub(super) fn is_command(&self, typed: &[String]) -> bool {
        let Some(first) = typed.first() else {
            return true;
        };
        let vocabulary = &self.view.vocabulary;
        // "world" starts the author's command "world tree".
        let is_meta =
            first == "world" || META_WORDS.iter().any(|&class| vocabulary.has(class, first));
        is_meta
            || vocabulary.going(typed).is_some()
            || !self.view.links_named(typed).is_empty()
            || self
                .parser(&[])
                .is_some_and(|parser| parser.parse(typed).is_some())
    }

    /// Whether the words start with "all" or with the name of something in view, and have no verb.
    pub(super) fn is_bare_noun(&self, typed: &[String]) -> bool {
        let world = self.view.game.world();
        let vocabulary = &self.view.vocabulary;
        let bare = vocabulary.without_articles(typed);
        let Some(first_word) = bare.get(..1) else {
            return false;
        };
        let starts_with_noun = vocabulary.is(WordClass::All, first_word)
            || self
                .view
                .nouns()
                .iter()
                .any(|&noun| fits_loosely(vocabulary, world.name(noun), first_word));
        starts_with_noun && !self.is_command(typed)
    }

    /// The words of the verb that `typed` starts with, if it starts with one.
    pub(super) fn leading_verb(&self, typed: &[String]) -> Option<Words> {
        let readings = self.parser(&[])?.verb_readings(typed);
        Some(readings.first()?.verb_words().to_vec())
    }
}
