//! Measures a game: its levels, its words, and what its properties cost.

use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::build::pipeline::Inputs;
use crate::front::{Game, ParsedFile, Quoting, variable_in_words};
use crate::model::machine::{Interpreter, Move, Page, PageLink, message_text};
use crate::model::program::{Direction, Message, Name, Placement, VertexId};
use crate::output::render::{PageGroup, PageSet, Renderer};
use crate::support::diagnostic::{Result, plain_text};
use crate::support::progress::{Progress, Stage};
use crate::verify::analysis::{
    Count, Engine, EngineKind, Explored, Extent, PageCost, Replay, Replayer, Search, property_costs,
};

/// A thread renders this many pages at a time.
const BATCH_SIZE: usize = 1024;

/// A game's figures. The field names of these types are the keys of `advgen stats --json`.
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

/// The size of a level or of a whole game. A figure is `None` if the game is too large to know it.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Size {
    pub(crate) vertexes: u64,
    #[serde(serialize_with = "serialize_count")]
    pub(crate) states: Option<Count>,
    /// The number of different states in which players enter a level.
    pub(crate) entry_sets: Option<u64>,
    pub(crate) pages: Option<u64>,
    pub(crate) bytes: Option<u64>,
    /// The number of words that the author wrote.
    pub(crate) words: u64,
}

fn serialize_count<S: Serializer>(
    count: &Option<Count>,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    count.as_ref().map(Count::to_json).serialize(serializer)
}

/// A play that ends in a win.
#[derive(Serialize)]
pub(crate) struct Win {
    pub(crate) vertex: String,
    pub(crate) steps: u64,
    /// The number of words that the player is shown on the way.
    pub(crate) words: u64,
    /// If this is false, a shorter win may exist.
    pub(crate) shortest: bool,
}

/// What a property, a number or an item costs.
#[derive(Serialize)]
pub(crate) struct PropertyStats {
    pub(crate) name: String,
    /// The number of pages that differ from another page only in this variable.
    pub(crate) pages: Option<u64>,
    /// How many times larger the variable makes the whole game.
    pub(crate) factor: f64,
    /// The same factor for only the part of the game in which some player holds the variable.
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
        let mut levels = measure_sources(game);
        let costs = match search.explored() {
            Some(explored) => {
                let page_set = inputs.page_set(explored)?;
                add_explored_states(explored, &mut levels);
                let page_count = add_pages(&page_set, &mut levels, progress);
                property_costs(explored)
                    .iter()
                    .map(|cost| stats_of_cost(cost, page_count))
                    .collect()
            }
            None => measure_without_pages(game, search, &mut levels),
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
            total: total_size(game, extent, &levels),
            levels,
            shortest_win,
            items,
            properties,
        })
    }
}

/// Gives each level the figures that its source alone decides.
fn measure_sources(game: &Game) -> Vec<LevelStats> {
    game.levels()
        .map(|(file, vertexes)| LevelStats {
            file: file.source.name().to_owned(),
            size: Size {
                vertexes: vertexes.len() as u64,
                words: words_in_file(file),
                ..Size::default()
            },
        })
        .collect()
}

fn total_size(game: &Game, extent: &Extent, levels: &[LevelStats]) -> Size {
    let pages: Option<u64> = levels.iter().map(|level| level.size.pages).sum();
    Size {
        vertexes: game.written().count() as u64,
        states: (extent.engine != EngineKind::Backward).then(|| extent.states.clone()),
        entry_sets: levels.iter().map(|level| level.size.entry_sets).sum(),
        pages: pages.or(extent.pages),
        bytes: levels.iter().map(|level| level.size.bytes).sum(),
        words: levels.iter().map(|level| level.size.words).sum(),
    }
}

/// Adds each level's number of states, and gives the costs of the variables. This is for a search
/// that has no list of the states, and so no pages to measure. Its factors are those of states.
fn measure_without_pages(
    game: &Game,
    search: &Search,
    levels: &mut [LevelStats],
) -> Vec<PropertyStats> {
    let logic = &game.program.logic;
    let vertexes_by_level: Vec<Vec<VertexId>> = logic
        .levels()
        .map(|level| logic.id_range(level).map(VertexId).collect())
        .collect();
    let Some(counts) = search.state_counts(&vertexes_by_level, true) else {
        return Vec::new();
    };
    for (level, states) in levels.iter_mut().zip(counts.groups) {
        level.size.states = Some(states);
    }
    counts
        .factors
        .into_iter()
        .map(|factor| PropertyStats {
            name: variable_in_words(&factor.name, Quoting::Plain),
            pages: None,
            factor: factor.overall,
            factor_where_held: factor.where_held,
        })
        .collect()
}

/// Adds each level's numbers of states and of entry sets. A level that no player reaches has none.
fn add_explored_states(explored: &Explored, levels: &mut [LevelStats]) {
    for (level, reached) in levels.iter_mut().zip(&explored.space.levels) {
        let reached = reached.as_ref();
        let states = reached.map_or(0, |reached| reached.state_count());
        let entry_sets = reached.map_or(0, |reached| reached.exploration.entries.state_count());
        level.size.states = Some(states.into());
        level.size.entry_sets = Some(entry_sets);
    }
}

