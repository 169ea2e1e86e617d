//! What a session keeps from one line to the next, with the methods that move the player and that
//! add to the reply.

use std::collections::VecDeque;
use std::path::Path;
use std::rc::Rc;

use super::reply::{Note, Reply};
use crate::front::Game;
use crate::front::language::{Language, Vocabulary, Words};
use crate::front::levels::world::{Noun, Verdict};
use crate::model::machine::{Chance, Interpreter, Luck, Narration, State};
use crate::model::program::{self, Renames, Value, VertexId};
use crate::support::diagnostic::Result;
use crate::tools::history::{Referee, Scene, Step};
use crate::tools::play::journal::{EntryId, Journal};
use crate::tools::play::turn::Turn;
use crate::tools::play::view::View;

/// How the dice of a session fall.
#[derive(Clone, Copy)]
pub(crate) struct Fortune {
    pub(crate) chance: Chance,
    /// Without this, each start of the game has new luck.
    pub(crate) seed: Option<u64>,
}

impl Fortune {
    /// The state in which the game starts, which may be transient.
    pub(super) fn start(self, machine: &Interpreter) -> State {
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..));
        machine.with_luck(machine.start(), seed)
    }
}

pub(crate) struct Session<'g> {
    pub(super) fortune: Fortune,
    /// The folder below which saved games go.
    pub(super) project: &'g Path,
    pub(super) view: View<'g>,
    /// The vocabulary of the game's own language.
    pub(super) game_vocabulary: Rc<Vocabulary>,
    /// English is understood too, since transcripts from before a game's translation are in
    /// English.
    pub(super) english_vocabulary: Rc<Vocabulary>,
    pub(super) referee: Referee<'g>,
    pub(super) journal: Journal,
    /// The state of the view, with the way there.
    pub(super) position: Position,
    /// The position before each line that changed something, for undo.
    pub(super) earlier: Vec<Position>,
    /// How many of the page's questions the player has answered.
    pub(super) answer_count: usize,
    /// The nouns that the player has seen so far, the latest last.
    pub(super) remembered: Vec<Noun>,
    /// The nouns of earlier commands, the latest last.
    pub(super) spoken_of: Vec<Noun>,
    /// The nouns of the latest run of commands with one verb. "them" means these, if they are
    /// several.
    pub(super) last_group: Vec<Noun>,
    /// The command that "again" repeats.
    pub(super) last_command: Words,
    pub(super) question: Option<Question>,
    /// How many lines of a printed route have been followed.
    pub(super) route_steps: usize,
    /// The reply to the current line, so far.
    pub(super) reply: Reply,
}

#[derive(Clone)]
pub(super) struct Position {
    pub(super) scene: Scene,
    /// A game that has gone on from a save with no history has no steps.
    pub(super) last_step: Option<EntryId>,
}

/// A command that waits for the player's answer to a question.
pub(super) struct Question {
    pub(super) command: Words,
    /// The nouns to choose from. There are none if the command only lacks its end.
    pub(super) options: Vec<Noun>,
    /// The player's answers to earlier questions about the same command.
    pub(super) chosen: Vec<Noun>,
    /// The commands from the rest of the line, which wait too.
    pub(super) later_commands: VecDeque<Words>,
}

/// Whether to go on with the rest of a line after one of its commands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Continue,
    Stop,
}

impl<'g> Session<'g> {
    /// Starts a game, and gives its opening as the first reply. Saved games go below `project`.
    pub(crate) fn begin(
        game: &'g Game,
        machine: &'g Interpreter,
        renames: &'g Renames,
        project: &'g Path,
        fortune: Fortune,
    ) -> Result<(Self, Reply)> {
        let luck = Luck {
            otherwise: fortune.chance,
            ..Luck::default()
        };
        let referee = Referee {
            game,
            machine,
            renames,
            luck,
        };
        let start = fortune.start(machine);
        let arrival = game.settle(machine, start.clone(), luck, Narration::default())?;
        let mut journal = Journal::default();
        let position = Position {
            scene: referee.scene_of(&arrival),
            last_step: Some(journal.add(None, referee.opening(&start, arrival.rolls))),
        };
        let game_vocabulary = Rc::new(Vocabulary::new(game.language()));
        let view = View::new(
            game,
            machine,
            game_vocabulary.clone(),
            fortune.chance,
            arrival.state,
        )?;
        let mut session = Self {
            fortune,
            project,
            remembered: view.nouns(),
            view,
            game_vocabulary,
            english_vocabulary: Rc::new(Vocabulary::new(&Language::default())),
            referee,
            journal,
            position,
            earlier: Vec::new(),
            answer_count: 0,
            spoken_of: Vec::new(),
            last_group: Vec::new(),
            last_command: Words::new(),
            question: None,
            route_steps: 0,
            reply: Reply::default(),
        };
        session.tell(arrival.message, arrival.tags);
        session.print(&session.view.page_html());
        session.prompt();
        let reply = std::mem::take(&mut session.reply);
        Ok((session, reply))
    }

