//! The front end for stories that are written in Ink.
//!
//! `read` turns each file into a syntax tree. `compile` resolves its names and weaves into one control-flow graph, with
//! each function inlined. `variables` gives each variable a type and a range. `lower` walks the graph, and makes a
//! page of each set of choices and a transient vertex of each branch between them. `findings` looks back from a search.

mod assertions;
mod ast;
mod compile;
mod directives;
mod expressions;
mod findings;
mod graph;
mod lower;
mod names;
mod parse;
mod problems;
mod read;
mod read_braces;
mod read_expression;
mod statements;
mod variables;
mod vertexes;

use std::sync::Arc;

use super::levels::ForeignProse;
use super::levels::core::{LoweredVertex, Notes};
use super::{Assertion, AssertionMode, FrontEnd, Level, ParsedFile};
use crate::front::levels::flow::UnlinkedLogic;
use crate::model::program::{LevelLogic, Name};
use crate::support::diagnostic::Source;
use ast::File;
use findings::Story;
use problems::Problems;
pub(crate) use read::includes;

pub(crate) struct LoweredStory {
    /// There is a level for each file. The first has all the vertexes, since a story's flow takes no notice of files.
    pub(crate) levels: Vec<Arc<Level>>,
    /// A story with an error has none.
    pub(crate) front_end: Option<Arc<dyn FrontEnd>>,
}

/// `files` has the name and the bytes of the main file, and then those of all that it includes.
pub(crate) fn lower(files: &[(&str, &[u8])], kept: &[Name], mode: AssertionMode) -> LoweredStory {
    let mut unreadable = Vec::new();
    let decode = |&(name, bytes): &(&str, &[u8])| {
        Source::decode(name, bytes).map_err(|error| unreadable.push(error))
    };
    let sources = Vec::from_iter(files.iter().map(decode).map(Result::unwrap_or_default));
    let problems = Problems::new(&sources);
    let trees = Vec::from_iter(
        sources
            .iter()
            .enumerate()
            .map(|(at, source)| read::read(at, source, mode, &problems)),
    );
    let mut notes = Notes {
        has_assertions: trees.iter().any(|tree| tree.has_omitted_assertions),
        ..Notes::default()
    };
    let lowered = unreadable
        .is_empty()
        .then(|| lower_trees(&trees, &sources, kept, &problems, &mut notes))
        .flatten();
    let (mut diagnostics, is_whole) = ([unreadable, problems.finish()].concat(), lowered.is_some());
    let (vertexes, front_end) = lowered
        .map(|(vertexes, story)| (vertexes, Some(Arc::new(story) as Arc<dyn FrontEnd>)))
        .unwrap_or_default();
    let mut vertexes = vertexes
        .into_iter()
        .map(|vertex| (vertex.logic, (vertex.prose, vertex.origins)));
    let level = |(number, (source, tree)): (u32, (Source, &File))| {
        let (vertexes, (prose, origins)) = vertexes.by_ref().collect();
        let (markup, texts) = tree.prose(&source);
        let file = ParsedFile::foreign(
            number,
            source,
            is_whole,
            std::mem::take(&mut diagnostics),
            ForeignProse { markup, texts },
        );
        let logic = UnlinkedLogic {
            logic: Arc::new(LevelLogic { vertexes }),
            ..UnlinkedLogic::default()
        };
        let (file, logic, prose) = (Arc::new(file), Arc::new(logic), Arc::new(prose));
        Arc::new(Level {
            file,
            logic,
            prose,
            origins,
            notes: std::mem::take(&mut notes),
            ..Level::default()
        })
    };
    let levels = (0..)
        .zip(sources.into_iter().zip(&trees))
        .map(level)
        .collect();
    LoweredStory { levels, front_end }
}

/// Each step runs only if those before it found no error, which would give rise to many more.
fn lower_trees(
    trees: &[File],
    sources: &[Source],
    kept: &[Name],
    problems: &Problems<'_>,
    notes: &mut Notes,
) -> Option<(Vec<LoweredVertex>, Story)> {
    let graph = problems
        .is_empty()
        .then(|| compile::compile(trees, sources, problems))?;
    let variables = problems
        .is_empty()
        .then(|| variables::Variables::new(&graph, kept, problems))?;
    let (vertexes, source_map) = problems
        .is_empty()
        .then(|| lower::lower(&graph, &variables, problems))?;
    for compiled in &graph.assertions {
        let term = compiled.sought_everywhere.as_ref();
        let assertion = Assertion {
            kind: compiled.kind,
            reason: None,
            sought_everywhere: term.map(|term| variables.truth(term, compiled.origin)),
        };
        notes.assertions.insert(compiled.origin, assertion);
    }
    let numbers = variables.numbers();
    problems
        .is_empty()
        .then(|| (vertexes, Story::new(graph, source_map, numbers)))
}
