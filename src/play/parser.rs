//! Words to a command of the world.

use std::cmp::Reverse;

use super::situation::Situation;
use super::words::{Words, direction, without_articles, words};
use crate::language::Direction;
use crate::language::world::{Command, ItemId, Name, Nature, Noun, Relation, Second, Stage, Verb};

/// Why some words are no command. Of several readings' puzzles, the least says most.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Puzzle {
    Ambiguous(Vec<Noun>),
    /// Seen before, but not now.
    Absent(Noun),
    /// The same for a thing that the player has never seen as for one that does not exist.
    Unknown(String),
    NoFit(Words),
    /// With the words so far, to which the answer is added.
    Unfinished(Words),
    /// With the words that made sense.
    TooLong(Words),
}

pub(super) struct Parser<'a> {
    pub(super) stage: &'a Stage<'a>,
    pub(super) situation: &'a Situation,
    pub(super) in_view: &'a [Noun],
    pub(super) remembered: &'a [Noun],
    /// Answers to "which do you mean?".
    pub(super) chosen: &'a [Noun],
    pub(super) it: Option<ItemId>,
}

fn has_word(name: &Name, word: &str) -> bool {
    name.spellings.iter().chain(&name.adjectives).any(|phrase| words(phrase).iter().any(|own| own == word))
}

pub(super) fn fits(name: &Name, typed: &[String]) -> bool {
    typed.iter().all(|word| has_word(name, word))
}

