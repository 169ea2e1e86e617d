//! The nodes of a control-flow graph, and the choices that they offer.

use std::sync::Arc;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use smallvec::{SmallVec, smallvec};

use super::{Assignment, Term, VariableId};
use crate::front::ink::syntax::ast::TextId;
use crate::front::syntax::Origin;
use crate::model::program::{Mark, Seam};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FlowId(pub(crate) usize);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(pub(crate) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct OfferId(pub(crate) usize);

#[derive(Default)]
pub(crate) struct Code {
    pub(crate) nodes: Vec<Node>,
    pub(crate) offers: Vec<Offer>,
}

#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) operation: Operation,
    /// For a branch, this is where its arms meet again. For a call, it is where that returns to.
    pub(crate) next: NodeId,
    pub(crate) flow: FlowId,
    pub(crate) origin: Origin,
    /// In a flattened graph, the node of the story's own graph that this one was made for.
    pub(crate) source: NodeId,
    /// In a flattened graph, whether several ways lead here, so that a vertex must start here.
    pub(crate) is_join: bool,
}

#[derive(Clone)]
pub(crate) enum Operation {
    Pass,
    Tell(Word),
    Seam(Seam),
    Mark(Mark),
    /// All the values are worked out first.
    Set(Vec<Assignment>),
    /// A function's temporaries have no value yet.
    Unset(Vec<VariableId>),
    /// The first arm whose test is true is taken. The last has no test.
    Branch(Vec<Arm>),
    Draw(Box<Draw>),
    Reseed(Term),
    /// Sets a variable to the number of choices that are waiting.
    CountChoices(VariableId),
    Jump(Box<Jump>),
    /// A plain `->->`. In a flattened graph, one that is left has no caller.
    Return,
    Offer(OfferId),
    End,
    Done,
    RanOut,
    /// The story stops with this error.
    Fail(Arc<str>),
}

#[derive(Clone)]
pub(crate) enum Word {
    Prose(TextId),
    Literal(Arc<str>),
    Value(Term),
}

#[derive(Clone)]
pub(crate) struct Arm {
    pub(crate) test: Option<Term>,
    pub(crate) head: NodeId,
}

/// Gives a variable a number by chance, from 0 to one less than `count`.
#[derive(Clone)]
pub(crate) struct Draw {
    pub(crate) into: VariableId,
    pub(crate) count: Term,
    /// The elements that a shuffle has shown, if this picks the next.
    pub(crate) deck: Option<VariableId>,
}

#[derive(Clone)]
pub(crate) struct Jump {
    pub(crate) kind: JumpKind,
    pub(crate) place: Place,
    /// These give the parameters their values.
    pub(crate) bindings: Vec<Assignment>,
    pub(crate) counting: Counting,
    /// The variables that `ref` parameters are given. A call shares these with its caller.
    pub(crate) shared: Vec<VariableId>,
}

/// Each key tells one call from all others, in the names of the pages and variables that it needs.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum JumpKind {
    Divert,
    Tunnel(String),
    /// A call of a function that calls itself, and so cannot be written out.
    Call(String),
    Thread(String),
    /// `->-> place`
    Onward,
}

/// Which visits a jump counts, beside that of a label.
#[derive(Clone, Copy)]
pub(crate) enum Counting {
    /// Each knot and stitch that is entered from outside.
    Entered,
    /// Only the flow whose start is the target, as Ink has it where the target is a value.
    Target,
    Nothing,
}

/// A place that a divert can lead to.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) node: NodeId,
    /// A gather that has nothing but this label at its start counts as visited too.
    pub(crate) also_counts: Option<VariableId>,
}

#[derive(Clone)]
pub(crate) struct Offer {
    /// These name the choice and its set, in ways that rewording leaves alone.
    pub(crate) key: String,
    pub(crate) set_key: String,
    /// Whether the key comes of a label, and not of the choice's position.
    pub(crate) is_labelled: bool,
    /// The node of the story's own graph that makes the offer.
    pub(crate) source: NodeId,
    /// The flow that the page belongs to, if this is its first choice.
    pub(crate) home: FlowId,
    /// In a flattened graph, the keys of the tunnels that are open once the choice is taken.
    pub(crate) tunnels: Vec<String>,
    /// In a flattened graph, whether the choice comes from a thread or a loop.
    pub(crate) is_stray: bool,
    pub(crate) guard: Term,
    pub(crate) label: Vec<Wording>,
    pub(crate) tags: Vec<Vec<Wording>>,
    pub(crate) is_fallback: bool,
    pub(crate) body: NodeId,
}

