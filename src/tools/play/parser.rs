//! Parses words into a command of the world.

use std::cmp::Reverse;

use super::nouns::fits;
use super::view::View;
use crate::front::language::{WordClass, Words, words};
use crate::front::levels::world::{Command, Noun, Relation, RoomScope, Second, Verb};
use crate::model::program::Direction;

/// Why some words are no command. Of the errors of several readings, the least says most.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ParseError {
    Ambiguous(Vec<Noun>),
    /// The player has seen the item before, but it is not in view now.
    Absent(Noun),
    /// A thing that the player has never seen gets the same error as one that does not exist.
    Unknown(String),
    NoFit(Words),
    /// The command lacks its end. The player's answer is added to these words.
    Unfinished(Words),
    /// Only these first words made sense.
    TooLong(Words),
}

pub(super) struct Parser<'a> {
    pub(super) scope: &'a RoomScope<'a>,
    pub(super) view: &'a View<'a>,
    pub(super) in_view: Vec<Noun>,
    pub(super) remembered: &'a [Noun],
    /// The player gave these answers to "which do you mean?".
    pub(super) chosen: &'a [Noun],
    /// The nouns of earlier commands, the latest last.
    pub(super) spoken_of: &'a [Noun],
}

impl Parser<'_> {
    /// Gives each verb that the words can start with, and the words after it. The longest wordings come first.
    pub(super) fn verbs<'w>(&self, typed: &'w [String]) -> Vec<(Verb, &'w [String])> {
        let (world, vocabulary) = (self.scope.world, &self.view.vocabulary);
        let mut readings = Vec::new();
        for verb in self.view.verbs() {
            for wording in world
                .words(verb, &vocabulary.language)
                .iter()
                .map(|wording| vocabulary.without_articles(&words(wording)))
            {
                // A verb of several words may be parted after its first, as in "pick the lamp up".
                let parted = wording
                    .split_at_checked(1)
                    .and_then(|(first, others)| typed.strip_prefix(first)?.strip_suffix(others));
                let rest = typed
                    .strip_prefix(&wording[..])
                    .or(parted)
                    .filter(|_| !wording.is_empty());
                readings.extend(rest.map(|rest| (verb, rest)));
            }
        }
        readings.sort_by_key(|&(verb, rest)| (rest.len(), Reverse(matches!(verb, Verb::Own(_)))));
        readings
    }

    /// Gives `None` if the words start with no verb. An error comes with the verb that it is about.
    pub(super) fn parse(&self, typed: &[String]) -> Option<Result<Command, (ParseError, Verb)>> {
        let typed = self.view.vocabulary.without_articles(typed);
        // A game may have a verb of its own for "in" or "leave".
        let is_own = || {
            self.verbs(&typed)
                .iter()
                .any(|(verb, rest)| matches!(verb, Verb::Own(_)) && rest.is_empty())
        };
        if let Some(way) = self
            .view
            .vocabulary
            .direction(&typed)
            .filter(|way| !(way.is_in_or_out() && is_own()))
        {
            return Some(Ok(Command::going(way)));
        }
        let mut errors = Vec::new();
        for (verb, rest) in self.verbs(&typed) {
            match self.likeliest(verb, &typed, rest) {
                Ok(command) => return Some(Ok(self.about_substances(command))),
                Err(error) => errors.push((error, verb, rest.len())),
            }
        }
        let (error, verb, _) = errors
            .into_iter()
            .min_by(|a, b| (a.2, &a.0).cmp(&(b.2, &b.0)))?;
        Some(Err((error, verb)))
    }

    /// A command to take, drop, wear or remove means the one item that it would work on, if there is just one.
    fn likeliest(
        &self,
        verb: Verb,
        typed: &[String],
        rest: &[String],
    ) -> Result<Command, ParseError> {
        let prefers_workable = matches!(verb, Verb::Take | Verb::Drop | Verb::Wear | Verb::Remove);
        let options = match self.command(verb, typed, rest) {
            Err(ParseError::Ambiguous(options)) if prefers_workable => options,
            decided => return decided,
        };
        let reading = |&option: &Noun| {
            let chosen = [self.chosen, &[option]].concat();
            Parser {
                chosen: &chosen,
                in_view: self.in_view.clone(),
                ..*self
            }
            .command(verb, typed, rest)
            .ok()
        };
        let workable: Vec<Command> = options
            .iter()
            .filter_map(reading)
            .filter(|command| self.is_useful(command))
            .collect();
        if let [only] = workable[..] {
            Ok(only)
        } else {
            Err(ParseError::Ambiguous(options))
        }
    }

    pub(super) fn is_useful(&self, command: &Command) -> bool {
        !self.view.holds(&self.scope.is_pointless(command))
    }

    fn command(
        &self,
        verb: Verb,
        typed: &[String],
        rest: &[String],
    ) -> Result<Command, ParseError> {
        let (world, vocabulary) = (self.scope.world, &self.view.vocabulary);
        let takes = world.second(verb);
        match (verb, takes, rest) {
            (Verb::Go, _, [_, ..]) => return self.way(rest).map(Command::going),
            (Verb::Climb, _, []) if vocabulary.direction(&typed[1..]).is_some() => {
                return self.way(&typed[1..]).map(Command::going);
            }
            (_, Second::NoNoun, []) if verb != Verb::Go => {
                return Ok(Command::new(verb, None, None));
            }
            (_, _, []) => return Err(ParseError::Unfinished(typed.to_vec())),
            (_, Second::NoNoun, _) => {
                return Err(ParseError::TooLong(
                    typed[..typed.len() - rest.len()].to_vec(),
                ));
            }
            _ => {}
        }
        let noun = match self.noun(rest) {
            Ok(noun) => noun,
            Err(error) => {
                let joined = self.with_two_nouns(verb, typed, rest);
                return joined.unwrap_or_else(|| self.without_joiner(verb, typed, rest, error));
            }
        };
        match (
            takes,
            self.only_filling(noun).filter(|_| verb == Verb::Fill),
        ) {
            (Second::Needed, None) => {
                let joiner = match verb {
                    Verb::Put => vocabulary.phrases(WordClass::At).first().cloned(),
                    _ => world
                        .joiners(verb, &vocabulary.language)
                        .first()
                        .map(|joiner| words(joiner)),
                };
                Err(ParseError::Unfinished(
                    [typed, &joiner.unwrap_or_default()].concat(),
                ))
            }
            (_, second) => Ok(Command::new(verb, Some(noun), second)),
        }
    }

    /// Gives `None` if no word of the verb's joins two nouns in `rest`.
    fn with_two_nouns(
        &self,
        verb: Verb,
        typed: &[String],
        rest: &[String],
    ) -> Option<Result<Command, ParseError>> {
        let (world, vocabulary) = (self.scope.world, &self.view.vocabulary);
        let mut joiners = Vec::from_iter(
            world
                .joiners(verb, &vocabulary.language)
                .iter()
                .map(|joiner| words(joiner)),
        );
        joiners.sort_by_key(|joiner| Reverse(joiner.len()));
        // A name may have a joiner in it, as "pièce d'or" has.
        let is_name = |words: &[String]| {
            self.in_view
                .iter()
                .any(|&noun| fits(vocabulary, world.name(noun), words))
        };
        let joint = |words: &[String]| {
            (1..words.len())
                .filter(|&at| !is_name(&words[..words.len().min(at + 2)]))
                .find_map(|at| {
                    Some((
                        at,
                        at + joiners
                            .iter()
                            .find(|joiner| words[at..].starts_with(joiner))?
                            .len(),
                    ))
                })
        };
        // A third noun may name the vessel, as in "pour the oil from the jug on the fire".
        let from = rest
            .iter()
            .position(|word| vocabulary.has(WordClass::From, word))
            .filter(|&at| {
                at > 0
                    && !is_name(&rest[..rest.len().min(at + 2)])
                    && (matches!(verb, Verb::Pour | Verb::Drink)
                        || (verb == Verb::Fill && joint(rest).is_some_and(|first| first.0 < at)))
            });
        if let Some(from) = from.filter(|&at| at + 1 < rest.len()) {
            let end = joint(&rest[from..]).map_or(rest.len(), |next| from + next.0.max(2));
            let (start, others) = (
                &typed[..typed.len() - rest.len()],
                [&rest[..from], &rest[end..]].concat(),
            );
            let command = self.command(verb, &[start, &others].concat(), &others);
            return Some(command.and_then(|command| {
                Ok(Command {
                    vessel: Some(self.noun(&rest[from + 1..end])?),
                    ..command
                })
            }));
        }
        let (at, end) = joint(rest)?;
        Some(self.noun(&rest[..at]).and_then(|noun| {
            let second = match (&rest[end..], verb) {
                ([], _) => return Err(ParseError::Unfinished(typed.to_vec())),
                (topic, Verb::Ask) => {
                    return Ok(Command::new(verb, Some(noun), self.topic(noun, topic)));
                }
                (floor, Verb::Put)
                    if vocabulary.is(WordClass::Floor, floor) && self.noun(floor).is_err() =>
                {
                    return Ok(Command::new(Verb::Drop, Some(noun), None));
                }
                (after, _) => self.noun(after)?,
            };
            let relation = match &rest[at] {
                word if vocabulary.has(WordClass::On, word) => Relation::On,
                word if vocabulary.has(WordClass::At, word) => world[second.item]
                    .holds
                    .first()
                    .copied()
                    .unwrap_or(Relation::On),
                _ => Relation::In,
            };
            let verb = if verb == Verb::Remove {
                Verb::Take
            } else {
                verb
            };
            Ok(Command {
                relation,
                ..Command::new(verb, Some(noun), Some(second))
            })
        }))
    }

    /// Reads two nouns with no joiner, as in "give the cat the fish" or "climb the wall with the rope".
    fn without_joiner(
        &self,
        verb: Verb,
        typed: &[String],
        rest: &[String],
        error: ParseError,
    ) -> Result<Command, ParseError> {
        for at in 1..rest.len() {
            match (self.noun(&rest[..at]), self.noun(&rest[at..])) {
                (Ok(second), Ok(noun)) if verb == Verb::Give => {
                    return Ok(Command::new(verb, Some(noun), Some(second)));
                }
                (Ok(_), _) if self.view.vocabulary.has(WordClass::Preposition, &rest[at]) => {
                    return Err(ParseError::TooLong(
                        typed[..typed.len() - rest.len() + at].to_vec(),
                    ));
                }
                _ => {}
            }
        }
        Err(error)
    }

    fn way(&self, typed: &[String]) -> Result<Direction, ParseError> {
        let through_door = || {
            let door = &self.scope.world[self.noun(typed)?.item];
            door.way_from(self.scope.name())
                .map(|(way, _)| way)
                .ok_or_else(|| {
                    ParseError::Unfinished(
                        self.view
                            .vocabulary
                            .phrases(WordClass::Go)
                            .first()
                            .cloned()
                            .unwrap_or_default(),
                    )
                })
        };
        self.view
            .vocabulary
            .direction(typed)
            .map_or_else(through_door, Ok)
    }
}
