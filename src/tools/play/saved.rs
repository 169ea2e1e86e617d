//! What a saved game holds, and where it puts a player in a game that may have been edited since.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::front::Arrival;
use crate::front::levels::world::{Item, Noun, Place, World};
use crate::model::machine::State;
use crate::model::program::{VertexId, VertexName};
use crate::tools::history::{Referee, Replay, Scene, SpeltValues, Step, spell_values};

pub(super) const FORMAT_VERSION: u32 = 2;

/// The contents of a saved game's file. The names of these fields are the keys of its JSON.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedGame {
    /// The version of the format.
    advgen_save: u32,
    /// The stamp of the game's logic. Version 1 has none.
    #[serde(default)]
    logic: Option<String>,
    vertex: String,
    #[serde(flatten)]
    values: SpeltValues,
    /// The items that the player has seen, each with the names that it went by.
    seen: BTreeMap<String, BTreeSet<String>>,
    /// The room of each step of each actor's route, since an edit may renumber the steps. Older
    /// files lack this key.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    steps: BTreeMap<String, Vec<String>>,
    /// This is empty in version 1, and in a game that has gone on from such a file.
    #[serde(default)]
    history: Vec<Step>,
}

/// Why a saved game no longer fits the game, in words for the player.
pub(super) struct Mismatch(pub(super) String);

/// What a saved game gives back.
pub(super) struct Restored {
    pub(super) scene: Scene,
    /// What the last choice has told.
    pub(super) message: Option<String>,
    pub(super) history: Vec<Step>,
    /// The items that the player had seen.
    pub(super) seen: Vec<Noun>,
    pub(super) change: Option<Change>,
}

/// What a player must be told of an edit.
pub(super) enum Change {
    /// The choice with these words cannot be made again, and the player is just before it.
    LostChoice(String),
    /// The state may not be one that the player's choices would now give.
    Untrusted,
}

impl SavedGame {
    pub(super) fn new(
        referee: &Referee<'_>,
        state: &State,
        history: Vec<Step>,
        seen_nouns: &[Noun],
    ) -> Self {
        let game = referee.game;
        let world = game.world();
        let mut seen: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for &noun in seen_nouns {
            let names = seen.entry(world[noun.item].id.to_string()).or_default();
            names.insert(world.name(noun).spellings[0].clone());
        }
        Self {
            advgen_save: FORMAT_VERSION,
            logic: Some(game.logic_stamp()),
            vertex: game.logic(state.vertex).name.to_string(),
            values: spell_values(game, referee.machine, state),
            seen,
            steps: walkers(world)
                .map(|actor| (actor.id.to_string(), route_of(actor)))
                .collect(),
            history,
        }
    }

    pub(super) fn restore(&self, referee: &Referee<'_>) -> Result<Restored, Mismatch> {
        let stamp = referee.game.logic_stamp();
        let is_same_logic = self.logic.as_ref().is_none_or(|logic| *logic == stamp);
        let Some(mut replay) = referee.replay(&self.history, is_same_logic) else {
            return Ok(Restored {
                scene: referee.scene_of(&Arrival::at(self.find_state(referee)?)),
                message: None,
                history: Vec::new(),
                seen: self.find_seen_nouns(referee),
                change: (!is_same_logic).then_some(Change::Untrusted),
            });
        };
        if is_same_logic && !replay.has_moved_link {
            replay.scene.state = self.find_state(referee)?;
            replay.lost = None;
        }
        Ok(self.after_replay(referee, replay, is_same_logic))
    }

    fn after_replay(&self, referee: &Referee<'_>, replay: Replay, is_same_logic: bool) -> Restored {
        let mut restored = Restored {
            scene: replay.scene,
            message: replay.message,
            history: replay.steps,
            seen: Vec::new(),
            change: None,
        };
        if let Some(click) = replay.lost {
            restored.change = Some(Change::LostChoice(click.words));
            return restored;
        }
        restored.seen = self.find_seen_nouns(referee);
        if replay.has_old_starts && !is_same_logic {
            restored.change = Some(Change::Untrusted);
        }
        restored
    }

    /// Finds the saved state by its names alone.
    fn find_state(&self, referee: &Referee<'_>) -> Result<State, Mismatch> {
        let vertex = self.find_vertex(referee)?;
        let assembled = referee.state_with(vertex, &self.with_present_steps(referee)?);
        match assembled.misfit {
            Some(reason) => Err(Mismatch(reason)),
            None => Ok(assembled.state),
        }
    }

