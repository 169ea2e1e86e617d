//! A story's control-flow graph, with every name resolved and every function inlined.

use indexmap::IndexSet;

use crate::front::AssertionKind;
use crate::front::syntax::Origin;
use crate::model::program::{Name, Operator};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct NodeId(pub(super) usize);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct FlowId(pub(super) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct VariableId(pub(super) usize);

#[derive(Default)]
pub(super) struct Graph {
    pub(super) nodes: Vec<Node>,
    /// The first is the content that stands before any knot.
    pub(super) flows: Vec<Flow>,
    pub(super) variables: Vec<Variable>,
    /// Every string that is used as a value. The first is the empty one, which counts as false.
    pub(super) strings: IndexSet<String>,
    /// The numbers of the nodes of each shuffle, whose first is its branch.
    pub(super) shuffles: Vec<std::ops::Range<usize>>,
    pub(super) assertions: Vec<CompiledAssertion>,
}

pub(super) struct CompiledAssertion {
    pub(super) origin: Origin,
    pub(super) kind: AssertionKind,
    /// Only an assertion about every page has this. Any other is a branch in the graph.
    pub(super) sought_everywhere: Option<Term>,
}

/// A knot, a stitch or a function.
pub(super) struct Flow {
    /// This is spelt as the author wrote it, as in `knot.stitch`.
    pub(super) path: String,
    /// No two flows share this, even if their paths differ only in letter case.
    pub(super) key: String,
    pub(super) knot: Option<FlowId>,
    pub(super) count: VariableId,
    /// A function has none.
    pub(super) entry: Option<NodeId>,
    pub(super) origin: Origin,
}

pub(super) struct Node {
    pub(super) operation: Operation,
    pub(super) next: NodeId,
    pub(super) flow: FlowId,
    pub(super) origin: Origin,
}

/// A place that a divert can lead to.
#[derive(Clone)]
pub(super) struct Place {
    pub(super) node: NodeId,
    /// A gather that has nothing but this label at its start counts as visited too.
    pub(super) also_counts: Option<VariableId>,
}

pub(super) enum Operation {
    Pass,
    Tell(Word),
    Glue,
    Newline,
    /// These two enclose a function, whose text loses the new lines at both of its ends.
    Enter,
    Leave,
    /// All the values are worked out first.
    Set(Vec<(VariableId, Term)>),
    /// The first arm that is true is taken. The last has no condition.
    Branch(Vec<(Option<Term>, NodeId)>),
    Divert(Place),
    /// The words tell this call from all others, in the addresses of the tunnel's pages.
    Tunnel(Place, String),
    Onward(Option<Place>),
    Offer(Box<Offer>),
    End,
    Done,
    RanOut,
}

pub(super) enum Word {
    Text(String),
    Value(Term),
}

pub(super) struct Offer {
    /// The first names the choice and the second its set, both in ways that rewording leaves alone.
    pub(super) keys: [String; 2],
    pub(super) guard: Term,
    /// A word shows only if its variable, where it has one, is true.
    pub(super) label: Vec<(Option<VariableId>, Word)>,
    pub(super) is_fallback: bool,
    pub(super) body: NodeId,
}

#[derive(Clone)]
pub(super) enum Term {
    Integer(i64),
    Boolean(bool),
    String(usize),
    Read(VariableId),
    Apply(Operator, Vec<Term>),
    /// One more than a read count, as far as the story tells counts apart.
    Next(VariableId),
}

pub(super) struct Variable {
    pub(super) name: Name,
    pub(super) role: Role,
    pub(super) origin: Origin,
}

pub(super) enum Role {
    Global(Term),
    /// A temporary or a parameter of this flow.
    Local(FlowId),
    ReadCount,
    /// Lowering needs it to hold a value for a while.
    Scratch,
}

impl std::ops::Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

impl Term {
    pub(super) fn visit_reads(&self, each: &mut impl FnMut(VariableId)) {
        match self {
            Self::Read(variable) | Self::Next(variable) => each(*variable),
            Self::Apply(_, operands) => operands
                .iter()
                .for_each(|operand| operand.visit_reads(each)),
            Self::Integer(_) | Self::Boolean(_) | Self::String(_) => {}
        }
    }
}

impl Graph {
    pub(super) fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId)
    }

    /// A tunnel's successors are its start and then the place that it returns to.
    pub(super) fn successors(&self, id: NodeId) -> Vec<NodeId> {
        let Node {
            operation, next, ..
        } = &self[id];
        match operation {
            Operation::Branch(arms) => arms.iter().map(|&(_, arm)| arm).collect(),
            Operation::Divert(place) | Operation::Onward(Some(place)) => vec![place.node],
            Operation::Tunnel(place, _) => vec![place.node, *next],
            Operation::Offer(offer) => vec![offer.body, *next],
            Operation::Onward(None) | Operation::End | Operation::Done | Operation::RanOut => {
                Vec::new()
            }
            _ => vec![*next],
        }
    }

    pub(super) fn predecessors(&self) -> Vec<Vec<NodeId>> {
        let mut all = vec![Vec::new(); self.nodes.len()];
        self.ids().for_each(|from| {
            self.successors(from)
                .into_iter()
                .for_each(|to| all[to.0].push(from))
        });
        all
    }

    /// Whether a `->->` can follow each node, other than one that ends a tunnel which starts later.
    pub(super) fn can_return(&self, predecessors: &[Vec<NodeId>]) -> Vec<bool> {
        let is = |wanted: fn(&Operation) -> bool| {
            self.ids().filter(move |&id| wanted(&self[id].operation))
        };
        let goes_elsewhere = is(|it| matches!(it, Operation::Onward(Some(_))))
            .next()
            .is_some();
        let (mut can, mut waiting) = (
            vec![false; self.nodes.len()],
            Vec::from_iter(is(|it| matches!(it, Operation::Onward(_)))),
        );
        waiting.iter().for_each(|id| can[id.0] = true);
        while let Some(id) = waiting.pop() {
            for &from in &predecessors[id.0] {
                let passes = match &self[from].operation {
                    Operation::Tunnel(place, _) => {
                        can[place.node.0] && (goes_elsewhere || can[self[from].next.0])
                    }
                    _ => true,
                };
                if passes && !std::mem::replace(&mut can[from.0], true) {
                    waiting.push(from);
                }
            }
        }
        can
    }

    /// A flow, and the knot that it is in.
    pub(super) fn enclosing(&self, flow: FlowId) -> impl Iterator<Item = FlowId> + use<> {
        [flow].into_iter().chain(self.flows[flow.0].knot)
    }
}
