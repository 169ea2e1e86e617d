//! Plays a whole history again, as far as it holds.

use std::collections::BTreeMap;

use super::clicks::{Made, Referee, Scene};
use super::steps::{Answer, Click, Opening, Step, are_same_dice, script_of};
use super::values::SpeltValues;
use crate::front::Arrival;
use crate::model::machine::{Luck, Narration, Roll, State};
use crate::model::program::{Question, Value};

/// Where a history leads in the present game.
pub(crate) struct Replay {
    pub(crate) scene: Scene,
    /// What the last click has told.
    pub(crate) message: Option<String>,
    /// The steps that hold, as they are now.
    pub(crate) steps: Vec<Step>,
    /// The first click that cannot be made again.
    pub(crate) lost: Option<Click>,
    /// Whether the game now starts with other values. The play keeps those that it began with.
    pub(crate) has_old_starts: bool,
    /// Whether any click's link is no longer at the position that it had.
    pub(crate) has_moved_link: bool,
}

impl Referee<'_> {
    /// The first step of a history that begins in the state `start`.
    pub(crate) fn opening(&self, start: &State, rolls: Vec<Roll>) -> Step {
        Step::Opening(Opening {
            seed: self.machine.seed(start),
            starts: self.starts_in(start),
            rolls,
        })
    }

    fn starts_in(&self, start: &State) -> BTreeMap<String, String> {
        let values = self.machine.values(start);
        let written = self.game.numbers().filter(|it| it.name.is_written());
        written
            .map(|number| (number.name.to_string(), values.spelling_of(&number)))
            .collect()
    }

    /// Gives a variable what the player has typed, unless the game no longer asks for it.
    pub(crate) fn answer(&self, state: &mut State, answer: &Answer) {
        let open = self.game.front_end.open_declarations();
        let is_asked = |name: &&_| {
            self.renames
                .are_same(&ToString::to_string(name), &answer.name)
        };
        let name = open.typed.iter().find(is_asked);
        if let Some(variable) = name.and_then(|name| open.variable(name)) {
            let characters = answer.text.chars().take(Question::MAX_ANSWER_CHARS);
            state.set_open(variable, Value::text(&characters.collect::<String>()));
        }
    }

    /// Gives `None` if the history has no opening, or the game no first page. With the same logic,
    /// a position is enough to find a link, however its words have changed.
    pub(crate) fn replay(&self, steps: &[Step], is_same_logic: bool) -> Option<Replay> {
        let (Step::Opening(opening), later) = steps.split_first()? else {
            return None;
        };
        let mut replay = self.reopen(opening)?;
        for step in later {
            match step {
                Step::Opening(_) => return None,
                Step::Answer(answer) => {
                    self.answer(&mut replay.scene.state, answer);
                    replay.steps.push(step.clone());
                }
                Step::Click(old) => match self.click_again(&replay.scene, old, is_same_logic) {
                    Some(made) => {
                        replay.has_moved_link |= made.click.position != old.position;
                        replay.scene = made.scene();
                        replay.message = made.arrival.message;
                        replay.steps.push(Step::Click(made.click));
                    }
                    // A click that changed nothing is not missed.
                    None if old.is_idle => {}
                    None => {
                        replay.has_moved_link |= self.is_displaced(&replay.scene, old);
                        replay.lost = Some(old.clone());
                        break;
                    }
                },
            }
        }
        Some(replay)
    }

    pub(crate) fn click_again(
        &self,
        from: &Scene,
        old: &Click,
        is_same_logic: bool,
    ) -> Option<Made> {
        let made = self.repeat(from, old);
        if made.is_none() && is_same_logic && !self.is_displaced(from, old) {
            return self.click(from, old.position, &script_of(&old.rolls));
        }
        made
    }

    /// Whether what a click led to now follows only links at other positions. Two choices that act
    /// alike can change places, and leave the logic as it was.
    fn is_displaced(&self, from: &Scene, old: &Click) -> bool {
        let mut alike = self.each_click(from, &script_of(&old.rolls));
        alike.retain(|made| made.click.outcome == old.outcome);
        !alike.is_empty() && alike.iter().all(|it| it.click.position != old.position)
    }

    fn reopen(&self, opening: &Opening) -> Option<Replay> {
        let usual = self.machine.start();
        let old_values = SpeltValues {
            properties: Default::default(),
            numbers: opening.starts.clone(),
        };
        let mut start = self.state_with(usual.vertex, &old_values).state;
        let has_old_starts = start.row() != usual.row();
        self.machine.set_seed(&mut start, opening.seed);

        let mut arrival = self.settle(&start, &script_of(&opening.rolls))?;
        if !are_same_dice(&opening.rolls, &arrival.rolls) {
            arrival = self.settle(&start, &[])?;
        }
        Some(Replay {
            scene: self.scene_of(&arrival),
            message: arrival.message,
            steps: vec![self.opening(&start, arrival.rolls)],
            lost: None,
            has_old_starts,
            has_moved_link: false,
        })
    }

    fn settle(&self, state: &State, script: &[usize]) -> Option<Arrival> {
        let luck = Luck {
            script,
            ..self.luck
        };
        let told = Narration::default();
        self.game
            .settle(self.machine, state.clone(), luck, told)
            .ok()
    }
}
