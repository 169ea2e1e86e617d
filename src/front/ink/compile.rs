//! Builds the graph of a whole story, and follows Ink's rules for a weave.

use std::collections::{BTreeMap, BTreeSet};

use super::ast::{Block, Choice, Expression, File, Statement};
use super::graph::{
    FlowId, Graph, Node, NodeId, Offer, Operation, Place, Role, Term, VariableId, Word,
};
use super::names::{Scope, Taken};
use super::problems::{DEEPEST, Problems};
use super::read::included_name;
use crate::front::syntax::Origin;
use crate::model::program::Operator;
use crate::model::program::{Name, VariableKind};
use crate::support::diagnostic::{Code, Diagnostic, Source, with_commas};

/// Functions that call others can multiply a story, and this many steps are fifty novels.
const MOST_NODES: usize = 2_000_000;

/// A run of nodes that can be added to, even after others have been put behind it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Container(usize);

/// A function that is being inlined.
pub(super) struct Inlining<'a> {
    pub(super) function: FlowId,
    pub(super) locals: BTreeMap<&'a str, VariableId>,
    /// These hold what it returns, and whether it has returned anything.
    pub(super) result: [VariableId; 2],
    pub(super) exit: NodeId,
}

/// The words of a choice, while they are being compiled.
pub(super) struct Label {
    pub(super) words: Vec<(Option<VariableId>, Word)>,
    /// Words that stand deeper than this are under some condition.
    pub(super) depth: usize,
    pub(super) key: String,
}

pub(super) struct Compiler<'a> {
    pub(super) graph: Graph,
    pub(super) problems: &'a Problems<'a>,
    pub(super) scopes: Vec<Scope<'a>>,
    pub(super) globals: BTreeMap<&'a str, VariableId>,
    pub(super) constants: BTreeMap<&'a str, &'a Expression>,
    pub(super) externals: BTreeSet<&'a str>,
    pub(super) flow_names: Taken<Name>,
    pub(super) variable_names: Taken<Name>,
    /// A sequence has one position, however often its text is compiled.
    pub(super) sequences: BTreeMap<Origin, VariableId>,
    pub(super) flow: FlowId,
    pub(super) calls: Vec<Inlining<'a>>,
    pub(super) label: Option<Label>,
    pub(super) depth: usize,
    /// Keys count from the last gather that has a label, so that an edit disturbs few of them.
    pub(super) anchor: String,
    keys: BTreeMap<String, usize>,
    /// The last node of each container.
    tails: Vec<NodeId>,
}

/// A choice, or a gather of some depth, that goes on to the next gather.
struct LooseEnd(Container, Option<usize>);

type Line<'a> = (&'a Statement, Origin);

pub(super) fn compile(files: &[File], sources: &[Source], problems: &Problems<'_>) -> Graph {
    let (graph, scopes, globals, constants, flow_names, variable_names) = Default::default();
    let (sequences, flow, calls, label, depth, anchor, keys, tails) = Default::default();
    let externals = files
        .iter()
        .flat_map(|file| &file.externals)
        .map(String::as_str)
        .collect();
    let mut compiler = Compiler {
        graph,
        problems,
        scopes,
        globals,
        constants,
        externals,
        flow_names,
        variable_names,
        sequences,
        flow,
        calls,
        label,
        depth,
        anchor,
        keys,
        tails,
    };
    compiler.graph.strings.insert(String::new());
    compiler.declare_flow(None, FlowId(0));
    files
        .iter()
        .for_each(|file| compiler.declare_within(&file.top));
    files
        .iter()
        .flat_map(|file| &file.flows)
        .for_each(|flow| _ = compiler.declare_flow(Some(flow), FlowId(0)));
    compiler.declare_globals(files);
    for (assertion, origin) in files.iter().flat_map(|file| &file.assertions) {
        compiler.assertion_everywhere(assertion, *origin);
    }

    let mut top = top_lines(files, sources, problems);
    let end = top.last().map_or(Origin::default(), |&(_, origin)| origin);
    top.push((
        &Statement::Gather {
            depth: 1,
            label: None,
        },
        end,
    ));
    for id in (0..compiler.scopes.len()).map(FlowId) {
        let (Some(entry), tree) = (compiler.graph.flows[id.0].entry, compiler.scopes[id.0].tree)
        else {
            continue;
        };
        (compiler.flow, compiler.anchor) = (id, compiler.graph.flows[id.0].key.clone());
        let start = compiler.container(entry);
        let Some(tree) = tree else {
            let last = compiler
                .weave(&top, start)
                .pop()
                .map_or(start, |LooseEnd(gather, _)| gather);
            compiler.push(last, Operation::Done, end);
            continue;
        };
        compiler.block(&tree.body, start);
        // A knot with nothing of its own goes on to its first stitch.
        let is_assertion = |(line, _): &(Statement, Origin)| matches!(line, Statement::Assert(_));
        let first = tree.stitches.first();
        let first = first.filter(|_| tree.body.iter().all(is_assertion));
        if let Some(node) = first.and_then(|first| {
            compiler.graph.flows[compiler.scopes[id.0].children[first.name.text.as_str()].0].entry
        }) {
            let place = Place {
                node,
                also_counts: None,
            };
            compiler.push(start, Operation::Divert(place), tree.name.origin);
        }
    }
    compiler.graph
}

