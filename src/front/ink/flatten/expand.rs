//! Copies each node of a story for each **context** that it is reached in: the tunnels and threads
//! that are open. A return then always leads to one place.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Flat;
use super::frames::Frames;
use super::recursion::{CallStack, Cycles, mark_of};
use crate::front::ink::graph::{
    Arm, Assignment, Code, Counting, Flow, Graph, Jump, JumpKind, Node, NodeId, Offer, Operation,
    Role, VariableId, Variables,
};
use crate::front::ink::problems::Problems;
use crate::support::diagnostic::{self, with_commas};

const MAX_NODES: usize = 3_000_000;
/// Threads that start themselves may add this many nodes, or else they get fewer repeats.
const MAX_NODES_OF_REPEATS: usize = 200_000;
/// Once a pass has found a cycle, it goes on for this many nodes in the hope of finding more.
const NODES_AFTER_CYCLE: usize = 50_000;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Context {
    frames: Vec<Frame>,
    thread: Option<Thread>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Frame {
    Call(NodeId),
    /// Any number of calls of the cycle that is known by this one.
    Cycle(NodeId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Thread {
    call: NodeId,
    parent: ContextId,
    /// How many threads from the same call are open below this one.
    repeat: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ContextId(usize);

const OUTERMOST: ContextId = ContextId(0);

/// The variables that expanding adds. They outlast a pass that has to start again.
struct Additions<'a> {
    variables: &'a mut Variables,
    /// Each is under its call, that call's repeat, and the variable that it saves.
    copies: BTreeMap<(NodeId, usize, VariableId), VariableId>,
    stacks: BTreeMap<NodeId, CallStack>,
}

/// One attempt to expand the story.
struct Pass<'a, 'v> {
    source: &'a Code,
    flows: &'a [Flow],
    frames: &'a Frames,
    cycles: &'a Cycles,
    additions: &'a mut Additions<'v>,
    max_repeats: usize,
    code: Code,
    contexts: IndexSet<Context, FxBuildHasher>,
    outermost_copies: Vec<Option<NodeId>>,
    other_copies: FxHashMap<(NodeId, ContextId), NodeId>,
    /// The copies that have no operation yet.
    waiting: Vec<(NodeId, ContextId)>,
    /// The calls that this pass has found to lead to each other.
    new_cycles: Vec<Vec<NodeId>>,
    has_repeats: bool,
}

pub(super) fn expand(
    graph: &mut Graph,
    mut max_repeats: usize,
    problems: &mut Problems,
) -> Option<Flat> {
    let frames = Frames::new(&graph.code, &graph.variables);
    let mut cycles = Cycles::default();
    let mut additions = Additions {
        variables: &mut graph.variables,
        copies: BTreeMap::new(),
        stacks: BTreeMap::new(),
    };
    loop {
        let mut pass = Pass {
            source: &graph.code,
            flows: &graph.flows,
            frames: &frames,
            cycles: &cycles,
            additions: &mut additions,
            max_repeats,
            code: Code::default(),
            contexts: IndexSet::from_iter([Context::default()]),
            outermost_copies: vec![None; graph.code.nodes.len()],
            other_copies: FxHashMap::default(),
            waiting: Vec::new(),
            new_cycles: Vec::new(),
            has_repeats: false,
        };
        let entries = graph.flows.iter().filter_map(|flow| flow.entry);
        let entries = entries.map(|entry| pass.copy(entry, OUTERMOST)).collect();
        let host = graph.host.map(|start| pass.copy(start, OUTERMOST));
        let unfinished = pass.run();
        if !pass.new_cycles.is_empty() {
            for calls in pass.new_cycles {
                cycles.join(&calls);
            }
        } else if unfinished.is_some() && pass.has_repeats && max_repeats > 1 {
            max_repeats /= 2;
        } else if let Some(node) = unfinished {
            let most = with_commas(MAX_NODES as u64);
            let message = format!(
                "with its tunnels and threads written out, the story has more than {most} steps"
            );
            problems.error(pass.code[node].origin, diagnostic::Code::Limit, message);
            return None;
        } else {
            pass.add_unreached();
            let code = pass.code;
            return Some(Flat {
                code,
                entries,
                host,
            });
        }
    }
}

impl<'a> Pass<'a, '_> {
    /// Gives a node that was left unfinished, if the pass has given up.
    fn run(&mut self) -> Option<NodeId> {
        let mut limit = MAX_NODES;
        while let Some((id, context)) = self.waiting.pop() {
            if !self.new_cycles.is_empty() {
                limit = limit.min(self.code.nodes.len() + NODES_AFTER_CYCLE);
            }
            if self.has_repeats && self.max_repeats > 1 {
                limit = limit.min(4 * self.source.nodes.len() + MAX_NODES_OF_REPEATS);
            }
            if self.code.nodes.len() > limit {
                return Some(id);
            }
            self.fill(id, context);
        }
        None
    }

    /// Page names depend on the kinds and the caps of variables, and those on all of a story's text.
    /// So the nodes that nothing leads to are kept too, with no way into them.
    fn add_unreached(&mut self) {
        let mut is_reached = vec![false; self.source.nodes.len()];
        for node in &self.code.nodes {
            is_reached[node.source.0] = true;
        }
        let end = self.code.add_like(NodeId(0), Operation::End, NodeId(0));
        for id in self.source.ids().filter(|id| !is_reached[id.0]) {
            let operation = match &self.source[id].operation {
                Operation::Offer(offer) => self.code.add_offer(Offer {
                    body: end,
                    ..self.source.offers[offer.0].clone()
                }),
                operation if operation.terms().is_empty() => continue,
                Operation::Jump(jump) => Operation::Set(jump.bindings.clone()),
                operation => operation.clone(),
            };
            let copy = self.add(id, operation, end);
            self.code[copy].redirect(|_| end);
        }
    }

    fn add(&mut self, source: NodeId, operation: Operation, next: NodeId) -> NodeId {
        let Node { flow, origin, .. } = self.source[source];
        self.code.add(Node {
            source,
            ..Node::new(operation, next, flow, origin)
        })
    }

    fn intern(&mut self, context: Context) -> ContextId {
        ContextId(self.contexts.insert_full(context).0)
    }

    /// The tunnels that are open make no difference where nothing can return from them.
    fn as_seen_from(&mut self, node: NodeId, context: ContextId) -> ContextId {
        if self.frames.can_return[node.0] || self.contexts[context.0].frames.is_empty() {
            return context;
        }
        let thread = self.contexts[context.0].thread;
        self.intern(Context {
            frames: Vec::new(),
            thread,
        })
    }

    /// The copy of a node in a context, which is made if it is new.
    fn copy(&mut self, node: NodeId, context: ContextId) -> NodeId {
        let context = self.as_seen_from(node, context);
        let new = NodeId(self.code.nodes.len());
        let id = match context {
            OUTERMOST => *self.outermost_copies[node.0].get_or_insert(new),
            _ => *self.other_copies.entry((node, context)).or_insert(new),
        };
        if id == new {
            self.add(node, Operation::End, new);
            self.code[id].is_join = self.frames.is_join[node.0];
            self.waiting.push((id, context));
        }
        id
    }

    fn become_node(&mut self, id: NodeId, operation: Operation, next: NodeId) {
        self.code[id].operation = operation;
        self.code[id].next = next;
    }

    fn fill(&mut self, id: NodeId, context: ContextId) {
        let node = &self.source[self.code[id].source];
        let operation = match &node.operation {
            Operation::Jump(jump) => return self.jump(id, jump, context),
            Operation::Return => return self.leave_frame(id, None, context),
            Operation::Done | Operation::RanOut
                if let Some(thread) = self.contexts[context.0].thread =>
            {
                return self.leave_thread(id, thread);
            }
            Operation::Offer(offer) => self.offer(&self.source.offers[offer.0], context),
            Operation::Unset(variables) => Operation::Set(
                self.frames
                    .clearing(node.next, |it| variables.contains(&it)),
            ),
            operation => operation.clone(),
        };
        let mut copy = Node {
            operation,
            next: node.next,
            ..self.code[id]
        };
        copy.redirect(|next| self.copy(next, context));
        self.code[id] = copy;
    }

    /// A choice remembers the tunnels that are open, but not the threads.
    fn offer(&mut self, offer: &Offer, context: ContextId) -> Operation {
        let Context { frames, thread } = self.contexts[context.0].clone();
        let chosen = self.intern(Context {
            frames,
            thread: None,
        });
        let chosen = self.as_seen_from(offer.body, chosen);
        let frames = self.contexts[chosen.0].frames.iter();
        let tunnels =
            frames.map(|&(Frame::Call(call) | Frame::Cycle(call))| self.key_of(call).to_owned());
        let tunnels = tunnels.collect();
        let body = self.copy(offer.body, chosen);
        self.code.add_offer(Offer {
            tunnels,
            is_stray: thread.is_some(),
            body,
            ..offer.clone()
        })
    }

    fn key_of(&self, call: NodeId) -> &'a str {
        let jump = self.source[call].operation.jump();
        jump.and_then(Jump::call_key)
            .expect("only a call opens a context")
    }

    fn jump(&mut self, id: NodeId, jump: &Jump, context: ContextId) {
        let call = self.code[id].source;
        let mut sets = self.frames.on_entry(jump);
        let inner = match jump.kind {
            JumpKind::Onward => return self.leave_frame(id, Some(jump), context),
            JumpKind::Divert => Some(context),
            JumpKind::Thread(_) => self.open_thread(call, context, &mut sets),
            JumpKind::Tunnel(_) | JumpKind::Call(_) => {
                self.open_frame(call, jump, context, &mut sets)
            }
        };
        let Some(inner) = inner else {
            let message = format!(
                "this thread is started from within itself more than {} times, which is advgen's limit",
                self.max_repeats
            );
            return self.become_node(id, Operation::Fail(message.into()), id);
        };
        let next = self.arrival(call, jump, inner);
        self.become_node(id, Operation::Set(sets), next);
    }

    /// Counts the visits that a jump makes, and goes on to its target.
    fn arrival(&mut self, from: NodeId, jump: &Jump, context: ContextId) -> NodeId {
        let enclosing = |node: NodeId| {
            let flow = self.source[node].flow;
            std::iter::once(flow).chain(self.flows[flow.0].knot)
        };
        let mut counts: Vec<VariableId> = Vec::new();
        for flow in enclosing(jump.place.node) {
            let is_counted = match jump.counting {
                Counting::Entered => enclosing(from).all(|it| it != flow),
                Counting::Target => self.flows[flow.0].entry == Some(jump.place.node),
                Counting::Nothing => false,
            };
            if is_counted {
                counts.push(self.flows[flow.0].count);
            }
        }
        if matches!(jump.counting, Counting::Entered) {
            counts.extend(jump.place.also_counts);
        }
        let target = self.copy(jump.place.node, context);
        if counts.is_empty() {
            return target;
        }
        let sets = counts.into_iter().map(Assignment::increment).collect();
        self.add(from, Operation::Set(sets), target)
    }

    /// The assignments that save what a call may change. Turned round, they put it back.
    fn saves(&mut self, call: NodeId, repeat: usize) -> Vec<(VariableId, VariableId)> {
        let key = self.key_of(call);
        let Additions {
            variables, copies, ..
        } = self.additions;
        let save = |&variable: &VariableId| {
            let role = match variables[variable].role {
                Role::Temporary => Role::Temporary,
                _ => Role::Local,
            };
            let add = || variables.copy_of(variable, &format!("saved;{key}"), role);
            (
                *copies.entry((call, repeat, variable)).or_insert_with(add),
                variable,
            )
        };
        self.frames.saved_by(call).iter().map(save).collect()
    }

    fn saving(&mut self, call: NodeId, repeat: usize) -> impl Iterator<Item = Assignment> + use<> {
        let saves = self.saves(call, repeat).into_iter();
        saves.map(|(copy, variable)| Assignment::copy(copy, variable))
    }

    fn restoring(&mut self, call: NodeId, repeat: usize) -> Vec<Assignment> {
        let saves = self.saves(call, repeat).into_iter();
        saves
            .map(|(copy, variable)| Assignment::copy(variable, copy))
            .collect()
    }

    /// Gives `None` for a thread that has started itself too often.
    fn open_thread(
        &mut self,
        call: NodeId,
        context: ContextId,
        sets: &mut Vec<Assignment>,
    ) -> Option<ContextId> {
        let outer = |thread: &Thread| self.contexts[thread.parent.0].thread;
        let open = std::iter::successors(self.contexts[context.0].thread, outer);
        let repeat = open.filter(|thread| thread.call == call).count();
        self.has_repeats |= repeat > 0;
        if repeat >= self.max_repeats {
            return None;
        }
        sets.extend(self.saving(call, repeat));
        let parent = self.as_seen_from(self.source[call].next, context);
        Some(self.intern(Context {
            frames: self.contexts[context.0].frames.clone(),
            thread: Some(Thread {
                call,
                parent,
                repeat,
            }),
        }))
    }

    fn leave_thread(&mut self, id: NodeId, thread: Thread) {
        let sets = self.restoring(thread.call, thread.repeat);
        let next = self.copy(self.source[thread.call].next, thread.parent);
        self.code[next].is_join = true;
        self.become_node(id, Operation::Set(sets), next);
    }

    /// Gives `None` for a call that turns out to be in a new cycle. The pass is then thrown away.
    fn open_frame(
        &mut self,
        call: NodeId,
        jump: &Jump,
        context: ContextId,
        sets: &mut Vec<Assignment>,
    ) -> Option<ContextId> {
        if !self.frames.can_return[jump.place.node.0] {
            return Some(context);
        }
        let mut inner = self.contexts[context.0].clone();
        let frame = self.cycles.of(call).map_or(Frame::Call(call), Frame::Cycle);
        let position = inner.frames.iter().position(|open| *open == frame);
        let is_in_own_cycle =
            matches!(frame, Frame::Cycle(_)) && inner.frames.last() == Some(&frame);
        if let Some(position) = position.filter(|_| !is_in_own_cycle) {
            let open = inner.frames[position..].iter();
            self.new_cycles.push(
                open.map(|&(Frame::Call(it) | Frame::Cycle(it))| it)
                    .collect(),
            );
            return None;
        }
        match frame {
            Frame::Call(_) => sets.extend(self.saving(call, 0)),
            Frame::Cycle(cycle) => {
                let mark = mark_of(self.key_of(call), !is_in_own_cycle);
                let saved = self.frames.saved_by(call);
                sets.extend(self.stack_of(cycle).push(saved, mark, !is_in_own_cycle));
            }
        }
        if !is_in_own_cycle {
            inner.frames.push(frame);
        }
        Some(self.intern(inner))
    }

    fn stack_of(&mut self, cycle: NodeId) -> CallStack {
        let key = self.key_of(cycle);
        let Additions {
            variables, stacks, ..
        } = self.additions;
        let add = || CallStack::new(variables, key, self.source[cycle].origin);
        *stacks.entry(cycle).or_insert_with(add)
    }

    /// `onward` is where to go in place of the caller.
    fn leave_frame(&mut self, id: NodeId, onward: Option<&Jump>, context: ContextId) {
        let mut outer = self.contexts[context.0].clone();
        let frame = outer.frames.pop();
        let outer = self.intern(outer);
        match frame {
            None => self.become_node(id, Operation::Return, id),
            Some(Frame::Call(call)) => {
                let sets = self.restoring(call, 0);
                self.come_back(id, call, sets, onward, outer);
            }
            Some(Frame::Cycle(cycle)) => self.leave_cycle(id, cycle, onward, [outer, context]),
        }
    }

    fn come_back(
        &mut self,
        id: NodeId,
        call: NodeId,
        mut sets: Vec<Assignment>,
        onward: Option<&Jump>,
        context: ContextId,
    ) {
        let Some(jump) = onward else {
            let next = self.copy(self.source[call].next, context);
            return self.become_node(id, Operation::Set(sets), next);
        };
        sets.retain(|set| jump.bindings.iter().all(|it| it.variable != set.variable));
        sets.extend(jump.bindings.iter().cloned());
        let next = self.arrival(self.code[id].source, jump, context);
        self.become_node(id, Operation::Set(sets), next);
    }

    /// `contexts` are those after the outermost call, and after any other.
    fn leave_cycle(
        &mut self,
        id: NodeId,
        cycle: NodeId,
        onward: Option<&Jump>,
        contexts: [ContextId; 2],
    ) {
        let source = self.code[id].source;
        let stack = self.stack_of(cycle);
        let mut by_latest = Vec::new();
        let mut by_stack = Vec::new();
        for call in self.cycles.calls_in(cycle) {
            for (is_outermost, context) in [true, false].into_iter().zip(contexts) {
                let head = self.add(source, Operation::Pass, id);
                self.come_back(
                    head,
                    call,
                    stack.pop(self.frames.saved_by(call)),
                    onward,
                    context,
                );
                let mark = mark_of(self.key_of(call), is_outermost);
                let test = Some(stack.was_just_pushed(mark.clone()));
                by_latest.push(Arm { test, head });
                let test = Some(stack.has_on_top(mark));
                by_stack.push(Arm { test, head });
            }
        }
        by_stack.last_mut().expect("a cycle has a call").test = None;
        let head = self.add(source, Operation::Branch(by_stack), id);
        by_latest.push(Arm { test: None, head });
        self.become_node(id, Operation::Branch(by_latest), id);
    }
}
