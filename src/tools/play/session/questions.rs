//! Words the parser's errors and questions, and reads the player's answers to the questions.

use std::collections::VecDeque;

use super::reply::Note;
use super::state::{Question, Session};
use crate::front::language::{Slots, WordClass, Words};
use crate::front::levels::world::{Noun, Verb};
use crate::support::diagnostic::Result;
use crate::tools::play::parser::{CommandError, ParseError, fits};

/// The commands of a line that are still to be carried out.
pub(super) struct PendingCommands {
    pub(super) commands: VecDeque<Words>,
    /// The player's answers to "which do you mean?" about the first command.
    pub(super) chosen: Vec<Noun>,
}

/// What a line says in answer to "which do you mean?".
enum Selection {
    Chosen(Noun),
    /// The line is an answer, but picks out no single option, so the question will be asked again.
    Unclear,
    NotAnAnswer,
}

impl Session<'_> {
    /// Gives the commands to go on with, or `None` if `typed` is no answer to the question.
    pub(super) fn answer(&self, question: Question, typed: &[String]) -> Option<PendingCommands> {
        let mut command = question.command;
        let mut chosen = question.chosen;
        if question.options.is_empty() {
            command = self.complete_command(command, typed)?;
        } else {
            match self.select_option(&question.options, typed) {
                Selection::Chosen(noun) => chosen.push(noun),
                Selection::Unclear => {}
                Selection::NotAnAnswer => return None,
            }
        }
        let mut commands = question.later_commands;
        commands.push_front(command);
        Some(PendingCommands { commands, chosen })
    }

    /// Adds an answer to a command that lacks its end. Gives `None` if `typed` is a new command or
    /// the number of a link.
    fn complete_command(&self, mut command: Words, typed: &[String]) -> Option<Words> {
        let vocabulary = &self.view.vocabulary;
        // A direction is a command by itself, but it also answers "which way?".
        let answers_which_way =
            vocabulary.direction(typed).is_some() && vocabulary.is(WordClass::Go, &command);
        let is_number = typed.concat().parse::<usize>().is_ok();
        if !answers_which_way && (self.is_command(typed) || is_number) {
            return None;
        }
        let answer = vocabulary.without_articles(typed);
        // "Where?" may be answered "on the table", whose preposition replaces the command's own.
        if answer.len() > 1 && vocabulary.has(WordClass::Preposition, &answer[0]) {
            command.pop();
        }
        command.extend(answer);
        Some(command)
    }

    /// Reads an answer such as "2", "the second one" or "the brass one".
    fn select_option(&self, options: &[Noun], typed: &[String]) -> Selection {
        let world = self.view.game.world();
        let vocabulary = &self.view.vocabulary;
        let mut answer = vocabulary.without_articles(typed);
        answer.pop_if(|word| vocabulary.has(WordClass::One, word));

        let ordinals = vocabulary.phrases(WordClass::Ordinal);
        let number = match ordinals.iter().position(|ordinal| *ordinal == answer) {
            Some(index) => Some(index + 1),
            None => answer.concat().parse::<usize>().ok(),
        };
        if let Some(number) = number
            && (1..=options.len()).contains(&number)
        {
            return Selection::Chosen(options[number - 1]);
        }

        let mut named = options.to_vec();
        named.retain(|&noun| !answer.is_empty() && fits(vocabulary, world.name(noun), &answer));
        match named[..] {
            [only] => Selection::Chosen(only),
            [] if number.is_none() => Selection::NotAnAnswer,
            _ => Selection::Unclear,
        }
    }

    /// The note about a word that the game does not know, with a suggestion if there is one.
    pub(super) fn unknown_word_note(&self, word: &str) -> Note {
        let Some(suggestion) = self.view.suggest_word(word, &self.remembered) else {
            return Note::with_slot("play-unknown-word", "word", word.to_owned());
        };
        Note::Catalogue {
            key: "play-mistyped-word",
            slots: Slots::default()
                .with("word", word.to_owned())
                .with("words", suggestion),
        }
    }

    /// Tells the player why the command `typed` was not understood. If an answer could mend the
    /// command, this asks a question and keeps the command until the next line.
    pub(super) fn report_error(
        &mut self,
        failure: CommandError,
        typed: Words,
        chosen: Vec<Noun>,
    ) -> Result<()> {
        self.reject(self.error_note(&failure));
        match failure.error {
            ParseError::Ambiguous(options) => self.await_answer(typed, options, chosen),
            ParseError::Unfinished(so_far) => self.await_answer(so_far, Vec::new(), chosen),
            ParseError::Absent(_) | ParseError::UnknownWord(_) | ParseError::NoFit(_) => {
                self.fumble(failure.verb)?;
            }
            ParseError::TooLong(_) => {}
        }
        Ok(())
    }

    fn error_note(&self, failure: &CommandError) -> Note {
        let world = self.view.game.world();
        match &failure.error {
            ParseError::Ambiguous(options) => {
                let numbered = options.iter().zip(1..).map(|(&noun, number)| {
                    format!("{} ({number})", world.name(noun).forms.definite())
                });
                let names = self.view.game.language().join("join-or", numbered);
                Note::with_slot("play-which-item", "options", names)
            }
            ParseError::Unfinished(so_far) => {
                let lacks_place = so_far
                    .last()
                    .is_some_and(|word| self.view.vocabulary.has(WordClass::At, word));
                match failure.verb {
                    Verb::Go => Note::plain("play-which-way"),
                    Verb::Put if lacks_place => Note::plain("play-where"),
                    _ => note_quoting("play-what", so_far),
                }
            }
            ParseError::Absent(noun) => Note::Html(world.remark("not-in-view", Some(*noun))),
            ParseError::UnknownWord(word) => self.unknown_word_note(word),
            ParseError::NoFit(phrase) => note_quoting("play-no-such-item", phrase),
            ParseError::TooLong(start) => note_quoting("play-partly-understood", start),
        }
    }

    fn await_answer(&mut self, command: Words, options: Vec<Noun>, chosen: Vec<Noun>) {
        self.question = Some(Question {
            command,
            options,
            chosen,
            later_commands: VecDeque::new(),
        });
    }

    /// Lets the world react to a command about something that is not in view. Groping for what one
    /// cannot see is still an attempt.
    fn fumble(&mut self, verb: Verb) -> Result<()> {
        let Some(scope) = &self.view.scope else {
            return Ok(());
        };
        if let Some(turn) = self.view.attempt(scope.cases_without_nouns(verb))? {
            self.take_turn(turn)?;
        }
        Ok(())
    }
}

/// A note that repeats some of the player's words.
fn note_quoting(key: &'static str, words: &[String]) -> Note {
    Note::with_slot(key, "words", words.join(" "))
}
