//! One player's game: each line in, and the reply.

mod execute;
mod lines;
mod questions;

use std::path::Path;
use std::rc::Rc;

use html_escape::encode_text;

use super::saved::Slot;
use super::turn::Turn;
use super::view::View;
use crate::front::language::{Language, Slots, Vocabulary, Words};
use crate::front::levels::world::{Noun, Verdict};
use crate::front::{Arrival, Game};
use crate::model::machine::{Interpreter, Narration, State};
use crate::support::diagnostic::{Diagnostic, Result};
use questions::Question;

#[derive(Default)]
pub(crate) struct Reply {
    pub(crate) html: String,
    /// This is set if some part of the line was not understood.
    pub(crate) is_rejected: bool,
    pub(crate) wants_to_quit: bool,
    /// A fault in the game, or in a saved one. It leaves the player where they were.
    pub(crate) error: Option<Diagnostic>,
}

/// Whether the rest of a line still makes sense.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Continue,
    Stop,
}

/// Something that the game itself has to say.
enum Note {
    /// A key of the catalogue, with the HTML for each of its slots.
    Filled(&'static str, Vec<(&'static str, String)>),
    Html(String),
}

impl From<&'static str> for Note {
    fn from(key: &'static str) -> Self {
        Self::Filled(key, Vec::new())
    }
}

pub(crate) struct Session<'g> {
    project: &'g Path,
    view: View<'g>,
    /// The game's own, and then English, in which transcripts from before its translation are typed.
    vocabularies: [Rc<Vocabulary>; 2],
    /// The undo history has a state for each line that changed something.
    history: Vec<State>,
    remembered: Vec<Noun>,
    spoken_of: Vec<Noun>,
    /// The latest commands were done to these nouns, if there were several with one verb.
    group: Vec<Noun>,
    last: Words,
    question: Option<Question>,
    /// This many lines of a printed route have been followed.
    route_steps: usize,
    reply: Reply,
}

impl<'g> Session<'g> {
    /// Saved games go below `project`.
    pub(crate) fn begin(
        game: &'g Game,
        machine: &'g Interpreter,
        project: &'g Path,
    ) -> Result<(Self, Reply)> {
        let Arrival { state, message } =
            game.settle(machine, machine.start(), Narration::default())?;
        let vocabularies = [game.language(), &Language::default()]
            .map(|language| Rc::new(Vocabulary::new(language)));
        let view = View::of(game, machine, vocabularies[0].clone(), state)?;
        let (history, spoken_of, group, last, question, route_steps, reply) = Default::default();
        let remembered = view.nouns();
        let mut session = Self {
            project,
            view,
            vocabularies,
            history,
            remembered,
            spoken_of,
            group,
            last,
            question,
            route_steps,
            reply,
        };
        session.tell(message);
        session.print(&session.view.page());
        let reply = std::mem::take(&mut session.reply);
        Ok((session, reply))
    }

    pub(crate) fn vertex(&self) -> &str {
        self.view.game.name(self.view.state.vertex)
    }

    /// Gives the labels of the links, in the order of their numbers.
    pub(crate) fn labels(&self) -> impl Iterator<Item = &str> {
        self.view.links.iter().map(|link| link.label.as_str())
    }

    pub(crate) fn enter(&mut self, line: &str) -> Reply {
        let (before, depth) = (self.view.state.clone(), self.history.len());
        self.reply.error = self.run(line.trim()).err();
        if self.view.state != before && self.history.len() == depth {
            self.history.push(before);
        }
        std::mem::take(&mut self.reply)
    }

    fn take(
        &mut self,
        Turn {
            next,
            message,
            verdict,
            was_held_back,
        }: Turn,
    ) -> Result<Flow> {
        let view = self.view.moved_to(next)?;
        let before = std::mem::replace(&mut self.view, view);
        self.remember();
        self.tell(message);
        self.print(&self.view.changes_since(&before));
        if was_held_back {
            self.note("play-held-back");
        }
        Ok(if verdict == Verdict::Done {
            Flow::Continue
        } else {
            Flow::Stop
        })
    }

    fn tell(&mut self, message: Option<String>) {
        self.reply
            .html
            .extend(message.map(|message| format!("<div><p>{message}</div>")));
    }

    fn restart(&mut self) -> Result<Flow> {
        let View { game, machine, .. } = self.view;
        let Arrival { state, message } =
            game.settle(machine, machine.start(), Narration::default())?;
        self.tell(message);
        self.jump(state, Vec::new()).map(|()| Flow::Continue)
    }

    fn remember(&mut self) {
        let now = self.view.nouns();
        self.remembered.retain(|noun| !now.contains(noun));
        self.remembered.extend(now);
    }

    fn jump(&mut self, state: State, remembered: Vec<Noun>) -> Result<()> {
        (self.view, self.remembered) = (self.view.moved_to(state)?, remembered);
        self.remember();
        self.print(&self.view.page());
        Ok(())
    }

    fn undo(&mut self) -> Result<Flow> {
        let Some(earlier) = self.history.pop() else {
            self.note("play-nothing-to-undo");
            return Ok(Flow::Stop);
        };
        self.note("play-undone");
        self.jump(earlier, self.remembered.clone())
            .map(|()| Flow::Continue)
    }

    fn save(&mut self, name: &str) -> Result<()> {
        let slot = Slot::new(self.project, name)?;
        slot.save(&self.view, &self.remembered)?;
        self.note(Note::Filled(
            "play-saved",
            vec![("file", encode_text(&slot.name).into_owned())],
        ));
        Ok(())
    }

    fn restore(&mut self, name: &str) -> Result<()> {
        let (state, remembered) = Slot::new(self.project, name)?.restore(&self.view)?;
        self.jump(state, remembered)
    }

    fn help(&mut self) -> Flow {
        let (world, language) = (self.view.game.world(), self.view.game.language());
        self.print(&format!(
            "<p>{}<p>{}",
            language.html("play-help"),
            language.html("play-help-orders")
        ));
        if world.exists() {
            let verbs = self.view.verbs().filter_map(|verb| {
                Some(encode_text(world.words(verb, language).first()?).into_owned())
            });
            let slots = Slots::default().with("options", language.join("join-comma", verbs));
            self.print(&format!(
                "<p>{}",
                language.format("play-help-verbs", &slots)
            ));
        }
        Flow::Continue
    }

    /// What a person at a terminal is told when no link is left.
    pub(crate) fn game_over(&self) -> String {
        format!("<p>[{}]", self.view.game.language().html("play-over"))
    }

    /// The reply to a line that the terminal could not read.
    pub(crate) fn unreadable(&mut self) -> Reply {
        self.reject("play-unreadable");
        std::mem::take(&mut self.reply)
    }

    fn print(&mut self, html: &str) -> Flow {
        self.reply.html += &format!("<div>{html}</div>");
        Flow::Continue
    }

    /// A note is in brackets, since it is not the story that speaks.
    fn note(&mut self, note: impl Into<Note>) {
        let html = match note.into() {
            Note::Html(html) => html,
            Note::Filled(key, values) => {
                let slots = values
                    .into_iter()
                    .fold(Slots::default(), |slots, (name, html)| {
                        slots.with(name, html)
                    });
                self.view.game.language().format(key, &slots)
            }
        };
        self.print(&format!("<p>[{html}]"));
    }

    fn reject(&mut self, note: impl Into<Note>) -> Flow {
        self.reply.is_rejected = true;
        self.note(note);
        Flow::Stop
    }
}