impl Parser<'_> {
    /// Each verb that the words can start with, and the words after it. The longest wordings come first.
    pub(super) fn verbs<'w>(&self, typed: &'w [String]) -> Vec<(Verb, &'w [String])> {
        let world = self.stage.world;
        let mut readings = Vec::new();
        for (_, verb) in world.verbs() {
            for wording in world.words(verb).into_iter().map(|wording| without_articles(&words(wording))) {
                // As in "pick the lamp up".
                let parted = match (&wording[..], typed) {
                    ([first, last], [head, rest @ .., tail]) if first == head && last == tail => Some(rest),
                    _ => None,
                };
                readings.extend(
                    typed
                        .strip_prefix(&wording[..])
                        .or(parted)
                        .filter(|_| !wording.is_empty())
                        .map(|rest| (verb, rest)),
                );
            }
        }
        readings.sort_by_key(|&(verb, rest)| (rest.len(), Reverse(matches!(verb, Verb::Own(_)))));
        readings
    }

    /// `None` if the words start with no verb. A puzzle comes with the verb that it is about.
    pub(super) fn parse(&self, typed: &[String]) -> Option<Result<Command, (Puzzle, Verb)>> {
        let typed = without_articles(typed);
        if let Some(way) = direction(&typed) {
            return Some(Ok(Command::going(way)));
        }
        let mut puzzles = Vec::new();
        for (verb, rest) in self.verbs(&typed) {
            match self.command(verb, &typed, rest) {
                Ok(command) => return Some(Ok(self.plainly(command))),
                Err(puzzle) => puzzles.push((puzzle, verb, rest.len())),
            }
        }
        let shortest = puzzles.iter().map(|&(.., length)| length).min()?;
        let best =
            puzzles.into_iter().filter(|&(.., length)| length == shortest).min_by(|a, b| a.0.cmp(&b.0))?;
        Some(Err((best.0, best.1)))
    }

    fn command(&self, verb: Verb, typed: &[String], rest: &[String]) -> Result<Command, Puzzle> {
        let world = self.stage.world;
        let (takes, understood) = (world.second(verb), |left: usize| typed[..typed.len() - left].to_vec());
        match (verb, takes, rest) {
            (Verb::Go, _, [_, ..]) => return self.way(rest).map(Command::going),
            (Verb::Climb, _, []) if direction(&typed[1..]).is_some() => {
                return self.way(&typed[1..]).map(Command::going);
            }
            (_, Second::NoNoun, []) if verb != Verb::Go => return Ok(Command::new(verb, None, None)),
            (_, _, []) => return Err(Puzzle::Unfinished(typed.to_vec())),
            (_, Second::NoNoun, _) => return Err(Puzzle::TooLong(understood(rest.len()))),
            _ => {}
        }
        let whole = self.noun(rest);
        let joiners: Vec<Words> = world.joiners(verb).into_iter().map(words).collect();
        for at in (1..rest.len()).filter(|_| whole.is_err()) {
            let Some(after) = joiners.iter().find_map(|joiner| rest[at..].strip_prefix(&joiner[..])) else {
                continue;
            };
            let noun = self.noun(&rest[..at])?;
            if after.is_empty() {
                return Err(Puzzle::Unfinished(typed.to_vec()));
            }
            let relation =
                if ["on", "onto", "upon"].contains(&rest[at].as_str()) { Relation::On } else { Relation::In };
            return Ok(Command { relation, ..Command::new(verb, Some(noun), Some(self.noun(after)?)) });
        }
        let noun = match whole {
            Ok(noun) => noun,
            Err(puzzle) => return self.without_joiner(verb, typed, rest, puzzle),
        };
        let mut liquids =
            self.in_view.iter().filter(|liquid| world[noun.item].vessel_for.contains(&liquid.item));
        match (takes, liquids.next().filter(|_| verb == Verb::Fill), liquids.next()) {
            (Second::Needed, Some(&only), None) => Ok(Command::new(verb, Some(noun), Some(only))),
            (Second::Needed, ..) => Err(Puzzle::Unfinished(
                typed.iter().chain(joiners.first().into_iter().flatten()).cloned().collect(),
            )),
            _ => Ok(Command::new(verb, Some(noun), None)),
        }
    }

    /// As in "give the cat the fish", or "open the door with the key".
    fn without_joiner(
        &self,
        verb: Verb,
        typed: &[String],
        rest: &[String],
        puzzle: Puzzle,
    ) -> Result<Command, Puzzle> {
        for at in 1..rest.len() {
            match (self.noun(&rest[..at]), self.noun(&rest[at..])) {
                (Ok(second), Ok(noun)) if verb == Verb::Give => {
                    return Ok(Command::new(verb, Some(noun), Some(second)));
                }
                (Ok(_), _)
                    if ["with", "in", "on", "to", "from", "at", "about"].contains(&rest[at].as_str()) =>
                {
                    return Err(Puzzle::TooLong(typed[..typed.len() - rest.len() + at].to_vec()));
                }
                _ => {}
            }
        }
        Err(puzzle)
    }

    fn way(&self, typed: &[String]) -> Result<Direction, Puzzle> {
        let through_door = || {
            let door = &self.stage.world[self.noun(typed)?.item];
            door.way_from(self.stage.name()).map(|(way, _)| way).ok_or(Puzzle::Unfinished(words("go")))
        };
        direction(typed).map_or_else(through_door, Ok)
    }

    fn noun(&self, typed: &[String]) -> Result<Noun, Puzzle> {
        let world = self.stage.world;
        let meant = match typed {
            [word] if ["me", "myself", "self", "yourself"].contains(&word.as_str()) => Some(ItemId::PLAYER),
            [word] if ["it", "them", "him", "her"].contains(&word.as_str()) => self.it,
            _ => None,
        };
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
        let is_known = |word: &&String| self.remembered.iter().any(|&noun| has_word(world.name(noun), word));
        match (&found[..], self.remembered.iter().copied().rfind(is_fit)) {
            ([only], _) => Ok(*only),
            ([_, ..], _) => Err(Puzzle::Ambiguous(found)),
            ([], Some(absent)) => Err(Puzzle::Absent(absent)),
            ([], None) => Err(typed
                .iter()
                .find(|word| !is_known(word))
                .cloned()
                .map_or(Puzzle::NoFit(typed.to_vec()), Puzzle::Unknown)),
        }
    }

    /// Players pour a flask and drink from a well, where the world knows of what is in them.
    fn plainly(&self, mut command: Command) -> Command {
        let world = self.stage.world;
        let contents = |holder: Noun| {
            let holder_item = &world[holder.item];
            let is_inside = |liquid: &Noun| {
                world[liquid.item].nature == Nature::Substance
                    && (holder_item.source_of.contains(&liquid.item)
                        || self.situation.passes(&holder_item.is_full_of(liquid.item)))
            };
            self.in_view.iter().copied().find(is_inside).unwrap_or(holder)
        };
        match command.verb {
            Verb::Pour | Verb::Drink => command.noun = command.noun.map(contents),
            Verb::Fill => command.second = command.second.map(contents),
            _ => {}
        }
        command
    }
}