    fn find_vertex(&self, referee: &Referee<'_>) -> Result<VertexId, Mismatch> {
        let game = referee.game;
        let is_saved = |&id: &VertexId| {
            let logic = game.logic(id);
            !logic.is_transient && referee.renames.are_same(logic.name.as_str(), &self.vertex)
        };
        if let Some(vertex) = game.ids().find(is_saved) {
            return Ok(vertex);
        }
        let name = VertexName::from_stored(&self.vertex);
        let written = name.as_written();
        let reason = if game.id(name.written()).is_some() {
            format!("`{written}` is no longer called from the same place")
        } else {
            format!("there is no vertex named `{written}`")
        };
        Err(Mismatch(reason))
    }

    /// The saved values, with the step of each actor who walks renumbered for the present route.
    fn with_present_steps(&self, referee: &Referee<'_>) -> Result<SpeltValues, Mismatch> {
        let renames = referee.renames;
        let first_spellings = |route: &[String]| -> Vec<String> {
            let rooms = route.iter();
            rooms
                .map(|room| renames.first_spelling(room).into())
                .collect()
        };
        let mut values = self.values.clone();
        for actor in walkers(referee.game.world()) {
            let is_actor = |name: &str| renames.are_same(name, actor.id.as_str());
            // The first number of such an actor is the step that the actor has reached.
            let Some(number) = actor.numbers().next() else {
                continue;
            };
            let is_step = |name: &str| renames.are_same(name, number.name.as_str());
            let saved_route = self.steps.iter().find(|(name, _)| is_actor(name));
            let saved_step = values.numbers.iter_mut().find(|(name, _)| is_step(name));
            let (Some((_, saved_route)), Some((_, spelling))) = (saved_route, saved_step) else {
                continue;
            };
            let old_route = first_spellings(saved_route);
            let new_route = first_spellings(&route_of(actor));
            let Some(step) = find_step(spelling, &old_route, &new_route) else {
                return Err(Mismatch(format!(
                    "the steps of `{}` have changed, and it is not clear which one was reached",
                    actor.id
                )));
            };
            *spelling = number.spell(step as i64);
        }
        Ok(values)
    }

    fn find_seen_nouns(&self, referee: &Referee<'_>) -> Vec<Noun> {
        let game = referee.game;
        let world = game.world();
        let mut nouns = Vec::new();
        for (id, saved_names) in &self.seen {
            let mut items = world.ids();
            let Some(item) = items.find(|&it| referee.renames.are_same(world[it].id.as_str(), id))
            else {
                continue;
            };
            let mut names = BTreeSet::new();
            for name in saved_names {
                names.insert(name.as_str());
                // A name may have been saved with an article that the game's language now keeps
                // apart from the name.
                if let Some((_, bare_name)) = game.language().split_article(name) {
                    names.insert(bare_name);
                }
            }
            for noun in world.names_of(item).map(|name| name.noun) {
                if names.contains(world.name(noun).spellings[0].as_str()) {
                    nouns.push(noun);
                }
            }
        }
        nouns
    }
}

fn walkers(world: &World) -> impl Iterator<Item = &Item> {
    let items = world.ids().map(|id| &world[id]);
    items.filter(|item| item.is_walker)
}

/// The name of the room at each step of an actor's route.
fn route_of(actor: &Item) -> Vec<String> {
    actor
        .places
        .iter()
        .map(|place| match place {
            Place::Room(_, room) => room.to_string(),
            _ => "nowhere".to_owned(),
        })
        .collect()
}

/// Finds the index in `new_route` of a step of `old_route` that was saved as, say, "step 3". Gives
/// `None` unless only one step can be meant.
fn find_step(spelling: &str, old_route: &[String], new_route: &[String]) -> Option<usize> {
    let number: usize = spelling.strip_prefix("step ")?.parse().ok()?;
    let index = number.checked_sub(1)?;
    let room = old_route.get(index)?;
    let old_visits = old_route.iter().filter(|step| *step == room).count();
    let new_visits = new_route.iter().filter(|step| *step == room).count();

    let is_same_so_far = new_route.starts_with(&old_route[..=index]);
    if (is_same_so_far && old_visits == new_visits) || new_route.starts_with(old_route) {
        return Some(index);
    }
    if old_visits == 1 && new_visits == 1 {
        return new_route.iter().position(|step| step == room);
    }
    None
}
