//! The state of the compiler, and the ways in which it adds nodes to the graph.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::folding::Known;
use crate::front::ink::graph::{
    Arm, Assignment, FlowId, Graph, JumpKind, Node, NodeId, Operation, Place, Role, Taken, Term,
    VariableId, Wording,
};
use crate::front::ink::host::Host;
use crate::front::ink::problems::Problems;
use crate::front::ink::syntax::MAX_NESTING;
use crate::front::ink::syntax::ast::{self, Expression, TextId};
use crate::front::syntax::Origin;
use crate::model::program::{Item, ListType, Name, Value};
use crate::support::diagnostic::{Code, with_commas};
use crate::support::fingerprint::{Shared, fingerprint};

/// Functions that call others can multiply a story, and this many steps are fifty novels.
const MAX_NODES: usize = 2_000_000;
/// Operators may stand this deep, counting those of the calls that lead to them.
const MAX_OPERATOR_DEPTH: usize = 300;

/// All that a story's graph depends on besides its trees.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) host: &'a Host,
    pub(crate) shuffling: Shuffling,
    /// The start of the main file.
    pub(crate) start: Origin,
    /// Gives the words of some prose. It is asked only for prose that a function puts in a string.
    pub(crate) prose: &'a dyn Fn(TextId) -> Arc<str>,
}

/// How a shuffle comes out that has nothing but text in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shuffling {
    InOrder,
    ByChance,
}

fingerprint!(Shuffling: InOrder | ByChance);

/// A run of nodes that can be added to, even after others have been put behind it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Container(usize);

/// What is declared in one flow.
#[derive(Default)]
pub(super) struct Scope<'a> {
    pub(super) tree: Option<&'a ast::Flow>,
    pub(super) children: BTreeMap<&'a str, FlowId>,
    pub(super) labels: BTreeMap<&'a str, Label>,
    pub(super) locals: BTreeMap<&'a str, VariableId>,
}

#[derive(Clone, Copy)]
pub(super) struct Label {
    pub(super) place: Place,
    pub(super) count: VariableId,
}

/// What is declared for the whole story.
#[derive(Default)]
pub(super) struct Globals<'a> {
    pub(super) variables: BTreeMap<&'a str, VariableId>,
    pub(super) constants: BTreeMap<&'a str, (&'a Expression, Origin)>,
    /// Each `EXTERNAL`, with its number of parameters.
    pub(super) externals: BTreeMap<&'a str, usize>,
    pub(super) lists: BTreeMap<&'a str, Shared<ListType>>,
    /// The items of all lists, under both their plain and their full names.
    pub(super) items: BTreeMap<String, Vec<(Item, Origin)>>,
    pub(super) recursive_functions: BTreeSet<FlowId>,
    /// The functions that the story uses as values.
    pub(super) function_values: BTreeSet<FlowId>,
}

/// Where the words go that are being compiled.
pub(super) enum Sink {
    Page,
    Choice(ChoiceWords),
    /// They are added to the string in this variable.
    String(VariableId),
}

pub(super) struct ChoiceWords {
    pub(super) label: Vec<Wording>,
    pub(super) tags: Vec<Vec<Wording>>,
    /// Words that stand deeper than this are under some condition.
    pub(super) depth: usize,
    pub(super) key: String,
}

/// A function whose body is being compiled.
pub(super) struct Activation<'a> {
    pub(super) function: FlowId,
    pub(super) locals: BTreeMap<&'a str, VariableId>,
    pub(super) result: ResultVariables,
    pub(super) exit: NodeId,
    /// What is known at all the `return`s so far.
    pub(super) known_at_exit: Known,
    /// The values of the arguments, if all are known.
    pub(super) arguments: Option<Vec<Value>>,
    pub(super) subroutine: Option<Subroutine>,
}

#[derive(Clone, Copy)]
pub(super) struct ResultVariables {
    pub(super) value: VariableId,
    pub(super) is_given: VariableId,
}

