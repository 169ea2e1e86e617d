//! Finds the written vertex whose source a finding points into.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::front::Game;
use crate::model::program::VertexId;
use crate::support::diagnostic::Diagnostic;

pub(super) struct Owners<'g> {
    /// For each file's name, its stretches in the order of their starts.
    stretches: BTreeMap<&'g str, Vec<Stretch>>,
}

/// A stretch of a file. It ends early if another starts within its range.
struct Stretch {
    range: Range<usize>,
    owner: Option<VertexId>,
}

impl<'g> Owners<'g> {
    pub(super) fn new(game: &'g Game) -> Self {
        let mut stretches = stretches_of_sections(game);
        if stretches.is_empty() {
            stretches = stretches_of_forms(game);
        }
        for in_file in stretches.values_mut() {
            in_file.sort_by_key(|stretch| stretch.range.start);
        }
        Self { stretches }
    }

    pub(super) fn owner_of(&self, finding: &Diagnostic) -> Option<VertexId> {
        let stretches = self.stretches.get(finding.file()?)?;
        let offset = finding.excerpt()?.offset;
        let begun_count = stretches.partition_point(|stretch| stretch.range.start <= offset);
        let last_begun = stretches[..begun_count].last()?;
        if !last_begun.range.contains(&offset) {
            return None;
        }
        last_begun.owner
    }
}

fn stretches_of_sections(game: &Game) -> BTreeMap<&str, Vec<Stretch>> {
    let mut stretches: BTreeMap<&str, Vec<Stretch>> = BTreeMap::new();
    for section in game.front_end.sections() {
        let heading = game.locate(section.heading);
        let in_file = stretches.entry(heading.source.name()).or_default();
        in_file.push(Stretch {
            range: heading.span.start()..usize::MAX,
            owner: section.vertex.and_then(|name| game.id(&name)),
        });
    }
    stretches
}

fn stretches_of_forms(game: &Game) -> BTreeMap<&str, Vec<Stretch>> {
    let mut stretches = BTreeMap::new();
    for (file, vertexes) in game.levels() {
        let mut in_file = Vec::new();
        for vertex in vertexes {
            in_file.push(Stretch {
                range: game.whole_span(vertex).range(),
                owner: Some(vertex),
            });
        }
        stretches.insert(file.source.name(), in_file);
    }
    stretches
}