/// Renders every page, to add each level's numbers of pages and bytes. Gives the number of all
/// pages.
fn add_pages(page_set: &PageSet<'_>, levels: &mut [LevelStats], progress: &dyn Progress) -> u64 {
    let pages_by_group = page_set.counts();
    let page_count: u64 = pages_by_group.iter().sum();
    progress.begin(Stage::Analysing, Some(page_count));
    let bytes_by_group: Vec<u64> = page_set
        .groups
        .par_iter()
        .map(|group| rendered_bytes(page_set, group, progress))
        .collect();
    progress.begin(Stage::Analysing, None);

    let mut pages_by_level = vec![0; levels.len()];
    let mut bytes_by_level = vec![0; levels.len()];
    for (index, group) in page_set.groups.iter().enumerate() {
        let (level, _) = group.origin;
        pages_by_level[level.0] += pages_by_group[index];
        bytes_by_level[level.0] += bytes_by_group[index];
    }
    for (index, level) in levels.iter_mut().enumerate() {
        level.size.pages = Some(pages_by_level[index]);
        level.size.bytes = Some(bytes_by_level[index]);
    }
    page_count
}

/// The total size of a group's pages. Each thread reuses one renderer and one buffer.
fn rendered_bytes<'a>(
    page_set: &'a PageSet<'a>,
    group: &PageGroup<'a>,
    progress: &dyn Progress,
) -> u64 {
    let pages = page_set.open(group);
    let batch_starts = (0..pages.len()).into_par_iter().step_by(BATCH_SIZE);
    batch_starts
        .map_init(
            || (Renderer::new(page_set), String::new()),
            |(renderer, html), start| {
                let batch = start..pages.len().min(start + BATCH_SIZE);
                progress.advance(batch.len() as u64);
                let mut bytes = 0;
                for index in batch {
                    renderer.render(&pages, index, html);
                    bytes += html.len() as u64;
                }
                bytes
            },
        )
        .sum()
}

/// `page_count` is the number of pages of the whole game.
fn stats_of_cost(cost: &PageCost<'_>, page_count: u64) -> PropertyStats {
    PropertyStats {
        name: variable_in_words(cost.name, Quoting::Plain),
        pages: Some(cost.pages),
        factor: growth_factor(cost.pages, page_count),
        factor_where_held: growth_factor(cost.pages, cost.pages_where_held),
    }
}

/// How many times larger `total` is than it would be without `added` of its pages.
fn growth_factor(added: u64, total: u64) -> f64 {
    total as f64 / total.saturating_sub(added).max(1) as f64
}

/// Counts words as a word processor does, except that a lone dash is no word.
fn count_words(html: &str) -> u64 {
    plain_text(html)
        .split(' ')
        .filter(|word| word.chars().any(char::is_alphanumeric))
        .count() as u64
}

/// Counts the words in a file's strings. The letters of the compass are signs, and do not count.
fn words_in_file(file: &ParsedFile) -> u64 {
    file.strings()
        .par_iter()
        .filter(|text| Direction::from_label(text).is_none())
        .map(|text| count_words(text))
        .sum()
}

/// Counts all that is on each page of a winning play, as often as the player comes to the page.
fn measure_win(game: &Game, machine: &Interpreter, replay: &Replay) -> Win {
    let mut words = 0;
    // The message of the link that led to the state at hand.
    let mut message: Option<&Message> = None;
    for (index, state) in replay.states.iter().enumerate() {
        if let Some(message) = message
            && let Some(text) = message_text(message, &machine.values(state))
        {
            words += count_words(&text);
        }
        let page = machine
            .code(state.vertex)
            .view(game.prose(state.vertex), state.row());
        words += words_on_page(&page);
        if let Some(&Move { vertex, link }) = replay.moves.get(index) {
            message = game.prose(vertex).link(link).message.as_ref();
        }
    }
    Win {
        vertex: game.name(replay.end().vertex).to_owned(),
        steps: replay.route.labels.len() as u64,
        words,
        shortest: replay.route.is_shortest,
    }
}

fn words_on_page(page: &Page<'_>) -> u64 {
    let in_lists: u64 = page
        .items
        .iter()
        .map(|(_, item)| count_words(&item.html))
        .sum();
    let in_links: u64 = page.links.iter().map(words_of_link).sum();
    count_words(&page.text()) + in_lists + in_links
}

/// The words that a link adds to its page. A compass link is a sign, and the words of a link in the
/// running text are counted with that text.
fn words_of_link(shown: &PageLink<'_>) -> u64 {
    if shown.link.direction().is_some() {
        return 0;
    }
    let text = shown.text;
    match &text.placement {
        Placement::Apart => count_words(&format!("{}{}{}", text.prefix, shown.label, text.suffix)),
        Placement::Beside(short_label) => count_words(short_label),
        _ => 0,
    }
}