/// The content before the first knot, with that of each included file in its place.
fn top_lines<'a>(files: &'a [File], sources: &[Source], problems: &Problems<'_>) -> Vec<Line<'a>> {
    let positions = BTreeMap::from_iter(sources.iter().map(Source::name).zip(0..));
    let (mut lines, mut open, mut included) =
        (Vec::new(), vec![files[0].top.iter()], BTreeSet::from([0]));
    while let Some(file) = open.last_mut() {
        match file.next() {
            None => _ = open.pop(),
            Some((Statement::Include(path), origin)) => {
                match positions.get(included_name(sources[0].name(), path).as_str()) {
                    Some(&at) if included.insert(at) => open.push(files[at].top.iter()),
                    Some(_) => problems.error(
                        *origin,
                        Code::DuplicateName,
                        format!("`{}` is included already", path.trim()),
                    ),
                    None => {
                        let error = Diagnostic::error(
                            Code::Io,
                            format!("there is no file `{}` to include", path.trim()),
                        );
                        problems.add(
                            *origin,
                            error.hint("a path starts from the folder of the story's main file"),
                        );
                    }
                }
            }
            Some((statement, origin)) => lines.push((statement, *origin)),
        }
    }
    lines
}

fn depth_of((statement, _): &Line<'_>) -> Option<usize> {
    match statement {
        Statement::Choice(choice) => Some(choice.depth),
        Statement::Gather { depth, .. } => Some(*depth),
        _ => None,
    }
}

