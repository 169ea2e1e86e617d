//! Splits a line into commands, and gives each command the words that it shares with its
//! neighbours, as in "put the pen and the cup on the desk".

use std::collections::VecDeque;

use super::state::Session;
use crate::front::language::{WordClass, Words, words};

impl Session<'_> {
    /// Splits a line at each "and", comma, semicolon and full stop that is not inside a name.
    pub(super) fn split_into_commands(&self, line: &str) -> VecDeque<Words> {
        let mut commands: Vec<Words> = Vec::new();
        for part in self.split_at_separators(line) {
            if let Some(previous) = commands.last_mut()
                && self.is_one_name(&previous[previous.len() - 1], &part[0])
            {
                previous.extend(part);
            } else {
                commands.push(part);
            }
        }
        if self.view.vocabulary.verb_may_follow {
            self.move_verbs_to_front(&mut commands);
        }
        commands.into()
    }

    /// Splits text at every "and", comma, semicolon and full stop. No part is empty.
    fn split_at_separators(&self, text: &str) -> Vec<Words> {
        let mut parts = Vec::new();
        for clause in text.split([',', ';', '.']) {
            for part in words(clause).split(|word| self.view.vocabulary.has(WordClass::And, word)) {
                if !part.is_empty() {
                    parts.push(part.to_vec());
                }
            }
        }
        parts
    }

    /// Whether the words on either side of a separator belong to the name of something that the
    /// player has seen, as in "salt and pepper" or "Mr. Pike".
    fn is_one_name(&self, before: &String, after: &String) -> bool {
        let world = self.view.game.world();
        let mut spellings = self
            .remembered
            .iter()
            .flat_map(|&noun| &world.name(noun).spellings);
        spellings.any(|spelling| {
            self.split_at_separators(spelling)
                .windows(2)
                .any(|pair| pair[0].last() == Some(before) && pair[1].first() == Some(after))
        })
    }

    /// Moves each verb that follows its nouns, as in "Hut und Lampe nehmen", to the front of the
    /// first of those nouns.
    fn move_verbs_to_front(&self, commands: &mut [Words]) {
        let mut first_noun = 0;
        for index in 0..commands.len() {
            if self.is_command(&commands[index]) {
                first_noun = index + 1;
            } else if self.ends_with_verb(&commands[index])
                && let Some(verb) = commands[index].pop()
            {
                commands[first_noun].insert(0, verb);
                first_noun = index + 1;
            }
        }
    }

    /// Whether a phrase of several words would start with a verb if its last word came first.
    fn ends_with_verb(&self, phrase: &[String]) -> bool {
        if phrase.len() < 2 {
            return false;
        }
        let mut rotated = phrase.to_vec();
        rotated.rotate_right(1);
        let bare = self.view.vocabulary.without_articles(&rotated);
        self.leading_verb(&bare).is_some()
    }

    /// Adds to a command with a verb those words of the `later` commands that belong to it too.
    pub(super) fn complete_from_later(&self, command: &mut Words, later: &mut VecDeque<Words>) {
        let vocabulary = &self.view.vocabulary;
        let bare = vocabulary.without_articles(command);

        // A noun after an exception is an exception too, as in "take all but the hat and the lamp".
        let except = vocabulary
            .phrases(WordClass::Except)
            .iter()
            .find(|phrase| bare.windows(phrase.len()).any(|window| window == *phrase));
        if let Some(except) = except {
            while let Some(noun) = later.pop_front_if(|next| !self.is_command(next)) {
                command.extend_from_slice(except);
                command.extend(noun);
            }
        }

        // Nouns in a row share the last noun's ending, as in "put the pen and the cup on the desk".
        if self.prepositional_ending(&bare).is_none() {
            let shared_ending = later
                .iter()
                .take_while(|next| self.is_bare_noun(next))
                .find_map(|next| self.prepositional_ending(next));
            if let Some(ending) = shared_ending {
                command.extend_from_slice(ending);
            }
        }
    }

    /// The end of a phrase from its first preposition on. The phrase's first word does not count.
    fn prepositional_ending<'w>(&self, phrase: &'w [String]) -> Option<&'w [String]> {
        let start = (1..phrase.len()).find(|&index| {
            self.view
                .vocabulary
                .has(WordClass::Preposition, &phrase[index])
        })?;
        Some(&phrase[start..])
    }
}
