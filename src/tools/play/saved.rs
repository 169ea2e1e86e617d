//! Writes and reads saved games. A saved game refers to everything by name, so it outlasts most
//! edits of the game.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::view::View;
use crate::build::project::read_limited;
use crate::front::Game;
use crate::front::levels::world::{Item, Noun, Place};
use crate::model::machine::State;
use crate::model::program::{Name, Number, Variable, VertexId, VertexName};
use crate::output::site::replace_file;
use crate::support::diagnostic::{Code, Diagnostic, Result, Source, listed};
use crate::support::fingerprint::Shared;

const FORMAT_VERSION: u32 = 1;
const FOLDER: &str = "saves";
const MAX_NAME_BYTES: usize = 60;

/// The contents of a saved game's file. The names of these fields are the keys of its JSON.
#[derive(Serialize, Deserialize)]
struct SavedGame {
    /// The version of the format.
    advgen_save: u32,
    vertex: String,
    properties: BTreeSet<String>,
    /// Only the numbers that are not at their start are saved. Open values are among them.
    numbers: BTreeMap<String, String>,
    /// The items that the player has seen, each with the names that it went by.
    seen: BTreeMap<String, BTreeSet<String>>,
    /// The room of each step of each actor's route, since an edit may renumber the steps. Older
    /// files lack this key.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    steps: BTreeMap<String, Vec<String>>,
}

impl SavedGame {
    fn new(view: &View<'_>, seen_nouns: &[Noun]) -> Self {
        let world = view.game.world();
        let mut seen: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for &noun in seen_nouns {
            let names = seen.entry(world[noun.item].id.to_string()).or_default();
            names.insert(world.name(noun).spellings[0].clone());
        }
        let steps = world
            .ids()
            .map(|id| &world[id])
            .filter(|item| item.is_walker)
            .map(|actor| (actor.id.to_string(), route_of(actor)))
            .collect();
        let values = view.machine.values(&view.state);
        Self {
            advgen_save: FORMAT_VERSION,
            vertex: view.game.logic(view.state.vertex).name.to_string(),
            properties: values.held().map(Name::to_string).collect(),
            numbers: values
                .spellings()
                .map(|(name, spelling)| (name.to_string(), spelling))
                .collect(),
            seen,
            steps,
        }
    }

    /// Finds the saved position in a game that may have been edited since.
    fn restore(&self, view: &View<'_>) -> std::result::Result<Restored, Mismatch> {
        let game = view.game;
        let vertex = self.find_vertex(game)?;
        let mut values = Vec::new();
        for name in &self.properties {
            values.push((Variable::Property(Name::new(name)), 1));
        }
        for (name, spelling) in &self.numbers {
            // A number that the game no longer has can affect nothing.
            let Some(number) = game.number(&Name::new(name)) else {
                continue;
            };
            let value = self.find_value(game, &number, spelling)?;
            values.push((Variable::Number(number), value));
        }
        let mut state = view.machine.state_at(vertex, values);
        let open = game.front_end.open_declarations();
        for (name, spelling) in &self.numbers {
            let Some(variable) = open.variable(&Name::new(name)) else {
                continue;
            };
            let Some(value) = open.parse_value(spelling) else {
                return Err(Mismatch(format!(
                    "`{}` cannot be {spelling}",
                    variable.name.as_written()
                )));
            };
            state.set_open(variable, value);
        }
        Ok(Restored {
            state,
            seen: self.find_seen_nouns(game),
        })
    }

    fn find_vertex(&self, game: &Game) -> std::result::Result<VertexId, Mismatch> {
        let name = VertexName::from_stored(&self.vertex);
        if let Some(vertex) = game.id(&name)
            && !game.logic(vertex).is_transient
        {
            return Ok(vertex);
        }
        let written = name.as_written();
        let reason = if game.id(name.written()).is_some() {
            format!("`{written}` is no longer called from the same place")
        } else {
            format!("there is no vertex named `{written}`")
        };
        Err(Mismatch(reason))
    }

    /// Finds the value of `number` that was saved as `spelling`.
    fn find_value(
        &self,
        game: &Game,
        number: &Shared<Number>,
        spelling: &str,
    ) -> std::result::Result<i64, Mismatch> {
        let world = game.world();
        let name = number.name.as_written();
        // The first number of an actor who walks is the step that the actor has reached.
        if let Some(actor) = world.id(&Name::new(name)).map(|id| &world[id])
            && let Some(saved_route) = self.steps.get(name)
            && actor.is_walker
            && actor.numbers().next() == Some(number)
        {
            let Some(step) = find_step(spelling, saved_route, &route_of(actor)) else {
                return Err(Mismatch(format!(
                    "the steps of `{name}` have changed, and it is not clear which one was reached"
                )));
            };
            return Ok(step as i64);
        }
        if let Some(value) = number.parse_value(spelling) {
            return Ok(value);
        }
        // An edit may have made the game count fewer arrivals at a vertex.
        if number.name.counted_vertex().is_some() {
            return Ok(number.high);
        }
        Err(Mismatch(format!("`{name}` cannot be {spelling}")))
    }