/// A word of a choice, which shows only if its test holds.
#[derive(Clone)]
pub(crate) struct Wording {
    pub(crate) test: Term,
    pub(crate) word: Word,
}

impl Node {
    pub(crate) fn new(operation: Operation, next: NodeId, flow: FlowId, origin: Origin) -> Self {
        Self {
            operation,
            next,
            flow,
            origin,
            source: NodeId::default(),
            is_join: false,
        }
    }

    /// Lets `change` replace each node that can come next with no click, in a flattened graph.
    pub(crate) fn redirect(&mut self, mut change: impl FnMut(NodeId) -> NodeId) {
        match &mut self.operation {
            Operation::Branch(arms) => {
                for arm in arms {
                    arm.head = change(arm.head);
                }
            }
            operation if operation.is_stop() => {}
            _ => self.next = change(self.next),
        }
    }
}

impl Place {
    pub(crate) fn at(node: NodeId) -> Self {
        Self {
            node,
            also_counts: None,
        }
    }
}

impl Jump {
    /// The key of a jump that comes back to the node after it.
    pub(crate) fn call_key(&self) -> Option<&str> {
        match &self.kind {
            JumpKind::Tunnel(key) | JumpKind::Call(key) | JumpKind::Thread(key) => Some(key),
            JumpKind::Divert | JumpKind::Onward => None,
        }
    }

    /// Whether the jump opens a frame, which a `->->` or the end of a function closes.
    pub(crate) fn opens_frame(&self) -> bool {
        matches!(self.kind, JumpKind::Tunnel(_) | JumpKind::Call(_))
    }
}

impl Operation {
    /// A plain jump that counts no visit.
    pub(crate) fn go_to(node: NodeId) -> Self {
        Self::Jump(Box::new(Jump {
            kind: JumpKind::Divert,
            place: Place::at(node),
            bindings: Vec::new(),
            counting: Counting::Nothing,
            shared: Vec::new(),
        }))
    }

    /// A branch with one test.
    pub(crate) fn fork(test: Term, yes: NodeId, no: NodeId) -> Self {
        let test = Some(test);
        Self::Branch(vec![
            Arm { test, head: yes },
            Arm {
                test: None,
                head: no,
            },
        ])
    }

    pub(crate) fn jump(&self) -> Option<&Jump> {
        match self {
            Self::Jump(jump) => Some(jump),
            _ => None,
        }
    }

    pub(crate) fn assignments(&self) -> &[Assignment] {
        match self {
            Self::Set(assignments) => assignments,
            Self::Jump(jump) => &jump.bindings,
            _ => &[],
        }
    }

    /// The variables that the operation sets.
    pub(crate) fn writes(&self) -> SmallVec<[VariableId; 4]> {
        match self {
            Self::Unset(variables) => variables.as_slice().into(),
            Self::Draw(draw) => smallvec![draw.into],
            Self::CountChoices(variable) => smallvec![*variable],
            _ => self.assignments().iter().map(|it| it.variable).collect(),
        }
    }

    /// The terms of the operation itself, without those of a choice that it offers.
    pub(crate) fn terms(&self) -> SmallVec<[&Term; 4]> {
        match self {
            Self::Tell(Word::Value(term)) | Self::Reseed(term) => smallvec![term],
            Self::Branch(arms) => arms.iter().flat_map(|arm| &arm.test).collect(),
            Self::Draw(draw) => smallvec![&draw.count],
            _ => self.assignments().iter().map(|it| &it.value).collect(),
        }
    }

