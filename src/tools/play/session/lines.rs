//! Splits a line into commands.

use std::collections::VecDeque;

use super::{Flow, Note, Session};
use crate::front::language::{WordClass, Words, words};
use crate::front::levels::world::{Noun, Verb, Verdict};
use crate::front::link_names;
use crate::support::diagnostic::Result;
use crate::tools::play::nouns::fits_loosely;
use crate::tools::play::parser::ParseError;
use crate::tools::play::plurals::Plural;

/// A line may have this many characters.
const LONGEST_LINE: usize = 1000;

/// These words start a command to the game itself, so they never answer a question.
const ORDERS: [WordClass; 8] = {
    use WordClass::{Again, Help, Links, Quit, Restart, Restore, Save, Undo};
    [Undo, Restart, Save, Restore, Help, Links, Again, Quit]
};

/// A command, with the answers to its "which do you mean?".
type Settled = (Words, Vec<Noun>);

impl Session<'_> {
    pub(super) fn run(&mut self, line: &str) -> Result<()> {
        if let Some(link) = self.step_of_route(line) {
            self.question = None;
            return self
                .take(self.view.follow(&self.view.links[link])?)
                .map(drop);
        }
        if line.chars().count() > LONGEST_LINE {
            self.reject(Note::Filled(
                "play-too-long",
                vec![("number", LONGEST_LINE.to_string())],
            ));
            return Ok(());
        }
        let typed = words(line);
        if line.starts_with('-') && line.parse::<i64>().is_ok() {
            self.reject(Note::Filled(
                "play-no-such-link",
                vec![("number", line.to_owned())],
            ));
            return Ok(());
        }
        self.choose_vocabulary(&typed);
        let resumed = self
            .question
            .take()
            .and_then(|question| self.answer(question, &typed));
        let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let is_order = |class: WordClass| {
            self.view.vocabulary.is(class, &words(first))
                && (rest.is_empty() || self.leading_verb(&words(first)).is_none())
        };
        let named = self.view.named(&typed);
        let (commands, chosen) = match resumed {
            Some(resumed) => resumed,
            None if line.starts_with(['"', '“', '„', '«']) => {
                return self.choose(&named, &typed).map(drop);
            }
            None if !named.is_empty() => (VecDeque::from([typed]), Vec::new()),
            None if is_order(WordClass::Save) => return self.save(rest),
            None if is_order(WordClass::Restore) => return self.restore(rest),
            None => (
                self.with_verb_first(self.chain(line, |a, b| self.is_one_name(a, b)))
                    .into(),
                Vec::new(),
            ),
        };
        if commands.is_empty() {
            self.reject("play-empty");
        }
        self.run_all(commands, chosen)
    }

    /// Takes the vocabulary that makes more of a line. An answer to a question stays in that of its command.
    pub(super) fn choose_vocabulary(&mut self, typed: &[String]) {
        let [own, english] = self.vocabularies.clone();
        if own.language == english.language {
            return;
        }
        let earlier = self.view.vocabulary.clone();
        let [for_own, for_english] = [&own, &english].map(|vocabulary| {
            self.view.vocabulary = vocabulary.clone();
            let first = typed
                .split(|word| vocabulary.has(WordClass::And, word))
                .next()
                .unwrap_or_default();
            let is_whole = self
                .parser(&[])
                .and_then(|parser| parser.parse(first))
                .is_some_and(|command| command.is_ok());
            (
                is_whole,
                self.is_command(first) || self.is_command(&first[..first.len().min(1)]),
            )
        });
        self.view.vocabulary = match for_own.max(for_english) {
            (false, false) if self.question.is_some() => earlier,
            best if best == for_own => own,
            _ => english,
        };
    }

    /// Splits a line into commands. `is_one_name` tells whether the words round an "and" or a stop belong together.
    fn chain(&self, line: &str, is_one_name: impl Fn(&str, &str) -> bool) -> Vec<Words> {
        let mut commands: Vec<Words> = Vec::new();
        for sentence in line.split([',', ';', '.']).map(words) {
            for part in sentence
                .split(|word| self.view.vocabulary.has(WordClass::And, word))
                .filter(|part| !part.is_empty())
            {
                match commands
                    .last_mut()
                    .filter(|last| is_one_name(&last[last.len() - 1], &part[0]))
                {
                    Some(last) => last.extend_from_slice(part),
                    None => commands.push(part.to_vec()),
                }
            }
        }
        commands
    }

    /// Where the language allows it, moves a verb from behind its nouns, as in "Hut und Lampe nehmen", to their front.
    fn with_verb_first(&self, mut commands: Vec<Words>) -> Vec<Words> {
        let mut start = 0;
        for at in (0..commands.len()).filter(|_| self.view.vocabulary.verb_may_follow) {
            let command = &commands[at];
            let turned = [&command[command.len() - 1..], &command[..command.len() - 1]].concat();
            if self.is_command(command) {
                start = at + 1;
            } else if command.len() > 1
                && self
                    .leading_verb(&self.view.vocabulary.without_articles(&turned))
                    .is_some()
            {
                let verb = commands[at].pop();
                commands[std::mem::replace(&mut start, at + 1)].splice(..0, verb);
            }
        }
        commands
    }

    fn run_all(&mut self, mut commands: VecDeque<Words>, mut chosen: Vec<Noun>) -> Result<()> {
        let (vocabulary, mut verb) = (self.view.vocabulary.clone(), Words::new());
        while let Some(mut command) = commands.pop_front() {
            // A bare noun takes the verb before it, as in "take the lamp and the key".
            let continues = !verb.is_empty() && self.is_bare_noun(&command);
            if continues {
                command.splice(..0, verb.clone());
            }
            let bare = vocabulary.without_articles(&command);
            verb = self.leading_verb(&bare).unwrap_or_default();
            // What follows an exception is one too, as in "take all but the hat and the lamp".
            let except = vocabulary
                .phrases(WordClass::Except)
                .iter()
                .find(|phrase| bare.windows(phrase.len()).any(|it| it == *phrase));
            while let Some(next) = commands
                .pop_front_if(|next| except.is_some() && !verb.is_empty() && !self.is_command(next))
            {
                command.extend(except.into_iter().flatten().cloned().chain(next));
            }
            // Nouns in a row share the last one's ending, as in "put the pen and the cup on the desk".
            let tail = |words: &Words| {
                let at = words
                    .iter()
                    .skip(1)
                    .position(|word| vocabulary.has(WordClass::Preposition, word))?;
                Some(words[at + 1..].to_vec())
            };
            if !verb.is_empty() && tail(&bare).is_none() {
                let shared = commands
                    .iter()
                    .take_while(|next| self.is_bare_noun(next))
                    .find_map(tail);
                command.extend(shared.unwrap_or_default());
            }
            let all = match self.for_each_meant(&command) {
                Ok(all) => all.unwrap_or_else(|| vec![(command, std::mem::take(&mut chosen))]),
                Err((error, verb)) => return self.ask(error, verb, command, chosen).map(drop),
            };
            if all.is_empty() && !continues {
                self.reject("play-nothing-fits");
                break;
            }
            let mut group = if continues {
                self.group.clone()
            } else {
                Vec::new()
            };
            for (command, chosen) in all {
                if self.execute(command, chosen)? == Flow::Stop {
                    self.question
                        .iter_mut()
                        .for_each(|question| question.later = commands.clone());
                    return Ok(());
                }
                group.extend(self.spoken_of.last());
            }
            // The rest of a list, as in "take all and the hat", may have been dealt with.
            let done = |next: &mut Words| {
                self.is_bare_noun(next)
                    && self
                        .parser(&[])
                        .and_then(|it| it.noun(&vocabulary.without_articles(next)).ok())
                        .is_some_and(|noun| group.contains(&noun))
            };
            while commands.pop_front_if(done).is_some() {}
            self.group = group;
        }
        Ok(())
    }

    /// Finds the link for a line of a printed route, such as `12. Take the lamp`. Out of its turn, such a line means
    /// what it always has: the link with that number, and then a command.
    fn step_of_route(&mut self, line: &str) -> Option<usize> {
        let (number, name) = line.split_once(". ")?;
        let number = number
            .parse()
            .ok()
            .filter(|&number| number == 1 || number == self.route_steps + 1)?;
        let position = link_names(&self.view.page)
            .iter()
            .position(|known| known == name)?;
        self.route_steps = number;
        self.view
            .links
            .iter()
            .position(|link| link.position == position)
    }

    fn is_bare_noun(&self, typed: &[String]) -> bool {
        let (world, vocabulary) = (self.view.game.world(), &self.view.vocabulary);
        let is_name = |word: &[String]| {
            self.view
                .nouns()
                .iter()
                .any(|&noun| fits_loosely(vocabulary, world.name(noun), word))
        };
        vocabulary
            .without_articles(typed)
            .get(..1)
            .is_some_and(|first| vocabulary.is(WordClass::All, first) || is_name(first))
            && !self.is_command(typed)
    }

    /// Expands a phrase for several items into one command for each that it would work on.
    fn for_each_meant(
        &self,
        typed: &[String],
    ) -> std::result::Result<Option<Vec<Settled>>, (ParseError, Verb)> {
        let bare = self.view.vocabulary.without_articles(typed);
        let Some(parser) = self
            .parser(&[])
            .filter(|_| self.view.named(typed).is_empty())
        else {
            return Ok(None);
        };
        let Some(&(verb, _)) = parser
            .verbs(&bare)
            .first()
            .filter(|(verb, _)| *verb != Verb::Ask)
        else {
            return Ok(None);
        };
        let Some(Plural { span, nouns }) = parser
            .plural(&bare, &self.group)
            .map_err(|error| (error, verb))?
        else {
            return Ok(None);
        };
        let for_one = |noun: Noun| {
            let name = words(&self.view.game.world().name(noun).spellings[0]);
            let command = [&bare[..span.start], &name, &bare[span.end..]].concat();
            let parsed = self.parser(&[noun])?.parse(&command)?.ok()?;
            let turn = self.view.attempt(parser.scope.cases(&parsed)).ok()??;
            (turn.verdict == Verdict::Done).then(|| (command, vec![noun]))
        };
        Ok(Some(nouns.into_iter().filter_map(for_one).collect()))
    }

    fn leading_verb(&self, typed: &[String]) -> Option<Words> {
        let (_, rest) = *self.parser(&[])?.verbs(typed).first()?;
        Some(typed[..typed.len() - rest.len()].to_vec())
    }

    pub(super) fn is_command(&self, typed: &[String]) -> bool {
        typed.first().is_none_or(|first| {
            first == "world"
                || ORDERS
                    .iter()
                    .any(|&class| self.view.vocabulary.has(class, first))
        }) || self.view.vocabulary.going(typed).is_some()
            || !self.view.named(typed).is_empty()
            || self
                .parser(&[])
                .is_some_and(|parser| parser.parse(typed).is_some())
    }

    /// Whether two words that a separator parts are of one name, as in "salt and pepper" or "Mr. Pike".
    fn is_one_name(&self, before: &str, after: &str) -> bool {
        let mut names = self
            .remembered
            .iter()
            .flat_map(|&noun| &self.view.game.world().name(noun).spellings);
        let is_joint = |pair: &[Words]| {
            pair[0].last().is_some_and(|word| word == before) && pair[1][0] == after
        };
        names.any(|name| self.chain(name, |_, _| false).windows(2).any(is_joint))
    }
}
