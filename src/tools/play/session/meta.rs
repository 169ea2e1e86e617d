//! Carries out meta commands, which speak to the game and not to its world: undo, restart, save,
//! restore and help.

use html_escape::encode_text;

use super::reply::Note;
use super::state::{Flow, Session};
use crate::front::Arrival;
use crate::front::language::Slots;
use crate::model::machine::Narration;
use crate::support::diagnostic::Result;
use crate::tools::play::saved::SaveFile;

impl Session<'_> {
    pub(super) fn undo(&mut self) -> Result<Flow> {
        let Some(earlier) = self.history.pop() else {
            self.note(Note::plain("play-nothing-to-undo"));
            return Ok(Flow::Stop);
        };
        self.note(Note::plain("play-undone"));
        self.jump_to(earlier, self.remembered.clone())?;
        Ok(Flow::Continue)
    }

    /// `route` has the outcomes that a route gives for the chance steps before the first page.
    pub(super) fn restart(&mut self, route: Option<&[usize]>) -> Result<()> {
        let arrival = self.opening(route)?;
        self.tell(arrival.message, arrival.tags);
        self.jump_to(arrival.state, Vec::new())
    }

    pub(super) fn opening(&self, route: Option<&[usize]>) -> Result<Arrival> {
        let machine = self.view.machine;
        let start = self.fortune.start(machine);
        let luck = self.view.luck(route);
        self.view
            .game
            .settle(machine, start, luck, Narration::default())
    }

    pub(super) fn save(&mut self, name: &str) -> Result<()> {
        let file = SaveFile::new(self.project, name)?;
        file.save(&self.view, &self.remembered)?;
        let path = encode_text(&file.shown_path).into_owned();
        self.note(Note::with_slot("play-saved", "file", path));
        Ok(())
    }

    pub(super) fn restore(&mut self, name: &str) -> Result<()> {
        let restored = SaveFile::new(self.project, name)?.restore(&self.view)?;
        self.jump_to(restored.state, restored.seen)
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
