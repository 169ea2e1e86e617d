//! Carries out meta commands, which speak to the game and not to its world: undo, restart, save,
//! restore and help.

use html_escape::encode_text;

use super::reply::Note;
use super::state::{Flow, Position, Session};
use crate::front::Arrival;
use crate::front::language::Slots;
use crate::model::machine::Narration;
use crate::model::program::Question;
use crate::support::diagnostic::Result;
use crate::tools::history::{Answer, Referee, Step};
use crate::tools::play::save_file::SaveFile;
use crate::tools::play::saved::{Change, Mismatch, SavedGame};

impl Session<'_> {
    pub(super) fn undo(&mut self) -> Result<Flow> {
        let Some(earlier) = self.earlier.pop() else {
            self.note(Note::plain("play-nothing-to-undo"));
            return Ok(Flow::Stop);
        };
        self.note(Note::plain("play-undone"));
        self.jump_to(earlier, self.remembered.clone())?;
        Ok(Flow::Continue)
    }

    /// `route` has the outcomes that a route gives for the chance steps before the first page.
    pub(super) fn restart(&mut self, route: Option<&[usize]>) -> Result<()> {
        let (position, arrival) = self.opening(route)?;
        self.tell(arrival.message, arrival.tags);
        self.jump_to(position, Vec::new())
    }

    /// Starts a new history, without moving the player there.
    pub(super) fn opening(&mut self, route: Option<&[usize]>) -> Result<(Position, Arrival)> {
        let Referee { game, machine, .. } = self.referee;
        let start = self.fortune.start(machine);
        let luck = self.view.luck(route);
        let arrival = game.settle(machine, start.clone(), luck, Narration::default())?;
        let opening = self.referee.opening(&start, arrival.rolls.clone());
        let position = Position {
            scene: self.referee.scene_of(&arrival),
            last_step: Some(self.journal.add(None, opening)),
        };
        Ok((position, arrival))
    }

    pub(super) fn save(&mut self, name: &str) -> Result<()> {
        let file = SaveFile::new(self.project, name)?;
        let history = self.journal.history(self.position.last_step);
        let saved = SavedGame::new(&self.referee, &self.view.state, history, &self.remembered);
        file.save(&saved)?;
        let path = encode_text(&file.shown_path).into_owned();
        self.note(Note::with_slot("play-saved", "file", path));
        Ok(())
    }

    pub(super) fn restore(&mut self, name: &str) -> Result<()> {
        let file = SaveFile::new(self.project, name)?;
        let restored = file
            .read()?
            .restore(&self.referee)
            .map_err(|Mismatch(reason)| {
                file.error("no longer fits the game, which has changed")
                    .hint(reason)
            })?;
        match restored.change {
            Some(Change::LostChoice(words)) => {
                let words = encode_text(&words).into_owned();
                self.note(Note::with_slot("play-lost-choice", "words", words));
            }
            Some(Change::Untrusted) => self.note(Note::plain("notice-changed")),
            None => {}
        }
        if self.referee.game.front_end.has_bare_pages() {
            self.tell(restored.message, Vec::new());
        }
        let position = Position {
            scene: restored.scene,
            last_step: self.journal.add_history(restored.history),
        };
        self.jump_to(position, restored.seen)
    }

    /// Takes a line as the answer to the page's open question.
    pub(super) fn answer_page(&mut self, question: &Question, line: &str) -> Result<()> {
        let answer = Answer {
            name: question.variable.name.to_string(),
            text: line.replace(char::is_control, " "),
        };
        self.referee.answer(&mut self.position.scene.state, &answer);
        self.add_step(Step::Answer(answer));
        self.view = self.view.moved_to(self.position.scene.state.clone())?;
        self.answer_count += 1;
        if self.open_question().is_none() {
            self.print(&self.view.page_html());
        }
        Ok(())
    }

    pub(super) fn help(&mut self) {
        let world = self.view.game.world();
        let language = self.view.game.language();
        let basics = language.html("play-help");
        let meta_commands = language.html("play-help-orders");
        self.print(&format!("<p>{basics}<p>{meta_commands}"));
        if !world.exists() {
            return;
        }
        let mut verbs = Vec::new();
        for verb in self.view.verbs() {
            if let Some(wording) = world.words(verb, language).first() {
                verbs.push(encode_text(wording).into_owned());
            }
        }
        let slots = Slots::default().with("options", language.join("join-comma", verbs));
        self.print(&format!(
            "<p>{}",
            language.format("play-help-verbs", &slots)
        ));
    }
}
