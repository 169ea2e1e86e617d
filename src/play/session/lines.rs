//! Parts a line into commands.

use std::collections::VecDeque;

use super::{Flow, Session};
use crate::diagnostic::{Result, counted};
use crate::front::world::{ItemId, Noun, Verdict};
use crate::play::nouns::{PREPOSITIONS, fits};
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
        if line.starts_with('-') && line.parse::<i64>().is_ok() {
            self.puzzled(&format!("There is no link {line}."));
            return Ok(());
        }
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
            let continues = !verb.is_empty() && self.is_bare_noun(&command);
            if continues {
                command.splice(..0, verb.clone());
            }
            let bare = without_articles(&command);
            verb = self
                .with_parser(&[], |parser| {
                    Some(bare[..bare.len() - parser.verbs(&bare).first()?.1.len()].to_vec())
                })
                .unwrap_or_default();
            // As in "put the pen and the cup on the desk".
            let tail = |words: &Words| {
                words
                    .iter()
                    .skip(1)
                    .position(|word| PREPOSITIONS.contains(&word.as_str()))
                    .map(|at| words[at + 1..].to_vec())
            };
            if !verb.is_empty() && tail(&bare).is_none() {
                command.extend(
                    commands
                        .iter()
                        .take_while(|next| self.is_bare_noun(next))
                        .find_map(tail)
                        .unwrap_or_default(),
                );
            }
            let all =
                self.for_each_meant(&command).unwrap_or_else(|| vec![(command, std::mem::take(&mut chosen))]);
            if all.is_empty() {
                self.puzzled("There is nothing here to do that with.");
                break;
            }
            let mut group = if continues { self.group.clone() } else { Vec::new() };
            for (command, chosen) in all {
                if self.obey(command, chosen)? == Flow::Stop {
                    self.question.iter_mut().for_each(|question| question.later = commands.clone());
                    return Ok(());
                }
                group.extend(self.spoken_of.last());
            }
            self.group = group;
        }
        Ok(())
    }

    fn is_bare_noun(&self, typed: &[String]) -> bool {
        let (world, bare) = (self.view.game.world(), without_articles(typed));
        !bare.is_empty()
            && self.view.nouns().iter().any(|&noun| fits(world.name(noun), &bare[..1]))
            && !self.is_command(typed)
    }

    /// A command with "all", or with "them" for several, as one command for each item that it would work on.
    fn for_each_meant(&self, typed: &[String]) -> Option<Vec<(Words, Vec<Noun>)>> {
        let is_plural =
            |word: &String| word == "all" || word == "everything" || (word == "them" && self.group.len() > 1);
        let at = typed
            .iter()
            .position(is_plural)
            .filter(|&at| at > 0 && self.view.scope.is_some() && self.view.named(typed).is_empty())?;
        let nouns = if typed[at] == "them" { self.group.clone() } else { self.view.nouns() };
        let for_one = |noun: Noun| {
            let command =
                [&typed[..at], &words(&self.view.game.world().name(noun).spellings[0]), &typed[at + 1..]]
                    .concat();
            let parsed = self.with_parser(&[noun], |parser| parser.parse(&command)?.ok())?;
            let turn = self.view.attempt(self.view.scope.as_ref()?.cases(&parsed)).ok()??;
            (turn.verdict == Verdict::Done && noun.item != ItemId::PLAYER).then(|| (command, vec![noun]))
        };
        Some(nouns.into_iter().filter_map(for_one).collect())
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
