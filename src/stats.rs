//! Measures a game: its levels, its words, and what its properties cost.

use rayon::prelude::*;
use serde::Serialize;

use crate::analysis::{Explored, Graph, PageCost, Routes, property_costs};
use crate::diagnostic::{Result, plain_text};
use crate::front::{Game, ParsedFile};
use crate::machine::message_text;
use crate::pipeline::Inputs;
use crate::program::{Direction, LinkText, Message, Name, Placement, VertexId};
use crate::progress::{Progress, Stage};
use crate::render::{PageGroup, PageSet, Renderer};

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

#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Size {
    pub(crate) vertexes: u64,
    pub(crate) states: u64,
    pub(crate) entry_sets: u64,
    pub(crate) pages: u64,
    pub(crate) bytes: u64,
    pub(crate) words: u64,
}

#[derive(Serialize)]
pub(crate) struct Win {
    pub(crate) vertex: String,
    pub(crate) steps: u64,
    pub(crate) words: u64,
}

#[derive(Serialize)]
pub(crate) struct PropertyStats {
    pub(crate) name: String,
    pub(crate) pages: u64,
    pub(crate) factor: f64,
    pub(crate) factor_where_held: f64,
}

impl Stats {
    pub(crate) fn new(explored: &Explored, inputs: &Inputs, progress: &dyn Progress) -> Result<Self> {
        let page_set = inputs.page_set(explored)?;
        let levels = levels(explored, &page_set, progress);
        let sum = |part: fn(&Size) -> u64| levels.iter().map(|level| part(&level.size)).sum();
        let total = Size {
            vertexes: sum(|size| size.vertexes),
            states: sum(|size| size.states),
            entry_sets: sum(|size| size.entry_sets),
            pages: sum(|size| size.pages),
            bytes: sum(|size| size.bytes),
            words: sum(|size| size.words),
        };
        progress.begin(Stage::Analysing, None);
        let graph = Graph::new(explored);
        let wins: Vec<VertexId> =
            inputs.criteria.win.iter().filter_map(|win| explored.game.id(&win.name)).collect();
        let factor = |pages: u64, of: u64| of as f64 / (of - pages) as f64;
        let property = |PageCost { name, pages, pages_where_held }: PageCost<'_>| PropertyStats {
            name: name.to_owned(),
            pages,
            factor: factor(pages, total.pages),
            factor_where_held: factor(pages, pages_where_held),
        };
        let is_item = |cost: &PropertyStats| explored.game.world().id(&Name::new(&cost.name)).is_some();
        let (items, properties) = property_costs(&graph).into_iter().map(property).partition(is_item);
        let shortest_win = shortest_win(&explored.game, &graph, wins);
        Ok(Self { total, levels, shortest_win, items, properties })
    }
}

fn levels(explored: &Explored, page_set: &PageSet<'_>, progress: &dyn Progress) -> Vec<LevelStats> {
    let game = &*explored.game;
    let mut levels = Vec::new();
    for ((file, vertexes), reached) in game.levels().zip(&explored.space.levels) {
        let mut size =
            Size { vertexes: vertexes.len() as u64, words: words_written(file), ..Size::default() };
        if let Some(level) = reached {
            size.states = level.exploration.state_count();
            size.entry_sets = level.exploration.entries.state_count();
        }
        levels.push(LevelStats { file: file.source.name().to_owned(), size });
    }
    let counts = page_set.counts();
    progress.begin(Stage::Analysing, Some(counts.iter().sum()));
    let sizes: Vec<u64> = page_set.groups.par_iter().map(|group| bytes(page_set, group, progress)).collect();
    for ((group, pages), bytes) in page_set.groups.iter().zip(counts).zip(sizes) {
        let size = &mut levels[group.origin.0.0].size;
        (size.pages, size.bytes) = (size.pages + pages, size.bytes + bytes);
    }
    levels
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
    batches.map_init(|| (Renderer::new(page_set), String::new()), measure).sum()
}

/// Counts words as a word processor does, except that a lone dash is no word.
fn words(html: &str) -> u64 {
    plain_text(html).split(' ').filter(|word| word.chars().any(char::is_alphanumeric)).count() as u64
}

/// The letters of the compass are signs, not words.
fn words_written(file: &ParsedFile) -> u64 {
    let count = |text: &str| if Direction::from_label(text).is_some() { 0 } else { words(text) };
    file.strings().par_iter().map(|text| count(text)).sum()
}

/// Counts all that is on each page of the play, as often as the player comes to it.
fn shortest_win(game: &Game, graph: &Graph<'_>, wins: Vec<VertexId>) -> Option<Win> {
    let routes = (!wins.is_empty()).then(|| Routes::new(graph))?;
    let goal = routes.nearest(wins, |_, _| true)?;
    let moves = routes.moves(goal);
    let (mut count, mut message): (u64, Option<&Message>) = (0, None);
    for (state, taken) in moves.iter().map(|&(state, link)| (state, Some(link))).chain([(goal, None)]) {
        let (vertex, row) = graph.state(state);
        let (page, mut text) = (vertex.code.view(game.prose(vertex.id), row), String::new());
        page.visit_text(|_| true, |inline| text.extend(inline.html()));
        let links = page.links.iter().filter(|shown| shown.link.direction().is_none());
        let link_words = links.map(|shown| match shown.text {
            LinkText { placement: Placement::Apart, prefix, label, suffix, .. } => {
                words(&format!("{prefix}{label}{suffix}"))
            }
            LinkText { placement: Placement::Beside(short), .. } => words(short),
            _ => 0,
        });
        count += message.map_or(0, |message| words(&message_text(message, &vertex.code.layout().read(row))))
            + words(&text)
            + page.items.iter().map(|(_, item)| words(&item.html)).chain(link_words).sum::<u64>();
        message = taken.and_then(|link| game.prose(vertex.id).link(link).message.as_ref());
    }
    let vertex = game.logic(graph.state(goal).0.id).name.to_string();
    Some(Win { vertex, steps: moves.len() as u64, words: count })
}
