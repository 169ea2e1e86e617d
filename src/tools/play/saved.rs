//! Saved games. They name all that they hold, so they outlast most edits.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::view::View;
use crate::build::project::read_limited;
use crate::front::levels::world::{Item, Noun, Place};
use crate::model::machine::State;
use crate::model::program::{Name, Number, Variable, VertexName};
use crate::output::site::replace_file;
use crate::support::diagnostic::{Code, Diagnostic, Result, Source, listed};

const FORMAT: u32 = 1;
const FOLDER: &str = "saves";
const LONGEST_NAME: usize = 60;

/// The names of these fields are those of the file.
#[derive(Serialize, Deserialize)]
struct Saved {
    advgen_save: u32,
    vertex: String,
    properties: BTreeSet<String>,
    /// Only the numbers that are not at their start are saved.
    numbers: BTreeMap<String, String>,
    /// The items that the player has seen, each with the names that it went by.
    seen: BTreeMap<String, BTreeSet<String>>,
    /// The room of each step of each actor, since an edit may renumber the steps. Older files lack this.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    steps: BTreeMap<String, Vec<String>>,
}

pub(super) struct Slot {
    path: PathBuf,
    /// Messages show the slot by this name.
    pub(super) name: String,
}

impl Slot {
    pub(super) fn new(project: &Path, name: &str) -> Result<Self> {
        let name = name.trim().trim_end_matches(".json");
        let name = Name::new(if name.is_empty() { "game" } else { name });
        let is_plain = name
            .as_str()
            .chars()
            .all(|c| c.is_alphanumeric() || " -_".contains(c));
        if name.as_str().len() > LONGEST_NAME || !is_plain {
            let message = format!("a saved game cannot be called `{name}`");
            return Err(Diagnostic::error(Code::SavedGame, message)
                .hint("use a short name of letters, digits, spaces and hyphens"));
        }
        let name = format!("{FOLDER}/{name}.json");
        Ok(Self {
            path: project.join(&name),
            name,
        })
    }

    pub(super) fn save(&self, view: &View<'_>, seen: &[Noun]) -> Result<()> {
        if self.path.exists() {
            self.read()
                .map_err(|error| error.hint("saving would lose that file; choose another name"))?;
        }
        let (game, values) = (view.game, view.machine.values(&view.state));
        let spell =
            |(number, value): (&Number, i64)| (number.name.to_string(), number.spell(value));
        let mut saved = Saved {
            advgen_save: FORMAT,
            vertex: game.logic(view.state.vertex).name.to_string(),
            properties: values.held().map(Name::to_string).collect(),
            numbers: values.changed_numbers().map(spell).collect(),
            seen: BTreeMap::new(),
            steps: game
                .world()
                .ids()
                .map(|id| &game.world()[id])
                .filter(|item| item.is_walker)
                .map(|actor| (actor.id.to_string(), rooms_of(actor)))
                .collect(),
        };
        for &noun in seen {
            let names = saved
                .seen
                .entry(game.world()[noun.item].id.to_string())
                .or_default();
            names.insert(game.world().name(noun).spellings[0].clone());
        }
        let folder = self.path.parent().unwrap_or(&self.path);
        std::fs::create_dir_all(folder).map_err(|error| Diagnostic::io("make", folder, &error))?;
        replace_file(&self.path, |file| {
            writeln!(file, "{}", serde_json::to_string_pretty(&saved)?)
        })
    }

    fn read(&self) -> Result<Saved> {
        let bytes = read_limited(Path::new(&self.name), std::fs::File::open(&self.path))?;
        let source = Source::decode(&self.name, &bytes)?;
        let json: serde_json::Value = serde_json::from_str(source.text()).unwrap_or_default();
        if json["advgen_save"]
            .as_u64()
            .is_some_and(|format| format > FORMAT.into())
        {
            return Err(self.error("was saved by a newer advgen"));
        }
        serde_json::from_value(json).map_err(|_| self.error("is damaged, or is not a saved game"))
    }

    fn error(&self, what: &str) -> Diagnostic {
        Diagnostic::error(Code::SavedGame, format!("{} {what}", self.name))
    }

