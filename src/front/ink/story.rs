//! Takes a whole story from the trees of its files to the drafts of its vertexes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::compile::{Context, Shuffling, compile};
use super::encode::Encoder;
use super::findings::Story;
use super::flatten::{Flat, flatten};
use super::graph::{Graph, Operation};
use super::host::Host;
use super::lower::{Draft, Prose, lower};
use super::probe;
use super::problems::Problems;
use super::syntax::Tree;
use super::typing::{Subject, Typed, assign_types};
use crate::front::syntax::Origin;
use crate::front::{Assertion, FrontEnd};
use crate::model::machine::seed_number;
use crate::model::program::Name;
use crate::support::diagnostic::Code;

/// To find one counter without end can bring others to light, but only so often.
const MAX_PROBES: usize = 3;

/// All that a story's logic depends on besides its trees.
pub(crate) struct StorySettings<'a> {
    /// The number of the main file.
    pub(crate) main_file: u32,
    pub(crate) host: &'a Host,
    /// Shuffles are left to chance in any case if the story needs the player.
    pub(crate) shuffling: Shuffling,
    pub(crate) kept: &'a [Name],
}

/// A story without its prose.
#[derive(Default)]
pub(crate) struct LoweredStory {
    pub(super) main_file: u32,
    /// These are in the order of their files.
    pub(super) drafts: Vec<Draft>,
    pub(super) problems: Problems,
    pub(super) assertions: BTreeMap<Origin, Assertion>,
    /// A story with an error has none.
    pub(crate) front_end: Option<Arc<dyn FrontEnd>>,
}

/// What earlier attempts to lower a story have found out.
struct Lessons {
    shuffling: Shuffling,
    unbounded: BTreeSet<Name>,
    probe_count: usize,
}

impl LoweredStory {
    /// The first tree is that of the main file. `prose` gives the text at a position in a file.
    pub(crate) fn new(
        trees: &[&Tree],
        settings: &StorySettings<'_>,
        prose: &dyn Fn(u32, usize) -> Arc<str>,
    ) -> Self {
        let mut lessons = Lessons {
            shuffling: settings.shuffling,
            unbounded: BTreeSet::new(),
            probe_count: 0,
        };
        loop {
            let mut story = Self {
                main_file: settings.main_file,
                ..Self::default()
            };
            let has_errors = trees.iter().any(|tree| tree.has_errors);
            if has_errors
                || story.attempt(
                    trees,
                    settings,
                    &|id| prose(id.file, id.index),
                    &mut lessons,
                )
            {
                return story;
            }
        }
    }

    /// Tells whether the result stands. If not, `lessons` has gained something.
    fn attempt(
        &mut self,
        trees: &[&Tree],
        settings: &StorySettings<'_>,
        prose: Prose<'_>,
        lessons: &mut Lessons,
    ) -> bool {
        let context = Context {
            host: settings.host,
            shuffling: lessons.shuffling,
            start: Origin {
                file: settings.main_file,
                ..Origin::default()
            },
            prose,
        };
        let compiled = compile(trees, context, &mut self.problems);
        if self.problems.has_error() {
            return true;
        }
        let (mut graph, Some(flat)) = flatten(compiled, &mut self.problems) else {
            return true;
        };
        let typed = assign_types(
            subject_of(&mut graph, flat, settings.kept),
            &lessons.unbounded,
        );
        if typed.relevance.is_some() && !graph.ordered_shuffles.is_empty() {
            lessons.shuffling = Shuffling::ByChance;
            return false;
        }
        let encoder = Encoder::new(&typed);
        self.add_assertions(&graph, &typed, &encoder);
        let lowered = lower(&graph, &typed, &encoder, &mut self.problems);
        if self.problems.has_error() {
            return true;
        }
        if lessons.probe_count < MAX_PROBES && probe::is_needed(&typed) {
            lessons.probe_count += 1;
            let unbounded = probe::find_unbounded(&lowered.drafts);
            if !unbounded.is_empty() {
                lessons.unbounded.extend(unbounded);
                return false;
            }
        }

        let mut numbers = encoder.numbers();
        let is_draw = |operation: &Operation| matches!(operation, Operation::Draw(it) if !encoder.is_dropped(it.into));
        if typed
            .subject
            .flat
            .code
            .nodes
            .iter()
            .any(|node| is_draw(&node.operation))
        {
            numbers.push(seed_number());
        }
        self.drafts = lowered.drafts;
        self.front_end = Some(Arc::new(Story {
            open: encoder.open_declarations(&graph.list_types),
            sources: lowered.sources,
            numbers,
            graph,
        }));
        true
    }

    fn add_assertions(&mut self, graph: &Graph, typed: &Typed, encoder: &Encoder<'_>) {
        let mut sought = typed.subject.sought_everywhere.iter();
        for assertion in &graph.assertions {
            let term = assertion
                .sought_everywhere
                .as_ref()
                .and_then(|_| sought.next());
            if term.is_some_and(|term| !encoder.is_closed(term)) {
                let message = "a condition about the whole story cannot use a value that the proof leaves open";
                self.problems
                    .error(assertion.origin, Code::Unsupported, message);
                continue;
            }
            let lowered = Assertion {
                kind: assertion.kind,
                reason: None,
                sought_everywhere: term.map(|term| encoder.truth(term)),
            };
            self.assertions.insert(assertion.origin, lowered);
        }
    }
}

/// Takes the variables out of the graph, which has no more use for them.
fn subject_of(graph: &mut Graph, flat: Flat, kept: &[Name]) -> Subject {
    let variables = std::mem::take(&mut graph.variables);
    let is_kept = |name: &Name| kept.iter().any(|it| it.as_str() == name.as_written());
    let assertions = graph.assertions.iter();
    Subject {
        flat,
        kept: variables
            .ids()
            .filter(|&id| is_kept(&variables[id].name))
            .collect(),
        variables,
        sought_everywhere: assertions
            .clone()
            .filter_map(|it| it.sought_everywhere.clone())
            .collect(),
        markers: assertions.map(|it| it.origin).collect(),
    }
}
