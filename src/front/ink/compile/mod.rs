//! Builds the graph of a whole story from the trees of its files.

mod assertions;
mod builtins;
mod calls;
mod compiler;
mod declare;
mod diverts;
mod expressions;
mod folding;
mod host;
mod includes;
mod names;
mod recursion;
mod references;
mod sequences;
mod statements;
mod telling;
mod weave;

use super::graph::{FlowId, Graph, Operation};
use super::problems::Problems;
use super::syntax::ast::{Gather, Line, Statement, Tree};
pub(super) use builtins::{builtin_names, name_of};
use compiler::Compiler;
pub(crate) use compiler::Shuffling;
pub(super) use compiler::{Context, IndirectJump};
pub(super) use host::HOST_SET_KEY;

pub(super) struct Compiled {
    pub(super) graph: Graph,
    /// These have yet to be given their arms.
    pub(super) indirect_jumps: Vec<IndirectJump>,
}

/// The first tree is that of the main file.
pub(super) fn compile(trees: &[&Tree], context: Context<'_>, problems: &mut Problems) -> Compiled {
    let top = includes::top_lines(trees, problems);
    // Ink ends the top of a story with a gather and `-> DONE`.
    let last_gather = Line {
        statement: Statement::Gather(Gather {
            depth: 1,
            label: None,
        }),
        origin: top.last().map_or(context.start, |line| line.origin),
    };
    let mut compiler = Compiler::new(context, problems);
    compiler.declare_all(trees);
    for line in trees.iter().flat_map(|tree| &tree.assertions) {
        compiler.assertion_everywhere(line);
    }

    let start = compiler.begin_flow(FlowId(0));
    compiler.let_host_set_variables(start);
    let end = compiler.weave_of_flow(&[&top[..], &[&last_gather]].concat(), start);
    compiler.push(end, Operation::Done, last_gather.origin);
    for id in (1..compiler.graph.flows.len()).map(FlowId) {
        compiler.knot_or_stitch(id);
    }
    compiler.let_host_enter();
    compiler.resolve_references();
    Compiled {
        graph: compiler.graph,
        indirect_jumps: compiler.indirect_jumps,
    }
}
