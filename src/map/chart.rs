//! What a map shows, before anything has a place.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use crate::analysis::{Coverage, Ending, Explored};
use crate::diagnostic::{Diagnostic, Result, counted, plain_text};
use crate::front::Game;
use crate::pipeline::Inputs;
use crate::program::{Direction, VertexId};

pub(crate) struct Map {
    pub(super) title: String,
    pub(super) summary: String,
    /// A spot for each level, in the game's order.
    pub(super) overview: Chart,
    pub(super) levels: Vec<Chart>,
    /// Those that point outside any vertex.
    pub(super) findings: Vec<Diagnostic>,
}

/// A spot's position in its chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct SpotId(pub(super) usize);

#[derive(Default)]
pub(super) struct Chart {
    pub(super) spots: Vec<Spot>,
    /// By where they start and end, in the order written.
    pub(super) ways: IndexMap<(SpotId, SpotId), Way>,
    /// Where players come in.
    pub(super) entrance: Option<SpotId>,
    pub(super) findings: Vec<(SpotId, Diagnostic)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    Level(usize),
    Vertex(VertexId),
    /// A vertex of another level, with a link to or from this one.
    Neighbour(VertexId),
}

#[derive(Clone)]
pub(super) struct Spot {
    pub(super) subject: Subject,
    pub(super) name: String,
    /// Where it is written, or for a level how large it is.
    pub(super) detail: String,
    pub(super) pages: u64,
    pub(super) is_start: bool,
    pub(super) endings: Vec<Ending>,
    pub(super) findings: usize,
}

/// How freely a way can be taken. Of several links, the freest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
    Never,
    Sometimes,
    Always,
}

/// All the links from one spot to another.
#[derive(Clone)]
pub(super) struct Way {
    pub(super) labels: Vec<String>,
    pub(super) direction: Option<Direction>,
    pub(super) access: Access,
}

impl Spot {
    /// "12 pages · start · win".
    pub(super) fn caption(&self) -> String {
        let size = if self.pages == 0 { "unreached".to_owned() } else { counted(self.pages, "page") };
        let endings = self.endings.iter().map(|ending| if *ending == Ending::Win { "win" } else { "lose" });
        let parts = [size.as_str()].into_iter().chain(self.is_start.then_some("start")).chain(endings);
        parts.collect::<Vec<_>>().join(" · ")
    }
}

impl Chart {
    fn join(&mut self, ends: (SpotId, SpotId), way: &Way) {
        let empty = Way { labels: Vec::new(), direction: None, access: Access::Never };
        let all = self.ways.entry(ends).or_insert(empty);
        all.labels.extend_from_slice(&way.labels);
        (all.direction, all.access) = (all.direction.or(way.direction), all.access.max(way.access));
    }
}

impl Map {
    pub(crate) fn new(explored: &Explored, inputs: &Inputs, findings: Vec<Diagnostic>) -> Result<Self> {
        let game = &*explored.game;
        let mut spots = vertex_spots(explored, inputs)?;
        let levels: Vec<_> = game.levels().collect();
        let homes: Vec<(usize, SpotId)> = (levels.iter().enumerate())
            .flat_map(|(level, (_, vertexes))| (0..vertexes.len()).map(move |at| (level, SpotId(at))))
            .collect();
        let summary = [(levels.len() as u64, "level"), (spots.len() as u64, "vertex")];
        let pages = spots.iter().map(|spot| spot.pages).sum();
        let counts = summary.into_iter().chain([(pages, "page"), (findings.len() as u64, "finding")]);
        let mut map = Self {
            title: inputs.page_settings.title.clone().unwrap_or_else(|| "The game".to_owned()),
            summary: counts.map(|(count, noun)| counted(count, noun)).collect::<Vec<_>>().join(" · "),
            overview: Chart::default(),
            levels: levels.iter().map(|_| Chart::default()).collect(),
            findings: Vec::new(),
        };
        for finding in findings {
            let level = levels.iter().find(|(file, _)| Some(file.source.name()) == finding.file());
            match level.and_then(|(_, vertexes)| vertex_of(game, vertexes, &finding)) {
                Some(vertex) => {
                    spots[vertex.0].findings += 1;
                    map.levels[homes[vertex.0].0].findings.push((homes[vertex.0].1, finding));
                }
                None => map.findings.push(finding),
            }
        }
        for (at, ((file, vertexes), chart)) in levels.iter().zip(&mut map.levels).enumerate() {
            chart.spots = vertexes.iter().map(|vertex| spots[vertex.0].clone()).collect();
            chart.entrance = chart.spots.iter().position(|spot| spot.is_start).map(SpotId);
            map.overview.spots.push(level_spot(at, file.source.name(), &chart.spots));
        }
        map.overview.entrance = map.overview.spots.iter().position(|spot| spot.is_start).map(SpotId);
        map.add_ways(explored, &spots, &homes);
        Ok(map)
    }