    pub(crate) fn terms_mut(&mut self) -> SmallVec<[&mut Term; 4]> {
        match self {
            Self::Tell(Word::Value(term)) | Self::Reseed(term) => smallvec![term],
            Self::Branch(arms) => arms.iter_mut().flat_map(|arm| &mut arm.test).collect(),
            Self::Draw(draw) => smallvec![&mut draw.count],
            Self::Set(assignments) => assignments.iter_mut().map(|it| &mut it.value).collect(),
            Self::Jump(jump) => jump.bindings.iter_mut().map(|it| &mut it.value).collect(),
            _ => SmallVec::new(),
        }
    }

    /// Whether the story waits for the player here, or has no way on.
    pub(crate) fn is_stop(&self) -> bool {
        matches!(
            self,
            Self::Return | Self::End | Self::Done | Self::RanOut | Self::Fail(_)
        )
    }
}

impl Offer {
    /// The offer that will be the next node of `code`. It is always made, and has no words yet.
    pub(crate) fn next_in(
        code: &Code,
        flow: FlowId,
        key: String,
        set_key: String,
        body: NodeId,
    ) -> Self {
        Self {
            key,
            set_key,
            is_labelled: false,
            source: NodeId(code.nodes.len()),
            home: flow,
            tunnels: Vec::new(),
            is_stray: false,
            guard: Term::TRUE,
            label: Vec::new(),
            tags: Vec::new(),
            is_fallback: false,
            body,
        }
    }

    /// The choice is shown but is no link where any of these tests holds.
    pub(crate) fn unclickable_tests(&self) -> impl Iterator<Item = &Term> {
        let is_sign = |word: &Word| matches!(word, Word::Literal(text) if text.trim().eq_ignore_ascii_case("unclickable"));
        let signs = self
            .tags
            .iter()
            .flatten()
            .filter(move |it| is_sign(&it.word));
        signs.map(|wording| &wording.test)
    }

    /// The words of the choice, and those of its tags.
    pub(crate) fn wordings(&self) -> impl Iterator<Item = &Wording> {
        self.label.iter().chain(self.tags.iter().flatten())
    }

    /// The terms that the choice's words and tags depend on.
    pub(crate) fn shown_terms(&self) -> impl Iterator<Item = &Term> {
        self.wordings()
            .flat_map(|it| std::iter::once(&it.test).chain(it.value()))
    }

    pub(crate) fn shown_terms_mut(&mut self) -> Vec<&mut Term> {
        let mut terms = Vec::new();
        for wording in self.label.iter_mut().chain(self.tags.iter_mut().flatten()) {
            terms.push(&mut wording.test);
            if let Word::Value(term) = &mut wording.word {
                terms.push(term);
            }
        }
        terms
    }
}

impl Wording {
    pub(crate) fn value(&self) -> Option<&Term> {
        match &self.word {
            Word::Value(term) => Some(term),
            Word::Prose(_) | Word::Literal(_) => None,
        }
    }
}

impl std::ops::Index<NodeId> for Code {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

impl std::ops::IndexMut<NodeId> for Code {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0]
    }
}

