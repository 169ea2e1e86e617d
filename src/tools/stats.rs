//! Measures a game: its levels, its words, and what its properties cost.

use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::build::pipeline::Inputs;
use crate::front::{Game, ParsedFile, Quoting, variable_in_words};
use crate::model::machine::{Interpreter, message_text};
use crate::model::program::{Direction, LinkText, Message, Name, Placement, VertexId};
use crate::output::render::{PageGroup, PageSet, Renderer};
use crate::support::diagnostic::{Result, plain_text};
use crate::support::progress::{Progress, Stage};
use crate::verify::analysis::{
    Count, Engine, Explored, Extent, PageCost, Replay, Replayer, Search, property_costs,
};

/// A thread renders this many pages at a time.
const BATCH: usize = 1024;

/// The names of these fields are those of the JSON.
#[derive(Serialize)]
pub(crate) struct Stats {
    #[serde(flatten)]
    pub(crate) total: Size,
    pub(crate) levels: Vec<LevelStats>,
    pub(crate) shortest_win: Option<Win>,
    pub(crate) items: Vec<PropertyStats>,
    pub(crate) properties: Vec<PropertyStats>,
}

#[derive(Serialize)]
pub(crate) struct LevelStats {
    pub(crate) file: String,
    #[serde(flatten)]
    pub(crate) size: Size,
}

/// What is not known of a very large game is `None`.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Size {
    pub(crate) vertexes: u64,
    #[serde(serialize_with = "as_number")]
    pub(crate) states: Option<Count>,
    pub(crate) entry_sets: Option<u64>,
    pub(crate) pages: Option<u64>,
    pub(crate) bytes: Option<u64>,
    pub(crate) words: u64,
}

fn as_number<S: Serializer>(
    count: &Option<Count>,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    count.as_ref().map(Count::to_json).serialize(serializer)
}

#[derive(Serialize)]
pub(crate) struct Win {
    pub(crate) vertex: String,
    pub(crate) steps: u64,
    pub(crate) words: u64,
    /// If this is false, a shorter win may exist.
    pub(crate) shortest: bool,
}

#[derive(Serialize)]
pub(crate) struct PropertyStats {
    pub(crate) name: String,
    pub(crate) pages: Option<u64>,
    pub(crate) factor: f64,
    pub(crate) factor_where_held: f64,
}

impl Stats {
    pub(crate) fn new(
        game: &Game,
        search: &Search,
        extent: &Extent,
        engine: &dyn Engine,
        inputs: &Inputs,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let level = |(file, vertexes): (&ParsedFile, Vec<VertexId>)| LevelStats {
            file: file.source.name().to_owned(),
            size: Size {
                vertexes: vertexes.len() as u64,
                words: words_written(file),
                ..Size::default()
            },
        };
        let mut levels = Vec::from_iter(game.levels().map(level));
        let costs = match search.explored() {
            Some(explored) => {
                measure_pages(explored, &inputs.page_set(explored)?, &mut levels, progress)
            }
            None => measure_states(game, search, &mut levels),
        };
        let sum = |part: fn(&Size) -> Option<u64>| {
            levels
                .iter()
                .map(|level| part(&level.size))
                .sum::<Option<u64>>()
        };
        let total = Size {
            vertexes: game.written().count() as u64,
            states: Some(extent.states.clone()),
            entry_sets: sum(|size| size.entry_sets),
            pages: sum(|size| size.pages).or(extent.pages),
            bytes: sum(|size| size.bytes),
            words: levels.iter().map(|level| level.size.words).sum(),
        };
        let (items, properties) = costs
            .into_iter()
            .partition(|cost| game.world().id(&Name::new(&cost.name)).is_some());
        let wins = inputs.criteria.endings_in(game).wins;
        let replayer = Replayer::new(game, engine);
        let shortest_win = replayer
            .play_to_any(&wins)
            .map(|replay| measure_win(game, replayer.machine(), &replay));
        Ok(Self {
            total,
            levels,
            shortest_win,
            items,
            properties,
        })
    }
}

/// Without a list of the states there are no pages to measure, so the factors are those of states.
fn measure_states(game: &Game, search: &Search, levels: &mut [LevelStats]) -> Vec<PropertyStats> {
    let logic = &game.program.logic;
    let vertexes = Vec::from_iter(
        logic
            .levels()
            .map(|level| logic.numbers_in(level).map(VertexId).collect()),
    );
    let Some(counts) = search.state_counts(&vertexes, true) else {
        return Vec::new();
    };
    levels
        .iter_mut()
        .zip(counts.groups)
        .for_each(|(level, states)| level.size.states = Some(states));
    let factors = counts.factors.into_iter();
    factors
        .map(|it| PropertyStats {
            name: variable_in_words(&it.name, Quoting::Plain),
            pages: None,
            factor: it.overall,
            factor_where_held: it.where_held,
        })
        .collect()
}