impl<'a> Compiler<'a> {
    fn node(&mut self, operation: Operation, next: NodeId, origin: Origin) -> NodeId {
        self.graph.nodes.push(Node {
            operation,
            next,
            flow: self.flow,
            origin,
        });
        NodeId(self.graph.nodes.len() - 1)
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

    /// A container that starts with a new node, and goes on to `next`.
    pub(super) fn leading_to(&mut self, next: NodeId, origin: Origin) -> (NodeId, Container) {
        let head = self.node(Operation::Pass, next, origin);
        (head, self.container(head))
    }

    pub(super) fn push(
        &mut self,
        container: Container,
        operation: Operation,
        origin: Origin,
    ) -> NodeId {
        let tail = self.tails[container.0];
        let node = self.node(operation, self.graph[tail].next, origin);
        (self.graph.nodes[tail.0].next, self.tails[container.0]) = (node, node);
        node
    }

    /// Makes `head` the next node of a container, and gives another that ends where that one now goes on.
    pub(super) fn enclose(&mut self, outer: Container, head: NodeId) -> Container {
        let (tail, origin) = (self.tails[outer.0], self.graph[head].origin);
        self.graph.nodes[head.0].next = self.push(outer, Operation::Pass, origin);
        self.graph.nodes[tail.0].next = head;
        self.container(head)
    }

    /// Numbers the things of one kind since the anchor.
    pub(super) fn key(&mut self, kind: &str) -> String {
        let stem = format!("{};{kind}", self.anchor);
        let count = self.keys.entry(stem.clone()).or_default();
        *count += 1;
        format!("{stem}{count}")
    }

    /// Runs `work` one level deeper, unless that is past a limit.
    pub(super) fn nested<T>(
        &mut self,
        origin: Origin,
        work: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        if self.depth >= DEEPEST {
            self.problems.too_deep(origin);
            return None;
        } else if self.graph.nodes.len() > MOST_NODES {
            let most = with_commas(MOST_NODES as u64);
            self.problems.error(
                origin,
                Code::Limit,
                format!("with its functions written out, the story has more than {most} steps"),
            );
            return None;
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        Some(result)
    }

    /// A choice within a block of its own must divert, since no gather outside takes it up.
    pub(super) fn block(&mut self, block: &'a Block, container: Container) {
        self.weave(
            &Vec::from_iter(block.iter().map(|(statement, origin)| (statement, *origin))),
            container,
        );
    }

    /// Gives the loose ends that no gather in `lines` takes up.
    fn weave(&mut self, mut lines: &[Line<'a>], root: Container) -> Vec<LooseEnd> {
        let base = lines.iter().find_map(depth_of).unwrap_or_default();
        let (mut section, mut current, mut loose) = (root, root, Vec::<LooseEnd>::new());
        // This has the key of the section's choices and their number, once there is one.
        let mut choices = None::<(String, usize)>;
        while let Some((line @ (statement, origin), rest)) = lines.split_first() {
            if depth_of(line).is_some_and(|depth| depth > base) {
                let length = lines
                    .iter()
                    .position(|it| depth_of(it).is_some_and(|depth| depth <= base));
                let (inner, rest) = lines.split_at(length.unwrap_or(lines.len()));
                let head = self.node(Operation::Pass, NodeId::default(), *origin);
                let container = self.enclose(current, head);
                loose.retain(|end| end.0 != current);
                loose.extend(
                    self.nested(*origin, |this| this.weave(inner, container))
                        .into_iter()
                        .flatten(),
                );
                lines = rest;
                continue;
            }
            lines = rest;
            if depth_of(line).is_some() && (!self.calls.is_empty() || self.label.is_some()) {
                self.problems
                    .unsupported(*origin, "choices and gathers inside a function");
                continue;
            }
            match statement {
                Statement::Choice(choice) => {
                    let (group, count) = choices.get_or_insert_with(|| (self.key(""), 0));
                    *count += 1;
                    loose.retain(|end| end.0 != section);
                    current = self.choice(
                        choice,
                        [format!("{group}.{count}"), group.clone()],
                        section,
                        *origin,
                    );
                    loose.push(LooseEnd(current, None));
                }
                Statement::Gather { depth, label } => {
                    let labelled = label
                        .as_ref()
                        .and_then(|label| self.scopes[self.flow.0].labels.get(label.text.as_str()));
                    let head = labelled
                        .map(|(place, _)| place.node)
                        .unwrap_or_else(|| self.unconnected(Operation::Pass, *origin));
                    section = if choices.take().is_some() {
                        self.container(head)
                    } else {
                        self.enclose(section, head)
                    };
                    for LooseEnd(end, _) in loose.drain(..).filter(|end| end.1 != Some(*depth)) {
                        self.push(
                            end,
                            Operation::Divert(Place {
                                node: head,
                                also_counts: None,
                            }),
                            *origin,
                        );
                    }
                    if let Some(label) = label {
                        self.anchor =
                            format!("{}.{}", self.graph.flows[self.flow.0].key, label.text);
                    }
                    current = section;
                    loose.push(LooseEnd(section, Some(*depth)));
                }
                _ => self.statement(statement, current, *origin),
            }
        }
        loose
    }

    /// Gives the container of what follows the choice.
    fn choice(
        &mut self,
        choice: &'a Choice,
        [key, group]: [String; 2],
        section: Container,
        origin: Origin,
    ) -> Container {
        let labelled = choice.label.as_ref().and_then(|label| {
            Some((
                label,
                self.scopes[self.flow.0].labels.get(label.text.as_str())?,
            ))
        });
        let (key, body, used) = match labelled {
            Some((label, (place, count))) => (
                format!("{}.{}", self.graph.flows[self.flow.0].key, label.text),
                place.node,
                *count,
            ),
            None => {
                let home = Name::new(&self.anchor).to_string();
                let name = |mark: &str| {
                    Name::made_up(VariableKind::Once {
                        home: home.clone(),
                        key: format!("{key}{mark}"),
                    })
                };
                let used = self.variable(name, Role::Scratch, origin);
                (
                    key,
                    self.unconnected(Operation::Set(vec![(used, Term::Boolean(true))]), origin),
                    used,
                )
            }
        };
        // Ink works out the words first, even for a choice that it will not offer.
        let reset = self.push(section, Operation::Pass, origin);
        self.label = Some(Label {
            words: Vec::new(),
            depth: self.depth,
            key: key.clone(),
        });
        choice.parts[..2]
            .iter()
            .for_each(|part| self.block(part, section));
        let label = self
            .label
            .take()
            .map(|label| label.words)
            .unwrap_or_default();
        let flags = label
            .iter()
            .filter_map(|(flag, _)| Some(((*flag)?, Term::Boolean(false))));
        self.graph.nodes[reset.0].operation = Operation::Set(flags.collect());
        let mut tests = self.operands(&choice.conditions, section, origin);
        tests.extend(
            (!choice.is_sticky).then(|| Term::Apply(Operator::Not, vec![Term::Read(used)])),
        );
        let offer = Offer {
            keys: [key, group],
            guard: Term::Apply(Operator::And, tests),
            label,
            is_fallback: choice.is_fallback,
            body,
        };
        self.push(section, Operation::Offer(Box::new(offer)), origin);
        let container = self.container(body);
        [&choice.parts[0], &choice.parts[2]]
            .into_iter()
            .for_each(|part| self.block(part, container));
        container
    }
}