    /// The name of the vertex at which the player is.
    pub(crate) fn vertex(&self) -> &str {
        self.view.game.name(self.view.state.vertex)
    }

    /// The labels of the links, in the order of their numbers.
    pub(crate) fn labels(&self) -> impl Iterator<Item = &str> {
        self.view.links.iter().map(|link| link.label.as_str())
    }

    /// The tags of each link, in the order of their numbers.
    pub(crate) fn link_tags(&self) -> impl Iterator<Item = &[String]> {
        let links = self.view.links.iter();
        links.map(|link| &self.view.page.links[link.page_position].tags[..])
    }

    pub(crate) fn vertex_id(&self) -> VertexId {
        self.view.state.vertex
    }

    /// What a player is told where no link is left, although the game has not ended.
    pub(crate) fn dead_end_html(&self) -> String {
        format!("<p>[{}]", self.view.game.language().html("play-dead-end"))
    }

    /// What a person at a terminal is told when no link is left.
    pub(crate) fn game_over_html(&self) -> String {
        format!("<p>[{}]", self.view.game.language().html("play-over"))
    }

    /// Follows the link at an index in [`View::links`].
    pub(super) fn follow_link(&mut self, index: usize) -> Result<Flow> {
        let turn = self.view.follow(&self.view.links[index], None)?;
        self.take_turn(turn)
    }

    /// Moves the player to where a turn leads, and tells them what has changed.
    pub(super) fn take_turn(&mut self, turn: Turn) -> Result<Flow> {
        let arrival = turn.arrival;
        let next_view = self.view.moved_to(arrival.state.clone())?;
        let before = std::mem::replace(&mut self.view, next_view);
        if let Some(link) = turn.link {
            let click = self.referee.record(&self.position.scene, link, &arrival);
            self.position.scene.text = click.after;
            self.add_step(Step::Click(click));
        }
        self.position.scene.state = arrival.state;
        if before.state.vertex != self.view.state.vertex {
            self.answer_count = 0;
        }
        self.remember_nouns_in_view();
        // Where a page is nothing but its choices, the text of a turn has pushed those out of sight.
        let repeats_page = arrival.message.is_some() && self.view.has_only_choices();
        self.tell(arrival.message, arrival.tags);
        if repeats_page {
            self.print(&self.view.page_html());
        } else {
            self.print(&self.view.changes_since(&before));
        }
        if turn.was_held_back {
            self.note(Note::plain("play-held-back"));
        }
        match turn.verdict {
            Verdict::Done => Ok(Flow::Continue),
            Verdict::Failed | Verdict::Refused => Ok(Flow::Stop),
        }
    }

    pub(super) fn add_step(&mut self, step: Step) {
        if let Some(last) = self.position.last_step {
            self.position.last_step = Some(self.journal.add(Some(last), step));
        }
    }

    /// The first question of the page that the player has not answered yet.
    pub(super) fn open_question(&self) -> Option<&'g program::Question> {
        self.view.page.questions.get(self.answer_count).copied()
    }

    /// Asks the open question, with the answer that stands unless the player types another.
    pub(super) fn prompt(&mut self) {
        let Some(question) = self.open_question() else {
            return;
        };
        let values = self.view.machine.values(&self.view.state);
        let mut html = format!("<p>{}", question.prompt);
        if let Value::Text(text) = values.value_of(&question.variable) {
            html += &format!(" ({})", html_escape::encode_text(text));
        }
        self.print(&html);
    }

    /// Puts the player somewhere without taking a turn, and shows the whole page.
    pub(super) fn jump_to(&mut self, position: Position, remembered: Vec<Noun>) -> Result<()> {
        self.view = self.view.moved_to(position.scene.state.clone())?;
        self.position = position;
        self.answer_count = 0;
        self.remembered = remembered;
        self.remember_nouns_in_view();
        self.print(&self.view.page_html());
        Ok(())
    }

    fn remember_nouns_in_view(&mut self) {
        let in_view = self.view.nouns();
        self.remembered.retain(|noun| !in_view.contains(noun));
        self.remembered.extend(in_view);
    }

    /// Adds a block of HTML to the reply.
    pub(super) fn print(&mut self, html: &str) {
        self.reply.html += &format!("<div>{html}</div>");
    }

    /// Adds a message of the story to the reply, if there is one.
    pub(super) fn tell(&mut self, message: Option<String>, tags: Vec<String>) {
        self.reply.tags.extend(tags);
        if let Some(message) = message {
            self.print(&format!("<p>{message}"));
        }
    }

    /// Adds a note to the reply. A note is in brackets, since it is not the story that speaks.
    pub(super) fn note(&mut self, note: Note) {
        let html = note.into_html(self.view.game.language());
        self.print(&format!("<p>[{html}]"));
    }

    /// Marks the line as not understood, with a note that says why.
    pub(super) fn reject(&mut self, note: Note) {
        self.reply.is_rejected = true;
        self.note(note);
    }
}
