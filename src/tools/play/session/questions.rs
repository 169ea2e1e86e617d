//! Words the parser's errors and questions, and reads the player's answers.

use std::collections::VecDeque;

use super::{Flow, Note, Session};
use crate::front::language::{WordClass, Words};
use crate::front::levels::world::{Noun, Verb};
use crate::support::diagnostic::Result;
use crate::tools::play::nouns::fits;
use crate::tools::play::parser::ParseError;

/// A command that waits for the answer to a question.
pub(super) struct Question {
    command: Words,
    /// There are no options if the command only lacks its end.
    options: Vec<Noun>,
    chosen: Vec<Noun>,
    /// The commands from the rest of the line wait too.
    pub(super) later: VecDeque<Words>,
}

impl Session<'_> {
    /// Gives the commands to go on with, unless `typed` is no answer.
    pub(super) fn answer(
        &self,
        Question {
            mut command,
            options,
            mut chosen,
            mut later,
        }: Question,
        typed: &[String],
    ) -> Option<(VecDeque<Words>, Vec<Noun>)> {
        let (world, vocabulary) = (self.view.game.world(), &self.view.vocabulary);
        let mut bare = vocabulary.without_articles(typed);
        if options.is_empty() {
            let is_way =
                vocabulary.direction(typed).is_some() && vocabulary.is(WordClass::Go, &command);
            (is_way || !(self.is_command(typed) || typed.concat().parse::<usize>().is_ok()))
                .then_some(())?;
            // "Where?" may be answered "on the table".
            command.pop_if(|_| bare.len() > 1 && vocabulary.has(WordClass::Preposition, &bare[0]));
            command.extend(bare);
        } else {
            bare.pop_if(|word| vocabulary.has(WordClass::One, word));
            let ordinal = vocabulary
                .phrases(WordClass::Ordinal)
                .iter()
                .position(|ordinal| *ordinal == bare)
                .map(|at| at + 1);
            let number = ordinal.or(bare.concat().parse::<usize>().ok());
            let numbered = number.and_then(|number| options.get(number.checked_sub(1)?));
            let named: Vec<&Noun> = options
                .iter()
                .filter(|&&noun| !bare.is_empty() && fits(vocabulary, world.name(noun), &bare))
                .collect();
            (number.is_some() || !named.is_empty()).then_some(())?;
            chosen.extend(numbered.or(named.first().copied().filter(|_| named.len() == 1)));
        }
        later.push_front(command);
        Some((later, chosen))
    }

    pub(super) fn unknown(&self, word: &str) -> Note {
        match self.view.suggest(word, &self.remembered) {
            Some(meant) => Note::Filled(
                "play-mistyped-word",
                vec![("word", word.to_owned()), ("words", meant)],
            ),
            None => Note::Filled("play-unknown-word", vec![("word", word.to_owned())]),
        }
    }

    pub(super) fn ask(
        &mut self,
        error: ParseError,
        verb: Verb,
        typed: Words,
        chosen: Vec<Noun>,
    ) -> Result<Flow> {
        let (world, language) = (self.view.game.world(), self.view.game.language());
        let quoting = |key: &'static str, words: &[String]| {
            Note::Filled(key, vec![("words", words.join(" "))])
        };
        let is_unseen = matches!(
            error,
            ParseError::Absent(_) | ParseError::Unknown(_) | ParseError::NoFit(_)
        );
        let mut wait = |command: Words, options: Vec<Noun>| {
            self.question = Some(Question {
                command,
                options,
                chosen: chosen.clone(),
                later: VecDeque::new(),
            })
        };
        let note = match error {
            ParseError::Ambiguous(options) => {
                let numbered = |(at, &noun): (usize, &Noun)| {
                    format!("{} ({at})", world.name(noun).forms.definite())
                };
                let names = language.join("join-or", (1..).zip(&options).map(numbered));
                wait(typed, options);
                Note::Filled("play-which-item", vec![("options", names)])
            }
            ParseError::Unfinished(so_far) => {
                let lacks_place = so_far
                    .last()
                    .is_some_and(|word| self.view.vocabulary.has(WordClass::At, word));
                let note = match verb {
                    Verb::Go => "play-which-way".into(),
                    Verb::Put if lacks_place => "play-where".into(),
                    _ => quoting("play-what", &so_far),
                };
                wait(so_far, Vec::new());
                note
            }
            ParseError::Absent(noun) => Note::Html(world.remark("not-in-view", Some(noun))),
            ParseError::Unknown(word) => self.unknown(&word),
            ParseError::NoFit(phrase) => quoting("play-no-such-item", &phrase),
            ParseError::TooLong(start) => quoting("play-partly-understood", &start),
        };
        self.reject(note);
        // Groping for what one cannot see is still an attempt.
        let cases = self
            .view
            .scope
            .iter()
            .filter(|_| is_unseen)
            .flat_map(|scope| scope.fumbles(verb))
            .collect();
        self.view
            .attempt(cases)?
            .map_or(Ok(()), |turn| self.take(turn).map(drop))
            .map(|()| Flow::Stop)
    }
}