impl Code {
    pub(crate) fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId)
    }

    pub(crate) fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() - 1)
    }

    pub(crate) fn add_offer(&mut self, offer: Offer) -> Operation {
        self.offers.push(offer);
        Operation::Offer(OfferId(self.offers.len() - 1))
    }

    /// Adds a node that belongs to the same line as `model`.
    pub(crate) fn add_like(&mut self, model: NodeId, operation: Operation, next: NodeId) -> NodeId {
        let model = &self[model];
        self.add(Node {
            source: model.source,
            ..Node::new(operation, next, model.flow, model.origin)
        })
    }

    /// Makes all that led to a node pass through `operation` first. Gives the node's new id.
    pub(crate) fn insert_before(&mut self, id: NodeId, operation: Operation) -> NodeId {
        let original = std::mem::replace(&mut self[id].operation, operation);
        let moved = self.add_like(id, original, self[id].next);
        self[id].next = moved;
        moved
    }

    pub(crate) fn offer_at(&self, id: NodeId) -> Option<&Offer> {
        match self[id].operation {
            Operation::Offer(offer) => Some(&self.offers[offer.0]),
            _ => None,
        }
    }

    /// Visits each variable that a node reads, even for the words of a choice.
    pub(crate) fn visit_reads(&self, id: NodeId, each: &mut impl FnMut(VariableId)) {
        for term in self[id].operation.terms() {
            term.visit_reads(each);
        }
        if let Some(offer) = self.offer_at(id) {
            offer.guard.visit_reads(each);
            for term in offer.shown_terms() {
                term.visit_reads(each);
            }
        }
    }

    /// Lets `change` alter every term of the code.
    pub(crate) fn rewrite_terms(&mut self, change: &mut impl FnMut(&mut Term)) {
        for node in &mut self.nodes {
            for term in node.operation.terms_mut() {
                change(term);
            }
        }
        for offer in &mut self.offers {
            change(&mut offer.guard);
            for term in offer.shown_terms_mut() {
                change(term);
            }
        }
    }

    /// The nodes that can come next with no click. A call's are its start and then the node that it
    /// returns to.
    pub(crate) fn within_turn(&self, id: NodeId) -> SmallVec<[NodeId; 2]> {
        let node = &self[id];
        match &node.operation {
            Operation::Branch(arms) => arms.iter().map(|arm| arm.head).collect(),
            Operation::Jump(jump) if jump.call_key().is_some() => {
                smallvec![jump.place.node, node.next]
            }
            Operation::Jump(jump) => smallvec![jump.place.node],
            operation if operation.is_stop() => SmallVec::new(),
            _ => smallvec![node.next],
        }
    }

    /// An offer's successors are its choice's body, and then the next node.
    pub(crate) fn successors(&self, id: NodeId) -> SmallVec<[NodeId; 2]> {
        match self.offer_at(id) {
            Some(offer) => smallvec![offer.body, self[id].next],
            None => self.within_turn(id),
        }
    }

    pub(crate) fn predecessors(&self) -> Vec<SmallVec<[NodeId; 2]>> {
        let mut all = vec![SmallVec::new(); self.nodes.len()];
        for from in self.ids() {
            for to in self.successors(from) {
                all[to.0].push(from);
            }
        }
        all
    }

    /// The groups of several nodes in which each leads to all others by these ways.
    pub(crate) fn loops<I: IntoIterator<Item = NodeId>>(
        &self,
        ways_from: impl Fn(NodeId) -> I,
    ) -> Vec<Vec<NodeId>> {
        let mut graph = DiGraph::<NodeId, ()>::with_capacity(self.nodes.len(), self.nodes.len());
        for id in self.ids() {
            graph.add_node(id);
        }
        for from in self.ids() {
            for to in ways_from(from) {
                graph.add_edge(NodeIndex::new(from.0), NodeIndex::new(to.0), ());
            }
        }
        let mut components = kosaraju_scc(&graph);
        components.retain(|members| members.len() > 1);
        let ids_of = |members: &Vec<NodeIndex>| members.iter().map(|&it| graph[it]).collect();
        components.iter().map(ids_of).collect()
    }

    /// Whether a `->->` can follow each node, other than one that ends a tunnel which starts later.
    pub(crate) fn can_return(&self, predecessors: &[SmallVec<[NodeId; 2]>]) -> Vec<bool> {
        let is_onward = |id: NodeId| {
            let jump = self[id].operation.jump();
            jump.is_some_and(|jump| jump.kind == JumpKind::Onward)
        };
        let goes_elsewhere = self.ids().any(is_onward);
        let mut waiting: Vec<NodeId> = self
            .ids()
            .filter(|&id| is_onward(id) || matches!(self[id].operation, Operation::Return))
            .collect();
        let mut can = vec![false; self.nodes.len()];
        for id in &waiting {
            can[id.0] = true;
        }
        while let Some(id) = waiting.pop() {
            for &from in &predecessors[id.0] {
                let passes = match self[from].operation.jump() {
                    Some(jump) if jump.opens_frame() => {
                        can[jump.place.node.0] && (goes_elsewhere || can[self[from].next.0])
                    }
                    _ => true,
                };
                if passes && !can[from.0] {
                    can[from.0] = true;
                    waiting.push(from);
                }
            }
        }
        can
    }
}