    fn find_seen_nouns(&self, game: &Game) -> Vec<Noun> {
        let world = game.world();
        let mut nouns = Vec::new();
        for (id, saved_names) in &self.seen {
            let Some(item) = world.id(&Name::new(id)) else {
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

/// Why a saved game no longer fits the game, in words for the player.
struct Mismatch(String);

/// What a saved game gives back.
pub(super) struct Restored {
    pub(super) state: State,
    /// The items that the player had seen.
    pub(super) seen: Vec<Noun>,
}

/// The file of one saved game, which need not exist yet.
pub(super) struct SaveFile {
    folder: PathBuf,
    path: PathBuf,
    /// The path from the project's folder, by which messages name the file.
    pub(super) shown_path: String,
}

impl SaveFile {
    /// `name` is what the player typed after "save" or "restore", and may be empty.
    pub(super) fn new(project: &Path, name: &str) -> Result<Self> {
        let name = name.trim().trim_end_matches(".json");
        let name = Name::new(if name.is_empty() { "game" } else { name });
        let is_plain = name
            .as_str()
            .chars()
            .all(|c| c.is_alphanumeric() || " -_".contains(c));
        if name.as_str().len() > MAX_NAME_BYTES || !is_plain {
            let message = format!("a saved game cannot be called `{name}`");
            return Err(Diagnostic::error(Code::SavedGame, message)
                .hint("use a short name of letters, digits, spaces and hyphens"));
        }
        let shown_path = format!("{FOLDER}/{name}.json");
        Ok(Self {
            folder: project.join(FOLDER),
            path: project.join(&shown_path),
            shown_path,
        })
    }

    /// Refuses to write over a file that is not a saved game.
    pub(super) fn save(&self, view: &View<'_>, seen: &[Noun]) -> Result<()> {
        if self.path.exists()
            && let Err(error) = self.read()
        {
            return Err(error.hint("saving would lose that file; choose another name"));
        }
        let saved = SavedGame::new(view, seen);
        std::fs::create_dir_all(&self.folder)
            .map_err(|error| Diagnostic::io("make", &self.folder, &error))?;
        replace_file(&self.path, |file| {
            writeln!(file, "{}", serde_json::to_string_pretty(&saved)?)
        })
    }

    pub(super) fn restore(&self, view: &View<'_>) -> Result<Restored> {
        if !self.path.exists() {
            return Err(self.missing_error());
        }
        let saved = self.read()?;
        saved
            .restore(view)
            .map_err(|Mismatch(reason)| self.error("no longer fits the game").hint(reason))
    }

    fn read(&self) -> Result<SavedGame> {
        let bytes = read_limited(Path::new(&self.shown_path), std::fs::File::open(&self.path))?;
        let source = Source::decode(&self.shown_path, &bytes)?;
        let json: serde_json::Value = serde_json::from_str(source.text()).unwrap_or_default();
        if let Some(version) = json["advgen_save"].as_u64()
            && version > FORMAT_VERSION.into()
        {
            return Err(self.error("was saved by a newer advgen"));
        }
        serde_json::from_value(json).map_err(|_| self.error("is damaged, or is not a saved game"))
    }

    fn error(&self, problem: &str) -> Diagnostic {
        Diagnostic::error(Code::SavedGame, format!("{} {problem}", self.shown_path))
    }

    /// The error for a file that does not exist, which lists the saved games that do.
    fn missing_error(&self) -> Diagnostic {
        let error = self.error("does not exist");
        let names = saved_game_names(&self.folder);
        if names.is_empty() {
            return error;
        }
        error.hint(format!(
            "you can restore {}",
            listed(names.iter().map(String::as_str))
        ))
    }
}

fn saved_game_names(folder: &Path) -> BTreeSet<String> {
    let Ok(entries) = folder.read_dir() else {
        return BTreeSet::new();
    };
    let mut names = BTreeSet::new();
    for entry in entries.flatten() {
        if let Some(file_name) = entry.file_name().to_str()
            && let Some(name) = file_name.strip_suffix(".json")
        {
            names.insert(name.to_owned());
        }
    }
    names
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