/// A copy of a recursive function that all its inner calls share.
#[derive(Clone)]
pub(super) struct Subroutine {
    pub(super) start: NodeId,
    pub(super) parameters: Vec<VariableId>,
    /// Each `ref` parameter hands its last value back in one of these.
    pub(super) outputs: Vec<Option<VariableId>>,
    pub(super) result: ResultVariables,
    /// If the function is called from within a string, this gets its text.
    pub(super) text: Option<VariableId>,
}

/// A jump to the place that a variable holds.
pub(crate) struct IndirectJump {
    /// A branch, whose one arm so far is for a value that is no place.
    pub(crate) fork: NodeId,
    pub(crate) target: Term,
    pub(crate) kind: JumpKind,
    pub(crate) arguments: Vec<Term>,
}

pub(super) struct Compiler<'a> {
    pub(super) graph: Graph,
    pub(super) indirect_jumps: Vec<IndirectJump>,
    pub(super) context: Context<'a>,
    pub(super) problems: &'a mut Problems,
    pub(super) scopes: Vec<Scope<'a>>,
    pub(super) globals: Globals<'a>,
    pub(super) flow_names: Taken<Name>,
    /// A sequence has one position and one deck, however often its text is compiled.
    pub(super) positions: FxHashMap<Origin, VariableId>,
    pub(super) decks: FxHashMap<Origin, VariableId>,
    /// The `ref` parameters of knots, each with the variables that it is given.
    pub(super) references: BTreeMap<VariableId, BTreeSet<VariableId>>,

    pub(super) flow: FlowId,
    pub(super) calls: Vec<Activation<'a>>,
    pub(super) sink: Sink,
    pub(super) is_in_tag: bool,
    /// Constants are folded only while a recursive function is being written out.
    pub(super) known: Option<Known>,
    pub(super) unrolled_calls: usize,
    pub(super) depth: usize,
    operator_depth: usize,
    /// Keys count from the last gather that has a label, so that an edit disturbs few of them.
    pub(super) anchor: String,
    key_counts: FxHashMap<String, usize>,
    /// The last node of each container.
    tails: Vec<NodeId>,
}

impl<'a> Compiler<'a> {
    pub(super) fn new(context: Context<'a>, problems: &'a mut Problems) -> Self {
        Self {
            graph: Graph::default(),
            indirect_jumps: Vec::new(),
            context,
            problems,
            scopes: Vec::new(),
            globals: Globals::default(),
            flow_names: Taken::default(),
            positions: FxHashMap::default(),
            decks: FxHashMap::default(),
            references: BTreeMap::new(),
            flow: FlowId(0),
            calls: Vec::new(),
            sink: Sink::Page,
            is_in_tag: false,
            known: None,
            unrolled_calls: 0,
            depth: 0,
            operator_depth: 0,
            anchor: String::new(),
            key_counts: FxHashMap::default(),
            tails: Vec::new(),
        }
    }

    /// Makes a flow the current one, and gives the container of its start.
    pub(super) fn begin_flow(&mut self, id: FlowId) -> Container {
        let flow = &self.graph.flows[id.0];
        self.flow = id;
        self.anchor = flow.key.clone();
        self.container(
            flow.entry
                .expect("a function is compiled where it is called"),
        )
    }

    pub(super) fn node(&mut self, operation: Operation, next: NodeId, origin: Origin) -> NodeId {
        let node = Node::new(operation, next, self.flow, origin);
        self.graph.code.add(node)
    }

    /// A node after which the story runs out, until more is added.
    pub(super) fn unconnected(&mut self, operation: Operation, origin: Origin) -> NodeId {
        let out = self.node(Operation::RanOut, NodeId::default(), origin);
        self.node(operation, out, origin)
    }

    pub(super) fn container(&mut self, head: NodeId) -> Container {
        self.tails.push(head);
        Container(self.tails.len() - 1)
    }

    pub(super) fn push(
        &mut self,
        container: Container,
        operation: Operation,
        origin: Origin,
    ) -> NodeId {
        let tail = self.tails[container.0];
        let node = self.node(operation, self.graph.code[tail].next, origin);
        self.graph.code[tail].next = node;
        self.tails[container.0] = node;
        node
    }

