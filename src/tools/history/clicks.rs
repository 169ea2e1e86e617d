//! Records a click, and finds its link again in a game that may have been edited.
//!
//! A link is found by its label or by its words, at the place where it was. A link with new words
//! counts only if nothing else about the click has changed. No other link ever stands in for it.

use std::collections::BTreeSet;

use super::steps::{Checksum, Click, are_same_dice, script_of};
use crate::front::{Arrival, Game};
use crate::model::machine::{Interpreter, Luck, Page, State};
use crate::model::program::{Placement, Renames};
use crate::support::diagnostic::plain_text;

/// Decides what old choices mean in one build of a game.
#[derive(Clone, Copy)]
pub(crate) struct Referee<'g> {
    pub(crate) game: &'g Game,
    pub(crate) machine: &'g Interpreter,
    pub(crate) renames: &'g Renames,
    /// How the luck falls that a history does not give.
    pub(crate) luck: Luck<'static>,
}

/// A state, as a player has come to it.
#[derive(Clone)]
pub(crate) struct Scene {
    pub(crate) state: State,
    /// Stands for the text on the way to the state, and that of its page.
    pub(crate) text: Checksum,
}

/// A click that has been made on this build.
pub(crate) struct Made {
    pub(crate) click: Click,
    pub(crate) arrival: Arrival,
}

impl Made {
    pub(crate) fn scene(&self) -> Scene {
        Scene {
            state: self.arrival.state.clone(),
            text: self.click.after,
        }
    }
}

fn words_of_links(page: &Page<'_>) -> Vec<String> {
    let positions = 0..page.links.len();
    positions.map(|at| plain_text(&page.label(at))).collect()
}

impl Referee<'_> {
    pub(crate) fn scene_of(&self, arrival: &Arrival) -> Scene {
        Scene {
            state: arrival.state.clone(),
            text: Checksum::of(&self.text_of(arrival)),
        }
    }

    fn text_of(&self, arrival: &Arrival) -> String {
        let message = arrival.message.as_deref().unwrap_or_default();
        let page = self.machine.page_of(&arrival.state);
        plain_text(&format!("{message}\n{}", page.text()))
    }

    /// Describes the click on the link at `position`, which has led to `arrival`.
    pub(crate) fn record(&self, from: &Scene, position: usize, arrival: &Arrival) -> Click {
        let page = self.machine.page_of(&from.state);
        let link = page.links[position].text;
        let mut others = words_of_links(&page);
        let words = others.remove(position);

        let mut page_text = plain_text(&page.text());
        if matches!(link.placement, Placement::InText | Placement::Generated) {
            page_text = page_text.replacen(&words, "", 1);
        }
        let text_after = self.text_of(arrival);
        // Ink repeats a choice's words at the start of what follows.
        let sequel = text_after.strip_prefix(&words).unwrap_or(&text_after);
        let changes = self.changes(&from.state, &arrival.state).join("\0");
        let outcome = format!("{sequel}\0{changes}");
        others.sort();
        let context = format!("{}\0{page_text}\0{outcome}", others.join("\0"));
        Click {
            place: self.game.name(from.state.vertex).to_owned(),
            label: link.name.as_ref().map(ToString::to_string),
            position,
            has_twin: others.contains(&words),
            is_idle: arrival.state == from.state,
            before: from.text,
            after: Checksum::of(&text_after),
            outcome: Checksum::of(&outcome),
            context: Checksum::of(&context),
            rolls: arrival.rolls.clone(),
            words,
        }
    }

    /// The author's own variables that differ between two states. Made-up names shift with edits.
    fn changes(&self, before: &State, after: &State) -> Vec<String> {
        let before = self.written_values(before);
        let after = self.written_values(after);
        before.symmetric_difference(&after).cloned().collect()
    }

    fn written_values(&self, state: &State) -> BTreeSet<String> {
        let values = self.machine.values(state);
        let mut words = BTreeSet::new();
        for name in values.held().filter(|name| name.is_written()) {
            words.insert(name.to_string());
        }
        for (name, spelling) in values.spellings().filter(|(name, _)| name.is_written()) {
            words.insert(format!("{name} {spelling}"));
        }
        words
    }

    /// Follows the link at `position`, with these outcomes of chance.
    pub(crate) fn click(&self, from: &Scene, position: usize, script: &[usize]) -> Option<Made> {
        let page = self.game.view(self.machine, &from.state).ok()?;
        let link = page.links.get(position)?.link;
        let luck = Luck {
            script,
            ..self.luck
        };
        let arrival = self.game.step(self.machine, &from.state, link, luck).ok()?;
        self.game.view(self.machine, &arrival.state).ok()?;
        Some(Made {
            click: self.record(from, position, &arrival),
            arrival,
        })
    }

    /// Follows each link of the page in turn.
    pub(super) fn each_click(&self, from: &Scene, script: &[usize]) -> Vec<Made> {
        let positions = 0..self.machine.page_of(&from.state).links.len();
        positions
            .filter_map(|position| self.click(from, position, script))
            .collect()
    }

    /// Makes an old click again. Gives `None` unless its own link is on the page.
    pub(crate) fn repeat(&self, from: &Scene, old: &Click) -> Option<Made> {
        let place = self.game.name(from.state.vertex);
        if !self.renames.are_same(place, &old.place) {
            return None;
        }
        let page = self.game.view(self.machine, &from.state).ok()?;
        let script = script_of(&old.rolls);
        let Some(position) = self.find_by_name(&page, old) else {
            let mut alike = self.each_click(from, &script);
            alike.retain(|made| made.click.context == old.context);
            // Only twins can be alike, and they are told apart by their positions.
            if alike.len() > 1 {
                alike.retain(|made| made.click.position == old.position);
            }
            return alike.pop();
        };
        let made = self.click(from, position, &script)?;
        let holds =
            are_same_dice(&old.rolls, &made.click.rolls) && !is_out_of_step(old, &made.click);
        holds.then_some(made)
    }

    /// The position of the one link that has a click's label or its words.
    fn find_by_name(&self, page: &Page<'_>, old: &Click) -> Option<usize> {
        let words = words_of_links(page);
        let has_label = |&position: &usize| {
            let labels = page.links[position]
                .text
                .name
                .as_ref()
                .zip(old.label.as_ref());
            labels.is_some_and(|(new, old)| self.renames.are_same(new.as_str(), old))
        };
        let has_words = |&position: &usize| words[position] == old.words;
        let by_label: Vec<usize> = (0..words.len()).filter(has_label).collect();
        let by_words: Vec<usize> = (0..words.len()).filter(has_words).collect();
        match (&by_label[..], &by_words[..]) {
            // The label and the words may have gone to different links.
            (&[only], _) => (by_words.is_empty() || by_words.contains(&only)).then_some(only),
            (_, &[only]) if !old.has_twin => Some(only),
            _ => None,
        }
    }
}

/// Pages in a row may offer the same words, as questions do with "Yes". This tells that an edit has
/// put such a page before that of the click, or has taken the click's own page away.
fn is_out_of_step(old: &Click, new: &Click) -> bool {
    let is_on_other_page = new.before != old.before && old.before != old.after;
    is_on_other_page && (new.before == old.after || new.after == old.before)
}
