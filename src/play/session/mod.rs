//! One player's game: each line in, and the reply.

mod asking;
mod lines;
mod obeying;

use std::path::Path;

use html_escape::encode_text;

use super::saved::Slot;
use super::turn::Turn;
use super::view::View;
use super::words::Words;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::Game;
use crate::front::world::{Noun, Verdict};
use crate::machine::{Interpreter, State};
use crate::program::VertexName;
use asking::Question;

pub(crate) const GAME_OVER: &str = "The game is over. You can undo, restart, restore or quit.";
const HELP: &str = "<p>To follow a link, type its number or some of its words. Directions may be short, as in n, sw or u. \
    Join commands with “then”.<p>The game itself takes look, links, again, undo, restart, save NAME, restore NAME and quit.";

#[derive(Default)]
pub(crate) struct Reply {
    pub(crate) html: String,
    /// Whether some part of the line was not understood.
    pub(crate) is_puzzled: bool,
    pub(crate) wants_to_quit: bool,
    /// A fault in the game, or in a saved one. It leaves the player where they were.
    pub(crate) error: Option<Diagnostic>,
}

/// Whether the rest of a line still makes sense.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Onward,
    Stop,
}

pub(crate) struct Session<'g> {
    project: &'g Path,
    view: View<'g>,
    /// One for each line that changed something.
    past: Vec<State>,
    remembered: Vec<Noun>,
    spoken_of: Vec<Noun>,
    /// What the latest commands were done to, if there were several with one verb.
    group: Vec<Noun>,
    last: Words,
    question: Option<Question>,
    reply: Reply,
}

impl<'g> Session<'g> {
    /// Saved games go below `project`.
    pub(crate) fn begin(
        game: &'g Game,
        machine: &'g Interpreter,
        project: &'g Path,
    ) -> Result<(Self, Reply)> {
        let view = View::of(game, machine, machine.start())?;
        let (past, spoken_of, group, last, question, reply) = Default::default();
        let mut session =
            Self { project, remembered: view.nouns(), view, past, spoken_of, group, last, question, reply };
        session.tell(&session.view.page());
        let reply = std::mem::take(&mut session.reply);
        Ok((session, reply))
    }

    pub(crate) fn vertex(&self) -> &VertexName {
        &self.view.game.logic(self.view.state.vertex).name
    }

    /// In the order of their numbers.
    pub(crate) fn labels(&self) -> impl Iterator<Item = &str> {
        self.view.links.iter().map(|link| link.label.as_str())
    }

    pub(crate) fn enter(&mut self, line: &str) -> Reply {
        let (before, depth) = (self.view.state.clone(), self.past.len());
        self.reply.error = self.run(line.trim()).err();
        if self.view.state != before && self.past.len() == depth {
            self.past.push(before);
        }
        std::mem::take(&mut self.reply)
    }

    fn take(&mut self, Turn { next, message, verdict, was_held_back }: Turn) -> Result<Flow> {
        let view = View::of(self.view.game, self.view.machine, next)?;
        let before = std::mem::replace(&mut self.view, view);
        self.remember();
        self.reply.html.extend(message.map(|message| format!("<div><p>{message}</div>")));
        self.tell(&self.view.news(&before));
        if was_held_back {
            self.note("No link does that here, so the game stays as it was.");
        }
        Ok(if verdict == Verdict::Done { Flow::Onward } else { Flow::Stop })
    }

    fn remember(&mut self) {
        let now = self.view.nouns();
        self.remembered.retain(|noun| !now.contains(noun));
        self.remembered.extend(now);
    }

    fn jump(&mut self, state: State, remembered: Vec<Noun>) -> Result<()> {
        (self.view, self.remembered) = (View::of(self.view.game, self.view.machine, state)?, remembered);
        self.remember();
        self.tell(&self.view.page());
        Ok(())
    }

    fn undo(&mut self) -> Result<Flow> {
        let Some(earlier) = self.past.pop() else {
            self.note("There is nothing to undo.");
            return Ok(Flow::Stop);
        };
        self.note("Undone.");
        self.jump(earlier, self.remembered.clone()).map(|()| Flow::Onward)
    }

    fn save(&mut self, name: &str) -> Result<()> {
        let slot = Slot::new(self.project, name)?;
        slot.save(&self.view, &self.remembered)?;
        self.note(&format!("Saved in {}.", encode_text(&slot.name)));
        Ok(())
    }

    fn restore(&mut self, name: &str) -> Result<()> {
        let (state, remembered) = Slot::new(self.project, name)?.restore(&self.view)?;
        self.jump(state, remembered)
    }

    fn help(&mut self) -> Flow {
        let world = self.view.game.world();
        self.tell(HELP);
        if world.exists() {
            let verbs: Vec<&str> = world.verbs().map(|(_, verb)| world.words(verb)[0]).collect();
            let verbs = encode_text(&verbs.join(", ")).into_owned();
            self.tell(&format!("<p>In a room, say what to do, as in “put the key in the box”. The verbs are: {verbs}. x is short for examine, and i lists what you have."));
        }
        Flow::Onward
    }

    fn tell(&mut self, html: &str) -> Flow {
        self.reply.html += &format!("<div>{html}</div>");
        Flow::Onward
    }

    /// In brackets, since it is not the story that speaks.
    fn note(&mut self, html: &str) {
        self.tell(&format!("<p>[{html}]"));
    }

    fn puzzled(&mut self, html: &str) -> Flow {
        self.reply.is_puzzled = true;
        self.note(html);
        Flow::Stop
    }
}
