//! Splits a line into commands.

use std::collections::VecDeque;

use super::{Flow, Session};
use crate::diagnostic::{Result, counted};
use crate::front::link_names;
use crate::front::world::{ItemId, Noun, Verdict};
use crate::play::nouns::{PREPOSITIONS, fits};
use crate::play::words::{Words, chain, without_articles, words};

/// A line may have this many characters.
const LONGEST_LINE: usize = 1000;

/// These words start a command to the game itself, so they never answer a question.
const META_COMMANDS: [&str; 11] =
    ["undo", "restart", "save", "restore", "help", "links", "again", "g", "quit", "q", "world"];

impl Session<'_> {
    pub(super) fn run(&mut self, line: &str) -> Result<()> {
        if let Some(link) = self.step_of_route(line) {
            self.question = None;
            return self.take(self.view.follow(&self.view.links[link])?).map(drop);
        }
        if line.chars().count() > LONGEST_LINE {
            self.reject(&format!("A line can have at most {}.", counted(LONGEST_LINE as u64, "character")));
            return Ok(());
        }
        let typed = words(line);
        if line.starts_with('-') && line.parse::<i64>().is_ok() {
            self.reject(&format!("There is no link {line}."));
            return Ok(());
        }
        let resumed = self.question.take().and_then(|question| self.answer(question, &typed));
        let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let is_meta = |word: &str| {
            first.to_lowercase() == word && (rest.is_empty() || self.leading_verb(&words(word)).is_none())
        };
        let named = self.view.named(&typed);
        let (mut commands, mut chosen) = match resumed {
            Some(resumed) => resumed,
            None if line.starts_with(['"', '“']) => return self.choose(&named, &typed).map(drop),
            None if !named.is_empty() => (VecDeque::from([typed]), Vec::new()),
            None if is_meta("save") => return self.save(rest),
            None if is_meta("restore") => return self.restore(rest),
            None => (chain(line, |a, b| self.is_one_name(a, b)).into(), Vec::new()),
        };
        if commands.is_empty() {
            self.reject("Type a command, or help.");
        }
        let mut verb: Words = Vec::new();
        while let Some(mut command) = commands.pop_front() {
            // A bare noun takes the verb before it, as in "take the lamp and the key".
            let continues = !verb.is_empty() && self.is_bare_noun(&command);
            if continues {
                command.splice(..0, verb.clone());
            }
            let bare = without_articles(&command);
            verb = self.leading_verb(&bare).unwrap_or_default();
            // Nouns in a row share the last one's ending, as in "put the pen and the cup on the desk".
            let tail = |words: &Words| {
                let at = words.iter().skip(1).position(|word| PREPOSITIONS.contains(&word.as_str()))?;
                Some(words[at + 1..].to_vec())
            };
            if !verb.is_empty() && tail(&bare).is_none() {
                let shared = commands.iter().take_while(|next| self.is_bare_noun(next)).find_map(tail);
                command.extend(shared.unwrap_or_default());
            }
            let all =
                self.for_each_meant(&command).unwrap_or_else(|| vec![(command, std::mem::take(&mut chosen))]);
            if all.is_empty() {
                self.reject("There is nothing here to do that with.");
                break;
            }
            let mut group = if continues { self.group.clone() } else { Vec::new() };
            for (command, chosen) in all {
                if self.execute(command, chosen)? == Flow::Stop {
                    self.question.iter_mut().for_each(|question| question.later = commands.clone());
                    return Ok(());
                }
                group.extend(self.spoken_of.last());
            }
            self.group = group;
        }
        Ok(())
    }

    /// Finds the link for a line of a printed route, such as `12. Take the lamp`. Out of its turn, such a line means
    /// what it always has: the link with that number, and then a command.
    fn step_of_route(&mut self, line: &str) -> Option<usize> {
        let (number, name) = line.split_once(". ")?;
        let number = number.parse().ok().filter(|&number| number == 1 || number == self.route_steps + 1)?;
        let position = link_names(&self.view.page).iter().position(|known| known == name)?;
        self.route_steps = number;
        self.view.links.iter().position(|link| link.position == position)
    }

    fn is_bare_noun(&self, typed: &[String]) -> bool {
        let (world, bare) = (self.view.game.world(), without_articles(typed));
        !bare.is_empty()
            && self.view.nouns().iter().any(|&noun| fits(world.name(noun), &bare[..1]))
            && !self.is_command(typed)
    }

    /// Expands "all", or "them" for several, into one command for each item that it would work on.
    fn for_each_meant(&self, typed: &[String]) -> Option<Vec<(Words, Vec<Noun>)>> {
        let is_plural =
            |word: &String| word == "all" || word == "everything" || (word == "them" && self.group.len() > 1);
        let at = typed.iter().position(is_plural);
        let at = at.filter(|&at| at > 0 && self.view.scope.is_some() && self.view.named(typed).is_empty())?;
        let nouns = if typed[at] == "them" { self.group.clone() } else { self.view.nouns() };
        let for_one = |noun: Noun| {
            let name = words(&self.view.game.world().name(noun).spellings[0]);
            let command = [&typed[..at], &name, &typed[at + 1..]].concat();
            let parsed = self.parser(&[noun])?.parse(&command)?.ok()?;
            let turn = self.view.attempt(self.view.scope.as_ref()?.cases(&parsed)).ok()??;
            (turn.verdict == Verdict::Done && noun.item != ItemId::PLAYER).then(|| (command, vec![noun]))
        };
        Some(nouns.into_iter().filter_map(for_one).collect())
    }

    fn leading_verb(&self, typed: &[String]) -> Option<Words> {
        let (_, rest) = *self.parser(&[])?.verbs(typed).first()?;
        Some(typed[..typed.len() - rest.len()].to_vec())
    }

    pub(super) fn is_command(&self, typed: &[String]) -> bool {
        typed.first().is_none_or(|first| META_COMMANDS.contains(&first.as_str()))
            || !self.view.named(typed).is_empty()
            || self.parser(&[]).is_some_and(|parser| parser.parse(typed).is_some())
    }

    /// Whether two words that a separator parts are of one name, as in "salt and pepper" or "Mr. Pike".
    fn is_one_name(&self, before: &str, after: &str) -> bool {
        let mut names = self.remembered.iter().flat_map(|&noun| &self.view.game.world().name(noun).spellings);
        let is_joint =
            |pair: &[Words]| pair[0].last().is_some_and(|word| word == before) && pair[1][0] == after;
        names.any(|name| chain(name, |_, _| false).windows(2).any(is_joint))
    }
}
