//! The player's data files: one for each level, one for the game, and one that lists the others.

use std::sync::Arc;

use super::LevelProgram;
use super::encode::Encoder;
use super::table::{Node, Table};
use crate::model::machine::StateLayout;
use crate::model::program::{
    Direction, GameLogic, Number, OpenDeclarations, Renames, VertexId, VertexName,
};
use crate::output::render::{COMPASS, Messages, PageSettings};
use crate::support::digest::Digest;
use crate::support::fingerprint::Shared;

/// A script that is still open in a browser refuses data of any other version.
const DATA_FORMAT: usize = 6;

pub(crate) struct DataFile {
    pub(super) name: String,
    pub(super) text: Arc<str>,
}

impl DataFile {
    /// A file that is named after its content never changes, so a browser may keep it for good.
    fn named_after(text: String) -> Self {
        Self {
            name: format!("{}.js", Digest::of_bytes(text.as_bytes())),
            text: text.into(),
        }
    }

    /// The one file with a fixed name, which lists the others.
    pub(super) fn latest(game: &Self, levels: &[Arc<Self>], logic_stamp: &str) -> Self {
        let mut table = Table::default();
        let fields = [
            ("format", Some(table.index(DATA_FORMAT))),
            ("logic", Some(table.text(logic_stamp))),
            ("game", Some(table.text(&game.name))),
            (
                "levels",
                Some(table.texts(levels.iter().map(|level| level.name.as_str()))),
            ),
        ];
        let root = table.record(fields);
        Self {
            name: "latest.js".to_owned(),
            text: table.into_script(root).into(),
        }
    }

    /// A level's file names its variables and its targets, so it stays the same when another level
    /// changes.
    pub(crate) fn of_level(level: &LevelProgram) -> Self {
        let mut encoder = Encoder::default();
        let positions = 0..level.logic.vertexes.len();
        let root = encoder.list_of(positions, |encoder, position| {
            encoder.vertex(level, position)
        });
        Self::named_after(encoder.table.into_script(root))
    }

    /// All that belongs to no one level.
    pub(crate) fn of_game(
        logic: &GameLogic,
        start: VertexId,
        numbers: &[Shared<Number>],
        open: &OpenDeclarations,
        settings: &PageSettings,
    ) -> Self {
        let mut encoder = Encoder::default();
        let mut numbers = numbers.to_vec();
        numbers.sort();
        let numbers = encoder.list_of(&numbers, |encoder, number| encoder.number(number));

        // A vertex that is in no list is taken to be in the level of the vertex that its name
        // starts with, as all those of a knot are, or else in the largest level. A block map has up
        // to 65,025, which every player would have to load first.
        let levels = logic.levels();
        let largest = levels
            .max_by_key(|&level| logic.id_range(level).len())
            .expect("a game has a level");
        let usual_level = |name: &VertexName| {
            let stem = name
                .as_str()
                .split_once('[')
                .and_then(|(stem, _)| logic.id(&VertexName::new(stem)));
            stem.map_or(largest, |stem| logic.level(stem))
        };
        let vertexes = encoder.list_of(logic.levels(), |encoder, level| {
            let listed = logic
                .vertexes_in(level)
                .filter(|vertex| usual_level(&vertex.name) != level);
            encoder
                .table
                .texts(listed.map(|vertex| vertex.name.as_str()))
        });
        let compass = encoder.list_of(COMPASS, |encoder, row| {
            encoder.list_of(row, |encoder, cell| {
                compass_cell(&mut encoder.table, cell, settings)
            })
        });
        let endings = encoder.list_of(
            settings.wins.iter().chain(&settings.losses),
            |encoder, name| {
                let classes = settings.ending_classes(name).unwrap_or_default();
                let mark = settings.ending_mark_at(name).unwrap_or_default();
                encoder.table.texts([name.as_str(), classes, &mark])
            },
        );

        let renamed = renamed(&mut encoder, logic, &settings.renames);
        let open = encoder.declarations(open);
        let mut table = encoder.table;
        let fields = [
            ("start", Some(table.text(logic[start].name.as_str()))),
            ("numbers", Some(numbers)),
            ("open", Some(open)),
            ("renamed", Some(renamed)),
            (
                "endOfStory",
                settings
                    .story
                    .as_ref()
                    .map(|_| table.text(&settings.ending_mark(false))),
            ),
            ("vertexes", Some(vertexes)),
            ("largestLevel", Some(table.index(largest.0))),
            ("compass", Some(compass)),
            ("compassStart", Some(table.text(settings.compass_start()))),
            ("endings", Some(endings)),
            (
                "hasInlineMessages",
                table.flag(settings.messages == Messages::Inline),
            ),
            (
                "title",
                settings.title.as_deref().map(|title| table.text(title)),
            ),
            ("continueText", Some(table.text(&settings.continue_text))),
            ("restart", Some(table.text(&settings.restart_link("")))),
        ];
        let root = table.record(fields);
        Self::named_after(table.into_script(root))
    }
}

/// The renames, and the present spellings of the vertexes and the properties that they touch. The
/// script has no other list of those.
fn renamed(encoder: &mut Encoder, logic: &GameLogic, renames: &Renames) -> Node {
    let pairs = encoder.list_of(renames.entries(), |encoder, entry| {
        encoder.table.texts([&*entry.old, &*entry.new])
    });
    let mut vertexes = Vec::new();
    let mut layout = StateLayout::from_iter([]);
    if !renames.is_empty() {
        vertexes.extend(logic.vertexes().map(|vertex| vertex.name.as_str()));
        layout = StateLayout::covering(logic.vertexes(), []);
    }
    let variables = layout.fields().map(|(variable, _)| variable);
    let properties = variables.filter(|variable| variable.number().is_none());
    let properties = properties.map(|property| property.name().as_str());
    let is_renamed = |spelling: &&str| renames.first_spelling(spelling) != *spelling;
    let table = &mut encoder.table;
    let fields = [
        ("pairs", Some(pairs)),
        ("separators", Some(table.text(renames.separators()))),
        (
            "vertexes",
            Some(table.texts(vertexes.into_iter().filter(is_renamed))),
        ),
        (
            "properties",
            Some(table.texts(properties.filter(is_renamed))),
        ),
    ];
    table.record(fields)
}

fn compass_cell(table: &mut Table, direction: Option<Direction>, settings: &PageSettings) -> Node {
    let Some(direction) = direction else {
        return table.record([]);
    };
    let words = settings.compass_words(direction);
    let fields = [
        ("direction", Some(table.text(direction.label()))),
        ("label", Some(table.text(&words.label))),
        ("spoken", Some(table.text(&words.spoken))),
    ];
    table.record(fields)
}