    fn add_ways(&mut self, explored: &Explored, spots: &[Spot], homes: &[(usize, SpotId)]) {
        let (game, coverage) = (&*explored.game, Coverage::new(explored));
        let mut neighbours: BTreeMap<(usize, VertexId), SpotId> = BTreeMap::new();
        let mut neighbour = |chart: &mut Chart, level: usize, vertex: VertexId| {
            *neighbours.entry((level, vertex)).or_insert_with(|| {
                chart.spots.push(Spot { subject: Subject::Neighbour(vertex), ..spots[vertex.0].clone() });
                SpotId(chart.spots.len() - 1)
            })
        };
        for from in game.ids() {
            for (modifier, link, target) in game.logic(from).links() {
                let Some(to) = game.target(from, target).filter(|&to| to != from) else { continue };
                let access = match game.logic(from)[modifier].guard.is_empty() {
                    _ if !coverage.is_followed(from, modifier) => Access::Never,
                    true => Access::Always,
                    false => Access::Sometimes,
                };
                let labels = vec![plain_text(&game.prose(from).link(modifier).label)];
                let way = Way { labels, direction: link.direction, access };
                let ((here, start), (there, end)) = (homes[from.0], homes[to.0]);
                if here == there {
                    self.levels[here].join((start, end), &way);
                    continue;
                }
                let exit = neighbour(&mut self.levels[here], here, to);
                let entrance = neighbour(&mut self.levels[there], there, from);
                self.levels[here].join((start, exit), &way);
                self.levels[there].join((entrance, end), &way);
                self.levels[there].entrance.get_or_insert(entrance);
                self.overview.join((SpotId(here), SpotId(there)), &Way { direction: None, ..way });
            }
        }
    }
}

/// The one of a level's `vertexes` that a finding points into.
fn vertex_of(game: &Game, vertexes: &[VertexId], finding: &Diagnostic) -> Option<VertexId> {
    let offset = finding.excerpt()?.offset;
    vertexes[..vertexes.partition_point(|&vertex| game.whole_span(vertex).start() <= offset)]
        .last()
        .copied()
        .filter(|&vertex| offset < game.whole_span(vertex).end())
}

fn vertex_spots(explored: &Explored, inputs: &Inputs) -> Result<Vec<Spot>> {
    let (game, endings) = (&*explored.game, inputs.criteria.endings());
    let spot = |vertex: VertexId| {
        let name = &game.logic(vertex).name;
        Spot {
            subject: Subject::Vertex(vertex),
            name: name.to_string(),
            detail: game.locate(game.name_origin(vertex)).to_string(),
            pages: 0,
            is_start: game.program.start == Some(vertex),
            endings: endings.get(name).copied().into_iter().collect(),
            findings: 0,
        }
    };
    let mut spots: Vec<Spot> = game.ids().map(spot).collect();
    let page_set = inputs.page_set(explored)?;
    for (group, pages) in page_set.groups.iter().zip(page_set.counts()) {
        spots[game.id(group.origin.1).expect("an explored vertex exists").0].pages += pages;
    }
    Ok(spots)
}

fn level_spot(level: usize, file: &str, vertexes: &[Spot]) -> Spot {
    let has = |ending: &Ending| vertexes.iter().any(|vertex| vertex.endings.contains(ending));
    Spot {
        subject: Subject::Level(level),
        name: file.to_owned(),
        detail: counted(vertexes.len() as u64, "vertex"),
        pages: vertexes.iter().map(|vertex| vertex.pages).sum(),
        is_start: vertexes.iter().any(|vertex| vertex.is_start),
        endings: [Ending::Win, Ending::Lose].into_iter().filter(has).collect(),
        findings: vertexes.iter().map(|vertex| vertex.findings).sum(),
    }
}