    pub(super) fn restore(
        &self,
        &View { game, machine, .. }: &View<'_>,
    ) -> Result<(State, Vec<Noun>)> {
        if !self.path.exists() {
            let files = self
                .path
                .parent()
                .and_then(|folder| folder.read_dir().ok())
                .into_iter()
                .flatten()
                .flatten();
            let names: BTreeSet<String> = files
                .filter_map(|file| {
                    Some(file.file_name().to_str()?.strip_suffix(".json")?.to_owned())
                })
                .collect();
            let hint = (!names.is_empty()).then(|| {
                format!(
                    "you can restore {}",
                    listed(names.iter().map(String::as_str))
                )
            });
            return Err(self.error("does not exist").hints(hint));
        }
        let (saved, world) = (self.read()?, game.world());
        let outdated = |why: String| self.error("no longer fits the game").hint(why);
        let name = VertexName::from_stored(&saved.vertex);
        let vertex = game
            .id(&name)
            .filter(|&id| !game.logic(id).is_transient)
            .ok_or_else(|| {
                outdated(match (name.as_written(), game.id(name.written())) {
                    (scene, Some(_)) => {
                        format!("`{scene}` is no longer called from the same place")
                    }
                    (name, None) => format!("there is no vertex named `{name}`"),
                })
            })?;
        let mut values = Vec::from_iter(
            saved
                .properties
                .iter()
                .map(|name| (Variable::Property(Name::new(name)), 1)),
        );
        // A number that the game has lost can matter to nothing.
        for (name, value) in &saved.numbers {
            let Some(number) = game.number(&Name::new(name)) else {
                continue;
            };
            let name = number.name.as_written();
            if let Some((actor, then)) = world
                .id(&Name::new(name))
                .map(|id| &world[id])
                .zip(saved.steps.get(name))
                && actor.is_walker
                && actor.numbers().next() == Some(&number)
            {
                let step = find_step(value, then, &rooms_of(actor));
                let why = || {
                    outdated(format!(
                        "the steps of `{name}` have changed, and it is not clear which one was reached"
                    ))
                };
                values.push((
                    Variable::Number(number.clone()),
                    step.ok_or_else(why)? as i64,
                ));
                continue;
            }
            // An edit may have made the game count fewer arrivals.
            let highest = number.name.counted_vertex().map(|_| number.high);
            let value = number
                .value_spelt(value)
                .or(highest)
                .ok_or_else(|| outdated(format!("`{name}` cannot be {value}")))?;
            values.push((Variable::Number(number.clone()), value));
        }
        let mut seen = Vec::new();
        for (id, names) in &saved.seen {
            let Some(item) = world.id(&Name::new(id)) else {
                continue;
            };
            let nouns = world.names_of(item).map(|(noun, _)| noun);
            // A name may have been saved with an article that the game's language now parts from it.
            let bare = names
                .iter()
                .filter_map(|name| Some(game.language().split_article(name)?.1));
            let names = BTreeSet::from_iter(bare.chain(names.iter().map(String::as_str)));
            seen.extend(
                nouns.filter(|&noun| names.contains(world.name(noun).spellings[0].as_str())),
            );
        }
        Ok((machine.state_at(vertex, values), seen))
    }
}

fn rooms_of(actor: &Item) -> Vec<String> {
    let name = |place: &Place| {
        if let Place::Room(_, room) = place {
            room.to_string()
        } else {
            "nowhere".to_owned()
        }
    };
    actor.places.iter().map(name).collect()
}

/// Finds a saved step, such as "step 3", among the present ones, if only one of them can be meant.
fn find_step(saved: &str, then: &[String], now: &[String]) -> Option<usize> {
    let at = saved
        .strip_prefix("step ")?
        .parse::<usize>()
        .ok()?
        .checked_sub(1)?;
    let (so_far, room) = (then.get(..=at)?, then.get(at)?);
    let count = |steps: &[String]| steps.iter().filter(|step| *step == room).count();
    match (count(then), count(now)) {
        (before, after) if before == after && now.starts_with(so_far) => Some(at),
        _ if now.starts_with(then) => Some(at),
        (1, 1) => now.iter().position(|step| step == room),
        _ => None,
    }
}
