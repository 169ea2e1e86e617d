//! Carries out one command: a meta command such as undo, a link, or an action in the world.

use html_escape::encode_text;

use super::{Flow, Note, Session};
use crate::front::language::{WordClass, Words};
use crate::front::levels::world::{Command, ItemId, Noun, Place, Verb, Verdict};
use crate::model::program::ListItem;
use crate::support::diagnostic::Result;
use crate::tools::play::parser::{ParseError, Parser};
use crate::tools::play::tree::tree;

impl Session<'_> {
    /// Only a room has a parser.
    pub(super) fn parser<'a>(&'a self, chosen: &'a [Noun]) -> Option<Parser<'a>> {
        Some(Parser {
            scope: self.view.scope.as_ref()?,
            view: &self.view,
            in_view: self.view.nouns(),
            remembered: &self.remembered,
            chosen,
            spoken_of: &self.spoken_of,
        })
    }

    pub(super) fn execute(&mut self, typed: Words, chosen: Vec<Noun>) -> Result<Flow> {
        let (named, line) = (self.view.named(&typed), typed.join(" "));
        if let Ok(number) = line.parse::<usize>()
            && (named.is_empty() || (1..=self.view.links.len()).contains(&number))
        {
            self.last = typed;
            return match number.checked_sub(1).and_then(|at| self.view.links.get(at)) {
                Some(link) => self.take(self.view.follow(link)?),
                None => Ok(self.reject(Note::Filled(
                    "play-no-such-link",
                    vec![("number", number.to_string())],
                ))),
            };
        }
        let vocabulary = self.view.vocabulary.clone();
        let is = |class: WordClass| vocabulary.is(class, &typed);
        let is_outside_room = self.view.scope.is_none() && typed.len() == 1;
        match line.as_str() {
            _ if !named.is_empty() => {}
            _ if is(WordClass::Again) && self.last.is_empty() => {
                return Ok(self.reject("play-nothing-to-repeat"));
            }
            _ if is(WordClass::Again) => {
                self.choose_vocabulary(&self.last.clone());
                return self.execute(self.last.clone(), chosen);
            }
            _ if is(WordClass::Undo) => return self.undo(),
            _ if is(WordClass::Restart) => return self.restart(),
            _ if is(WordClass::Quit) => {
                self.reply.wants_to_quit = true;
                return Ok(Flow::Stop);
            }
            _ if is(WordClass::Help) => return Ok(self.help()),
            _ if is(WordClass::Links) => return Ok(self.print(&self.view.menu(|_| true))),
            "world tree" => {
                return Ok(self.print(&format!("<pre>{}</pre>", encode_text(&tree(&self.view)))));
            }
            _ if is_outside_room && is(WordClass::Look) => return Ok(self.print(&self.view.page())),
            _ if is_outside_room && is(WordClass::Inventory) => {
                return Ok(self.reject("play-no-room"));
            }
            _ => {}
        }
        self.last.clone_from(&typed);
        let parsed = self
            .parser(&chosen)
            .and_then(|parser| parser.parse(&typed))
            .filter(|_| named.is_empty());
        let like = if named.is_empty() {
            self.view.resembling(&typed)
        } else {
            named
        };
        let is_question =
            |error: &_| matches!(error, ParseError::Ambiguous(_) | ParseError::Unfinished(_));
        match parsed {
            // "leave" and the like may be the start of a link's words.
            Some(Ok(Command {
                direction: Some(way),
                ..
            })) if way.is_in_or_out() && !like.is_empty() => self.choose(&like, &typed),
            Some(Ok(command)) => self.perform(command),
            Some(Err((error, verb))) if like.is_empty() || is_question(&error) => {
                self.ask(error, verb, typed, chosen)
            }
            None if vocabulary.going(&typed).is_some()
                && like.is_empty()
                && !self.view.links.is_empty() =>
            {
                self.note("play-no-such-way");
                Ok(Flow::Stop)
            }
            _ => self.choose(&like, &typed),
        }
    }

    /// `links` are the positions of those that fit `typed`.
    pub(super) fn choose(&mut self, links: &[usize], typed: &[String]) -> Result<Flow> {
        let option = |&at: &usize| format!("{} ({})", self.view.links[at].label, at + 1);
        let is_known = |word: &String| self.view.has_word(word);
        let note = match (
            links,
            self.view
                .vocabulary
                .without_articles(typed)
                .iter()
                .find(|word| !is_known(word)),
        ) {
            ([only], _) => return self.take(self.view.follow(&self.view.links[*only])?),
            ([_, ..], _) => Note::Filled(
                "play-which-link",
                vec![(
                    "options",
                    self.view
                        .game
                        .language()
                        .join("join-or", links.iter().map(option)),
                )],
            ),
            _ if self.view.links.is_empty() && self.view.scope.is_none() => "play-over".into(),
            (_, Some(word)) => self.unknown(word),
            (_, None) if self.view.scope.is_some() => "play-no-verb".into(),
            (_, None) => "play-no-such-words".into(),
        };
        Ok(self.reject(note))
    }

    fn perform(&mut self, command: Command) -> Result<Flow> {
        self.spoken_of
            .retain(|noun| command.nouns().all(|named| named != *noun));
        self.spoken_of
            .extend(command.second.into_iter().chain(command.noun));
        let mut exits = self
            .view
            .links
            .iter()
            .filter(|link| link.direction.is_some());
        if let Some(link) = exits.find(|link| link.direction == command.direction) {
            return self.take(self.view.follow(link)?);
        }
        let cases = self
            .view
            .scope
            .as_ref()
            .map(|scope| scope.cases(&command))
            .unwrap_or_default();
        let Some(turn) = self.view.attempt(cases)? else {
            return Ok(Flow::Stop);
        };
        let (is_silent, is_done) = (
            turn.message.is_none() && turn.next == self.view.state,
            turn.verdict == Verdict::Done,
        );
        let flow = self.take(turn)?;
        let world = self.view.game.world();
        let is_inside = |&(id, _): &(ItemId, &ListItem)| {
            let Some(outer) = command.noun.map(|noun| noun.item) else {
                return false;
            };
            let is_under =
                matches!(self.view.place_of(id), Some(&Place::Item(_, parent)) if parent == outer);
            is_under || self.view.holds(&world[outer].is_full_of(id))
        };
        match command.verb {
            Verb::Look if is_silent => _ = self.print(&self.view.page()),
            Verb::Inventory if is_silent => _ = self.print(&self.view.inventory()),
            Verb::Examine if is_done => {
                _ = self.print(&self.view.list(self.view.items().filter(is_inside)))
            }
            _ => {}
        }
        Ok(flow)
    }
}