fn measure_pages(
    explored: &Explored,
    page_set: &PageSet<'_>,
    levels: &mut [LevelStats],
    progress: &dyn Progress,
) -> Vec<PropertyStats> {
    for (LevelStats { size, .. }, reached) in levels.iter_mut().zip(&explored.space.levels) {
        let exploration = reached.as_ref().map(|level| &level.exploration);
        size.states = Some(
            reached
                .as_ref()
                .map_or(0, |level| level.state_count())
                .into(),
        );
        size.entry_sets = Some(exploration.map_or(0, |level| level.entries.state_count()));
        (size.pages, size.bytes) = (Some(0), Some(0));
    }
    let counts = page_set.counts();
    let total: u64 = counts.iter().sum();
    progress.begin(Stage::Analysing, Some(total));
    let sizes: Vec<u64> = page_set
        .groups
        .par_iter()
        .map(|group| bytes(page_set, group, progress))
        .collect();
    for ((group, pages), bytes) in page_set.groups.iter().zip(counts).zip(sizes) {
        let size = &mut levels[group.origin.0.0].size;
        (size.pages, size.bytes) = (
            size.pages.map(|sum| sum + pages),
            size.bytes.map(|sum| sum + bytes),
        );
    }
    progress.begin(Stage::Analysing, None);
    let factor = |pages: u64, of: u64| of as f64 / of.saturating_sub(pages).max(1) as f64;
    let property = |PageCost {
                        name,
                        pages,
                        pages_where_held,
                    }: PageCost<'_>| PropertyStats {
        name: variable_in_words(name, Quoting::Plain),
        pages: Some(pages),
        factor: factor(pages, total),
        factor_where_held: factor(pages, pages_where_held),
    };
    property_costs(explored).into_iter().map(property).collect()
}

fn bytes<'a>(page_set: &'a PageSet<'a>, group: &PageGroup<'a>, progress: &dyn Progress) -> u64 {
    let pages = page_set.open(group);
    let measure = |(renderer, html): &mut (Renderer<'a>, String), first: usize| {
        let batch = first..pages.len().min(first + BATCH);
        progress.advance(batch.len() as u64);
        let size = |index: usize| {
            renderer.render(&pages, index, html);
            html.len() as u64
        };
        batch.map(size).sum::<u64>()
    };
    let batches = (0..pages.len()).into_par_iter().step_by(BATCH);
    batches
        .map_init(|| (Renderer::new(page_set), String::new()), measure)
        .sum()
}

/// Counts words as a word processor does, except that a lone dash is no word.
fn words(html: &str) -> u64 {
    plain_text(html)
        .split(' ')
        .filter(|word| word.chars().any(char::is_alphanumeric))
        .count() as u64
}

/// The letters of the compass are signs, not words.
fn words_written(file: &ParsedFile) -> u64 {
    let count = |text: &str| {
        if Direction::from_label(text).is_some() {
            0
        } else {
            words(text)
        }
    };
    file.strings().par_iter().map(|text| count(text)).sum()
}

/// Counts all that is on each page of the play, as often as the player comes to it.
fn measure_win(game: &Game, machine: &Interpreter, replay: &Replay) -> Win {
    let (mut count, mut message): (u64, Option<&Message>) = (0, None);
    for (at, state) in replay.states.iter().enumerate() {
        let page = machine
            .code(state.vertex)
            .view(game.prose(state.vertex), state.row());
        let links = page
            .links
            .iter()
            .filter(|shown| shown.link.direction().is_none());
        let link_words = links.map(|shown| match shown.text {
            LinkText {
                placement: Placement::Apart,
                prefix,
                suffix,
                ..
            } => words(&format!("{prefix}{}{suffix}", shown.label)),
            LinkText {
                placement: Placement::Beside(short),
                ..
            } => words(short),
            _ => 0,
        });
        count += message
            .and_then(|message| message_text(message, &machine.values(state)))
            .map_or(0, |text| words(&text))
            + words(&page.text())
            + page
                .items
                .iter()
                .map(|(_, item)| words(&item.html))
                .chain(link_words)
                .sum::<u64>();
        message = replay
            .moves
            .get(at)
            .and_then(|&(vertex, link)| game.prose(vertex).link(link).message.as_ref());
    }
    let vertex = game.name(replay.end().vertex).to_owned();
    Win {
        vertex,
        steps: replay.route.labels.len() as u64,
        words: count,
        shortest: replay.route.is_shortest,
    }
}
