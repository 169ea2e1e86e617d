//! Words the parser's errors and questions, and reads the player's answers.

use std::collections::VecDeque;

use html_escape::encode_text;

use super::{Flow, Session};
use crate::diagnostic::Result;
use crate::front::world::{Noun, Verb};
use crate::play::nouns::{PREPOSITIONS, fits};
use crate::play::parser::ParseError;
use crate::play::words::{Words, direction, without_articles};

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
        Question { mut command, options, mut chosen, mut later }: Question,
        typed: &[String],
    ) -> Option<(VecDeque<Words>, Vec<Noun>)> {
        let (world, mut bare) = (self.view.game.world(), without_articles(typed));
        if options.is_empty() {
            let is_way = direction(typed).is_some() && command == ["go"];
            (is_way || !(self.is_command(typed) || typed.concat().parse::<usize>().is_ok())).then_some(())?;
            // "Where?" may be answered "on the table".
            command.pop_if(|_| bare.len() > 1 && PREPOSITIONS.contains(&bare[0].as_str()));
            command.extend(bare);
        } else {
            bare.pop_if(|word| word == "one");
            let ordinal =
                ["first", "second", "third"].iter().position(|&word| bare == [word]).map(|at| at + 1);
            let number = ordinal.or(bare.concat().parse::<usize>().ok());
            let numbered = number.and_then(|number| options.get(number.checked_sub(1)?));
            let named: Vec<&Noun> =
                options.iter().filter(|&&noun| !bare.is_empty() && fits(world.name(noun), &bare)).collect();
            (number.is_some() || !named.is_empty()).then_some(())?;
            chosen.extend(numbered.or(named.first().copied().filter(|_| named.len() == 1)));
        }
        later.push_front(command);
        Some((later, chosen))
    }

    pub(super) fn ask(
        &mut self,
        error: ParseError,
        verb: Verb,
        typed: Words,
        chosen: Vec<Noun>,
    ) -> Result<Flow> {
        let world = self.view.game.world();
        let name = |noun: Noun| encode_text(&world.name(noun).definite()).into_owned();
        let is_unseen =
            matches!(error, ParseError::Absent(_) | ParseError::Unknown(_) | ParseError::NoFit(_));
        let mut wait = |command: Words, options: Vec<Noun>| {
            self.question =
                Some(Question { command, options, chosen: chosen.clone(), later: VecDeque::new() })
        };
        let note = match error {
            ParseError::Ambiguous(options) => {
                let numbered = |(at, &noun): (usize, &Noun)| format!("{} ({at})", name(noun));
                let names: Vec<String> = (1..).zip(&options).map(numbered).collect();
                wait(typed, options);
                format!("Which do you mean: {}?", names.join(" or "))
            }
            ParseError::Unfinished(so_far) => {
                let note = match verb {
                    Verb::Go => "Which way?".to_owned(),
                    Verb::Put if so_far.last().is_some_and(|word| word == "at") => "Where?".to_owned(),
                    _ => format!("“{}” what?", so_far.join(" ")),
                };
                wait(so_far, Vec::new());
                note
            }
            ParseError::Absent(noun) => world.remark("{the noun} {are} not in view.", Some(noun)),
            ParseError::Unknown(word) => format!("I do not know the word “{word}” here."),
            ParseError::NoFit(phrase) => format!("Nothing here is called “{}”.", phrase.join(" ")),
            ParseError::TooLong(start) => format!("I understood only as far as “{}”.", start.join(" ")),
        };
        self.reject(&note);
        // Groping for what one cannot see is still an attempt.
        let cases =
            self.view.scope.iter().filter(|_| is_unseen).flat_map(|scope| scope.fumbles(verb)).collect();
        self.view.attempt(cases)?.map_or(Ok(()), |turn| self.take(turn).map(drop)).map(|()| Flow::Stop)
    }
}
