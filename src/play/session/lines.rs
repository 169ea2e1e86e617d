//! Parts a line into commands.

use std::collections::VecDeque;

use super::{Flow, Session};
use crate::diagnostic::{Result, counted};
use crate::play::parser::fits;
use crate::play::words::{Words, chain, without_articles, words};

/// In characters.
const LONGEST_LINE: usize = 1000;

impl Session<'_> {
    pub(super) fn run(&mut self, line: &str) -> Result<()> {
        if line.chars().count() > LONGEST_LINE {
            self.puzzled(&format!("A line can have at most {}.", counted(LONGEST_LINE as u64, "character")));
            return Ok(());
        }
        let typed = words(line);
        let (mut commands, mut chosen) =
            match self.question.take().and_then(|question| self.answer(question, &typed)) {
                Some(resumed) => resumed,
                None if line.starts_with(['"', '“']) => {
                    return self.choose(&self.view.named(&typed), &typed).map(drop);
                }
                None if !self.view.named(&typed).is_empty() => (VecDeque::from([typed]), Vec::new()),
                None => {
                    let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
                    match first.to_lowercase().as_str() {
                        "save" if !self.is_verb("save") || rest.is_empty() => return self.save(rest),
                        "restore" if !self.is_verb("restore") || rest.is_empty() => {
                            return self.restore(rest);
                        }
                        _ => (chain(line, |a, b| self.is_one_name(a, b)).into(), Vec::new()),
                    }
                }
            };
        if commands.is_empty() {
            self.puzzled("Type a command, or help.");
        }
        let mut verb: Words = Vec::new();
        while let Some(mut command) = commands.pop_front() {
            // As in "take the lamp and the key".
            let world = self.view.game.world();
            if self.view.nouns().iter().any(|&noun| fits(world.name(noun), &without_articles(&command)))
                && !self.is_command(&command)
            {
                command.splice(..0, verb.clone());
            }
            let bare = without_articles(&command);
            verb = self
                .with_parser(&[], |parser| {
                    Some(bare[..bare.len() - parser.verbs(&bare).first()?.1.len()].to_vec())
                })
                .unwrap_or_default();
            if self.obey(command, std::mem::take(&mut chosen))? == Flow::Stop {
                self.question.iter_mut().for_each(|question| question.later = commands.clone());
                break;
            }
        }
        Ok(())
    }

    fn is_verb(&self, word: &str) -> bool {
        self.with_parser(&[], |parser| parser.verbs(&words(word)).first().map(|_| ())).is_some()
    }

    pub(super) fn is_command(&self, typed: &[String]) -> bool {
        let is_order =
            ["undo", "restart", "save", "restore", "help", "links", "again", "g", "quit", "q", "world"];
        typed.first().is_none_or(|first| is_order.contains(&first.as_str()))
            || !self.view.named(typed).is_empty()
            || self.with_parser(&[], |parser| parser.parse(typed)).is_some()
    }

    /// As in "salt and pepper", or "Mr. Pike".
    fn is_one_name(&self, before: &str, after: &str) -> bool {
        let names = self.remembered.iter().flat_map(|&noun| &self.view.game.world().name(noun).spellings);
        names.map(|name| chain(name, |_, _| false)).any(|parts| {
            parts
                .windows(2)
                .any(|pair| pair[0].last().is_some_and(|word| word == before) && pair[1][0] == after)
        })
    }
}