    /// Makes `head` the next node of a container, and gives another that ends where that one now
    /// goes on.
    pub(super) fn enclose(&mut self, outer: Container, head: NodeId) -> Container {
        let tail = self.tails[outer.0];
        let origin = self.graph.code[head].origin;
        self.graph.code[head].next = self.push(outer, Operation::Pass, origin);
        self.graph.code[tail].next = head;
        self.container(head)
    }

    pub(super) fn set(&mut self, container: Container, sets: Vec<Assignment>, origin: Origin) {
        if let Some(known) = &mut self.known {
            known.note(&sets, &self.graph.variables);
        }
        self.push(container, Operation::Set(sets), origin);
    }

    /// Adds a branch with an arm for each test, and one more for when none is true. `fill` gets the
    /// position and the container of each arm.
    pub(super) fn branch(
        &mut self,
        tests: Vec<Term>,
        container: Container,
        origin: Origin,
        mut fill: impl FnMut(&mut Self, usize, Container),
    ) {
        let fork = self.push(container, Operation::Pass, origin);
        let join = self.push(container, Operation::Pass, origin);
        let mut arms = Vec::new();
        for test in tests.into_iter().map(Some).chain([None]) {
            let head = self.node(Operation::Pass, join, origin);
            arms.push(Arm { test, head });
        }
        let mut before = self.known.clone();
        let mut after = Known::unreachable();
        self.nested(origin, |this| {
            for (position, arm) in arms.iter().enumerate() {
                this.known = before.as_mut().map(|known| known.enter(arm.test.as_ref()));
                let container = this.container(arm.head);
                if this.is_reachable() {
                    fill(this, position, container);
                }
                if let Some(known) = &this.known {
                    after.merge(known);
                }
            }
        });
        self.known = before.map(|_| after);
        self.graph.code[fork].operation = Operation::Branch(arms);
    }

    /// Stops the story with an error where `test` holds.
    pub(super) fn fail_if(&mut self, test: Term, message: &str, into: Container, origin: Origin) {
        self.branch(vec![test], into, origin, |this, position, arm| {
            if position == 0 {
                this.push(arm, Operation::Fail(message.into()), origin);
            }
        });
    }

    /// This is false only where folding has shown that no play comes.
    pub(super) fn is_reachable(&self) -> bool {
        self.known.as_ref().is_none_or(Known::is_reachable)
    }

    /// Numbers the things of one kind since the anchor. Those in tags are numbered apart, so that a
    /// new tag renames nothing else.
    pub(super) fn key(&mut self, kind: &str) -> String {
        let apart = if self.is_in_tag { "#" } else { "" };
        let stem = format!("{};{apart}{kind}", self.anchor);
        let count = self.key_counts.entry(stem.clone()).or_default();
        *count += 1;
        format!("{stem}{count}")
    }

    /// Adds a variable that is named after its purpose and the next key for that purpose.
    pub(super) fn numbered_variable(
        &mut self,
        purpose: &str,
        role: Role,
        origin: Origin,
    ) -> VariableId {
        let key = self.key(purpose);
        self.graph.variables.made_up(purpose, &key, role, origin)
    }

    /// Runs `work` one block deeper, unless that is past a limit.
    pub(super) fn nested<T>(
        &mut self,
        origin: Origin,
        work: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        if self.depth >= MAX_NESTING {
            let message = format!("this is nested more than {MAX_NESTING} deep");
            self.problems.error(origin, Code::Limit, message);
            return None;
        }
        if self.graph.code.nodes.len() > MAX_NODES {
            let most = with_commas(MAX_NODES as u64);
            let message =
                format!("with its functions written out, the story has more than {most} steps");
            self.problems.error(origin, Code::Limit, message);
            return None;
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        Some(result)
    }

    /// Runs `work` one operator deeper, unless that is past the limit.
    pub(super) fn within_operator<T>(
        &mut self,
        origin: Origin,
        work: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        if self.operator_depth >= MAX_OPERATOR_DEPTH {
            let message = format!("this is more than {MAX_OPERATOR_DEPTH} operators deep");
            self.problems.error(origin, Code::Limit, message);
            return None;
        }
        self.operator_depth += 1;
        let result = work(self);
        self.operator_depth -= 1;
        result
    }
}
