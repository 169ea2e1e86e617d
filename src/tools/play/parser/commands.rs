//! Reads a whole command: its verb, and the one, two or three nouns that follow the verb.
//!
//! A "joiner" is a word or phrase between two nouns, such as "with" in "open the door with the
//! key".

use std::cmp::Reverse;
use std::ops::Range;

use super::context::{Parser, exactly_one};
use super::error::{CommandError, ParseError};
use super::names::fits;
use crate::front::language::{WordClass, Words, words};
use crate::front::levels::world::{Arity, Command, Noun, Relation, Verb};
use crate::model::program::Direction;

/// One way to read the start of a command as a verb.
#[derive(Clone, Copy)]
pub(crate) struct VerbReading<'w> {
    pub(crate) verb: Verb,
    /// All the words of the command.
    typed: &'w [String],
    /// The words that are not the verb's.
    rest: &'w [String],
}

impl<'w> VerbReading<'w> {
    /// As many of the command's first words as the verb has.
    pub(crate) fn verb_words(&self) -> &'w [String] {
        &self.typed[..self.typed.len() - self.rest.len()]
    }

    /// Whether the verb is one that the game's author added.
    fn is_authors_verb(&self) -> bool {
        matches!(self.verb, Verb::Own(_))
    }
}

impl Parser<'_> {
    /// Gives `None` if the words are no direction and start with no verb.
    pub(crate) fn parse(&self, typed: &[String]) -> Option<Result<Command, CommandError>> {
        let typed = self.vocabulary().without_articles(typed);
        if let Some(direction) = self.bare_direction(&typed) {
            return Some(Ok(Command::going(direction)));
        }
        let mut failures = Vec::new();
        for reading in self.verb_readings(&typed) {
            match self.likeliest_command(reading) {
                Ok(command) => return Some(Ok(self.name_substances(command))),
                Err(error) => failures.push((reading, error)),
            }
        }
        // The reading with the longest verb is reported, and of those the most helpful error.
        let (reading, error) = failures.into_iter().min_by(|(a, a_error), (b, b_error)| {
            a.rest.len().cmp(&b.rest.len()).then(a_error.cmp(b_error))
        })?;
        Some(Err(CommandError {
            error,
            verb: reading.verb,
        }))
    }

    /// Gives each verb that the words can start with. The longest wordings come first, and among
    /// equals the author's verbs come before the built-in ones.
    pub(crate) fn verb_readings<'w>(&self, typed: &'w [String]) -> Vec<VerbReading<'w>> {
        let vocabulary = self.vocabulary();
        let mut readings = Vec::new();
        for verb in self.view.verbs() {
            for wording in self.scope.world.words(verb, &vocabulary.language) {
                let wording = vocabulary.without_articles(&words(&wording));
                if let Some(rest) = strip_verb(typed, &wording) {
                    readings.push(VerbReading { verb, typed, rest });
                }
            }
        }
        readings.sort_by_key(|reading| (reading.rest.len(), Reverse(reading.is_authors_verb())));
        readings
    }

    /// Reads words that are only a direction, such as "north".
    fn bare_direction(&self, typed: &[String]) -> Option<Direction> {
        let direction = self.vocabulary().direction(typed)?;
        // A game may have a verb of its own for "in" or "leave".
        if direction.is_in_or_out() {
            let readings = self.verb_readings(typed);
            if readings
                .iter()
                .any(|reading| reading.is_authors_verb() && reading.rest.is_empty())
            {
                return None;
            }
        }
        Some(direction)
    }

    /// Works as [`Self::command`] does, except that an ambiguous command to take, drop, wear or
    /// remove means the one item that it would work on, if there is exactly one.
    fn likeliest_command(&self, reading: VerbReading<'_>) -> Result<Command, ParseError> {
        let may_guess = matches!(
            reading.verb,
            Verb::Take | Verb::Drop | Verb::Wear | Verb::Remove
        );
        let options = match self.command(reading) {
            Err(ParseError::Ambiguous(options)) if may_guess => options,
            decided => return decided,
        };
        let useful = options
            .iter()
            .filter_map(|&option| self.command_choosing(reading, option).ok())
            .filter(|command| !self.view.holds(&self.scope.is_pointless(command)));
        exactly_one(useful).ok_or(ParseError::Ambiguous(options))
    }

    /// Reads a command as if the player had answered "which do you mean?" with `option`.
    fn command_choosing(
        &self,
        reading: VerbReading<'_>,
        option: Noun,
    ) -> Result<Command, ParseError> {
        let chosen = [self.chosen, &[option]].concat();
        let parser = Parser {
            chosen: &chosen,
            in_view: self.in_view.clone(),
            ..*self
        };
        parser.command(reading)
    }

    fn command(&self, reading: VerbReading<'_>) -> Result<Command, ParseError> {
        let VerbReading { verb, rest, .. } = reading;
        if rest.is_empty() {
            return self.verb_alone(reading);
        }
        if verb == Verb::Go {
            return self.direction_or_door(rest).map(Command::going);
        }
        if self.scope.world.arity(verb) == Arity::NoNoun {
            return Err(ParseError::TooLong(reading.verb_words().to_vec()));
        }
        match self.noun(rest) {
            Ok(noun) => self.with_one_noun(reading, noun),
            Err(error) => self
                .with_joiner(reading)
                .or_else(|| self.without_joiner(reading))
                .unwrap_or(Err(error)),
        }
    }

    /// Reads a command in which nothing follows the verb.
    fn verb_alone(&self, reading: VerbReading<'_>) -> Result<Command, ParseError> {
        let VerbReading { verb, typed, .. } = reading;
        // "climb up" is a wording of the verb, but with no noun it is a way to go.
        if verb == Verb::Climb
            && let Some(direction) = self.vocabulary().direction(&typed[1..])
        {
            return Ok(Command::going(direction));
        }
        if verb != Verb::Go && self.scope.world.arity(verb) == Arity::NoNoun {
            return Ok(Command::new(verb, None, None));
        }
        Err(ParseError::Unfinished(typed.to_vec()))
    }

    /// Completes a command in which only `noun` follows the verb.
    fn with_one_noun(&self, reading: VerbReading<'_>, noun: Noun) -> Result<Command, ParseError> {
        let verb = reading.verb;
        if verb == Verb::Fill
            && let Some(substance) = self.only_filling(noun)
        {
            return Ok(Command::new(verb, Some(noun), Some(substance)));
        }
        if self.scope.world.arity(verb) == Arity::TwoNouns {
            let joiner = self.usual_joiner(verb).unwrap_or_default();
            return Err(ParseError::Unfinished([reading.typed, &joiner].concat()));
        }
        Ok(Command::new(verb, Some(noun), None))
    }

    /// The joiner with which the game asks for a verb's missing second noun.
    fn usual_joiner(&self, verb: Verb) -> Option<Words> {
        let vocabulary = self.vocabulary();
        if verb == Verb::Put {
            return vocabulary.phrases(WordClass::At).first().cloned();
        }
        let joiners = self.scope.world.joiners(verb, &vocabulary.language);
        joiners.first().map(|joiner| words(joiner))
    }

    /// Reads nouns with a joiner between them. Gives `None` if the command has no joiner.
    fn with_joiner(&self, reading: VerbReading<'_>) -> Option<Result<Command, ParseError>> {
        if let Some(phrase) = self.find_vessel_phrase(reading) {
            return Some(self.with_vessel(reading, phrase));
        }
        let joiner = self.find_joiner(reading.verb, reading.rest)?;
        Some(self.with_two_nouns(reading, joiner))
    }

    /// Finds the indexes of the first of a verb's joiners in `phrase`, after its first word.
    fn find_joiner(&self, verb: Verb, phrase: &[String]) -> Option<Range<usize>> {
        let joiners = self.scope.world.joiners(verb, &self.vocabulary().language);
        let mut joiners: Vec<Words> = joiners.iter().map(|joiner| words(joiner)).collect();
        joiners.sort_by_key(|joiner| Reverse(joiner.len()));
        for start in 1..phrase.len() {
            if !self.is_within_name(phrase, start)
                && let Some(joiner) = joiners
                    .iter()
                    .find(|joiner| phrase[start..].starts_with(joiner))
            {
                return Some(start..start + joiner.len());
            }
        }
        None
    }

    /// Whether the word at `index` is inside the name that `phrase` starts with. A name may have a
    /// joiner in it, as "pièce d'or" has.
    fn is_within_name(&self, phrase: &[String], index: usize) -> bool {
        let through_next_word = &phrase[..phrase.len().min(index + 2)];
        self.in_view.iter().any(|&noun| {
            fits(
                self.vocabulary(),
                self.scope.world.name(noun),
                through_next_word,
            )
        })
    }

    /// Finds the indexes, among the words after the verb, of a phrase that names the vessel. In
    /// "pour the oil from the jug on the fire", that phrase is "from the jug".
    fn find_vessel_phrase(&self, reading: VerbReading<'_>) -> Option<Range<usize>> {
        let VerbReading { verb, rest, .. } = reading;
        let start = rest
            .iter()
            .position(|word| self.vocabulary().has(WordClass::From, word))?;
        if start == 0 || start + 1 == rest.len() || self.is_within_name(rest, start) {
            return None;
        }
        let takes_vessel = match verb {
            Verb::Pour | Verb::Drink => true,
            // In "fill the cup from the jug", the jug is only the second noun.
            Verb::Fill => self
                .find_joiner(verb, rest)
                .is_some_and(|joiner| joiner.start < start),
            _ => false,
        };
        if !takes_vessel {
            return None;
        }
        let end = match self.find_joiner(verb, &rest[start..]) {
            Some(next_joiner) => start + next_joiner.start.max(2),
            None => rest.len(),
        };
        Some(start..end)
    }

    /// Reads the command without the phrase that names its vessel, and then adds the vessel.
    fn with_vessel(
        &self,
        reading: VerbReading<'_>,
        phrase: Range<usize>,
    ) -> Result<Command, ParseError> {
        let VerbReading { verb, rest, .. } = reading;
        let others = [&rest[..phrase.start], &rest[phrase.end..]].concat();
        let typed = [reading.verb_words(), &others].concat();
        let mut command = self.command(VerbReading {
            verb,
            typed: &typed,
            rest: &others,
        })?;
        command.vessel = Some(self.noun(&rest[phrase.start + 1..phrase.end])?);
        Ok(command)
    }

    /// Reads the nouns on either side of a joiner, whose indexes are among the words after the
    /// verb.
    fn with_two_nouns(
        &self,
        reading: VerbReading<'_>,
        joiner: Range<usize>,
    ) -> Result<Command, ParseError> {
        let VerbReading { verb, typed, rest } = reading;
        let noun = self.noun(&rest[..joiner.start])?;
        let second_words = &rest[joiner.end..];
        if second_words.is_empty() {
            return Err(ParseError::Unfinished(typed.to_vec()));
        }
        if verb == Verb::Ask {
            return Ok(Command::new(
                verb,
                Some(noun),
                self.topic(noun, second_words),
            ));
        }
        // To put something on the floor is to drop it, unless the floor is an item.
        if verb == Verb::Put
            && self.vocabulary().is(WordClass::Floor, second_words)
            && self.noun(second_words).is_err()
        {
            return Ok(Command::new(Verb::Drop, Some(noun), None));
        }
        let second = self.noun(second_words)?;
        // To remove one thing from another is to take it, and not to take it off.
        let verb = if verb == Verb::Remove {
            Verb::Take
        } else {
            verb
        };
        Ok(Command {
            relation: self.relation(&rest[joiner.start], second),
            ..Command::new(verb, Some(noun), Some(second))
        })
    }

    /// Whether a joiner means in or on the item `holder`.
    fn relation(&self, joiner: &str, holder: Noun) -> Relation {
        if self.vocabulary().has(WordClass::On, joiner) {
            return Relation::On;
        }
        if self.vocabulary().has(WordClass::At, joiner) {
            let relations = &self.scope.world[holder.item].holds;
            return relations.first().copied().unwrap_or(Relation::On);
        }
        Relation::In
    }

    /// Reads two nouns that none of the verb's joiners parts. "give the cat the fish" is a command,
    /// and "climb the wall with the rope" is understood only as far as the wall. Gives `None` for
    /// words that are of neither kind.
    fn without_joiner(&self, reading: VerbReading<'_>) -> Option<Result<Command, ParseError>> {
        let VerbReading { verb, typed, rest } = reading;
        for split in 1..rest.len() {
            let Ok(first) = self.noun(&rest[..split]) else {
                continue;
            };
            if verb == Verb::Give
                && let Ok(gift) = self.noun(&rest[split..])
            {
                return Some(Ok(Command::new(verb, Some(gift), Some(first))));
            }
            if self.vocabulary().has(WordClass::Preposition, &rest[split]) {
                let understood = &typed[..reading.verb_words().len() + split];
                return Some(Err(ParseError::TooLong(understood.to_vec())));
            }
        }
        None
    }

    /// Reads what follows "go": a direction, or the name of a door that leads in one.
    fn direction_or_door(&self, typed: &[String]) -> Result<Direction, ParseError> {
        if let Some(direction) = self.vocabulary().direction(typed) {
            return Ok(direction);
        }
        let door = &self.scope.world[self.noun(typed)?.item];
        if let Some((direction, _)) = door.way_from(self.scope.name()) {
            return Ok(direction);
        }
        let go = self.vocabulary().phrases(WordClass::Go).first();
        Err(ParseError::Unfinished(go.cloned().unwrap_or_default()))
    }
}

/// Gives the typed words without one wording of a verb, if they start with that wording. A wording
/// of several words may be parted after its first word, as in "pick the lamp up".
fn strip_verb<'w>(typed: &'w [String], wording: &[String]) -> Option<&'w [String]> {
    let (first, others) = wording.split_at_checked(1)?;
    let after_first = typed.strip_prefix(first)?;
    after_first
        .strip_prefix(others)
        .or(after_first.strip_suffix(others))
}
