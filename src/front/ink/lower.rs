//! Walks the graph with all that is known without playing: the open tunnels, the choices so far, and the state of each
//! function's text. Each such point at a branch becomes a transient vertex, and each set of choices a page.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::findings::{SourceMap, Stop};
use super::graph::{FlowId, Graph, NodeId, Offer, Operation, Place, Role, Term, VariableId, Word};
use super::names::Taken;
use super::problems::Problems;
use super::variables::Variables;
use super::vertexes::{Arm, vertex};
use crate::front::levels::core::LoweredVertex;
use crate::front::syntax::Origin;
use crate::model::program::{Content, Effect, Expr, Name, Piece, Seam, VertexKind, VertexName};
use crate::support::diagnostic::{Code, with_commas};

const MOST_VERTEXES: usize = 200_000;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Point {
    node: NodeId,
    /// The calls of the tunnels that are open.
    tunnels: Vec<NodeId>,
    offers: Vec<Offered>,
    functions: Vec<FunctionText>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Offered {
    node: NodeId,
    tunnels: Vec<NodeId>,
    /// Whether its condition has been put in a property, because the story has changed what it reads since.
    is_stored: bool,
}

/// White space is held back until more text shows that it is not at the end of the function.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct FunctionText {
    has_words: bool,
    holds_space: bool,
    holds_newline: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Spot {
    Passing(Point),
    Choices(Vec<Offered>),
    Stopped(FlowId, Stop),
}

struct Lowering<'a> {
    graph: &'a Graph,
    variables: &'a Variables<'a>,
    problems: &'a Problems<'a>,
    predecessors: Vec<Vec<NodeId>>,
    can_return: Vec<bool>,
    spots: IndexMap<Spot, VertexName, FxBuildHasher>,
    names: Taken<VertexName>,
    is_chosen: BTreeSet<NodeId>,
}

pub(super) fn lower(
    graph: &Graph,
    variables: &Variables<'_>,
    problems: &Problems<'_>,
) -> (Vec<LoweredVertex>, SourceMap) {
    let predecessors = graph.predecessors();
    let (can_return, spots, names) = (
        graph.can_return(&predecessors),
        IndexMap::default(),
        Taken::default(),
    );
    let is_chosen = graph
        .ids()
        .filter_map(|id| Some(offer_at(graph, id)?.body))
        .collect();
    let mut lowering = Lowering {
        graph,
        variables,
        problems,
        predecessors,
        can_return,
        spots,
        names,
        is_chosen,
    };
    for node in graph.flows.iter().filter_map(|flow| flow.entry) {
        lowering.name(Spot::Passing(Point {
            node,
            ..Point::default()
        }));
    }
    let (mut vertexes, mut source_map) = (Vec::new(), SourceMap::default());
    while let Some((spot, name)) = lowering
        .spots
        .get_index(vertexes.len())
        .filter(|_| problems.is_empty())
    {
        let (spot, name) = (spot.clone(), name.clone());
        let (flow, origin) = lowering.place_of(&spot);
        if vertexes.len() == MOST_VERTEXES {
            let most = with_commas(MOST_VERTEXES as u64);
            problems.error(
                origin,
                Code::Limit,
                format!("its tunnels and sets of choices give the story more than {most} places"),
            );
        }
        let mut arms = match &spot {
            Spot::Passing(point) => lowering.ways_on(point),
            Spot::Choices(offers) => offers
                .iter()
                .filter_map(|offered| lowering.link(offered))
                .collect(),
            Spot::Stopped(..) => Vec::new(),
        };
        source_map.push(
            flow,
            arms.iter_mut()
                .map(|arm| std::mem::take(&mut arm.nodes))
                .collect(),
            spot.stop(),
        );
        vertexes.push(vertex(name, matches!(spot, Spot::Passing(_)), arms, origin));
    }
    let with_pages = lowering
        .spots
        .keys()
        .filter(|spot| !matches!(spot, Spot::Passing(_)));
    let with_pages = BTreeSet::from_iter(with_pages.map(|spot| lowering.place_of(spot).0));
    vertexes
        .iter_mut()
        .zip(source_map.flows())
        .for_each(|(vertex, flow)| vertex.origins.always_passes = !with_pages.contains(&flow));
    (vertexes, source_map)
}

fn offer_at(graph: &Graph, node: NodeId) -> Option<&Offer> {
    if let Operation::Offer(offer) = &graph[node].operation {
        Some(offer)
    } else {
        None
    }
}

impl Spot {
    fn stop(&self) -> Option<Stop> {
        if let Self::Stopped(_, stop) = self {
            Some(*stop)
        } else {
            None
        }
    }
}

impl<'a> Lowering<'a> {
    fn offer(&self, offered: &Offered) -> &'a Offer {
        offer_at(self.graph, offered.node).expect("only an offer is offered")
    }

    fn place_of(&self, spot: &Spot) -> (FlowId, Origin) {
        let at = |node: NodeId| (self.graph[node].flow, self.graph[node].origin);
        match spot {
            Spot::Passing(point) => at(point.node),
            Spot::Choices(offers) => at(offers[0].node),
            Spot::Stopped(flow, stop) => (
                *flow,
                stop.node()
                    .map_or(self.graph.flows[flow.0].origin, |node| at(node).1),
            ),
        }
    }

    /// Bookmarks rest on the names of pages and, in the player format, on those of the vertexes that choices lead to.
    fn name(&mut self, mut spot: Spot) -> VertexName {
        if let Spot::Passing(point) = &mut spot {
            point.tunnels.retain(|_| self.can_return[point.node.0]);
        }
        if let Some(name) = self.spots.get(&spot) {
            return name.clone();
        }
        let flow = &self.graph.flows[self.place_of(&spot).0.0];
        let within = |key: &str, tunnels: &[NodeId]| {
            let call = |call: &NodeId| {
                if let Operation::Tunnel(_, key) = &self.graph[*call].operation {
                    key.as_str()
                } else {
                    ""
                }
            };
            Vec::from_iter([key].into_iter().chain(tunnels.iter().map(call))).join("<")
        };
        let inside = match &spot {
            Spot::Passing(point)
                if flow.entry == Some(point.node)
                    && point.tunnels.is_empty()
                    && point.offers.is_empty() =>
            {
                None
            }
            Spot::Passing(Point {
                node,
                tunnels,
                offers,
                ..
            }) if offers.is_empty() && self.is_chosen.contains(node) => {
                let offer = self.predecessors[node.0]
                    .iter()
                    .filter_map(|&from| offer_at(self.graph, from))
                    .find(|it| it.body == *node);
                offer.map(|offer| format!("chosen;{}", within(&offer.keys[0], tunnels)))
            }
            Spot::Passing(_) => Some("step".to_owned()),
            Spot::Choices(offers) => {
                let sets = offers
                    .chunk_by(|a, b| self.offer(a).keys[1] == self.offer(b).keys[1])
                    .map(|set| {
                        within(
                            &self.offer(&set[0]).keys[1],
                            set.iter()
                                .map(|it| &it.tunnels)
                                .max_by_key(|it| it.len())
                                .map_or(&[], |it| it),
                        )
                    });
                Some(Vec::from_iter(sets).join("+"))
            }
            Spot::Stopped(_, Stop::Ended) => Some("end".to_owned()),
            Spot::Stopped(..) => Some("stuck".to_owned()),
        };
        let knot = VertexName::new(&flow.key);
        let name = self.names.fresh(|mark| match &inside {
            Some(inside) => VertexName::made_up(VertexKind::Instance {
                original: knot.clone(),
                context: format!("{inside}{mark}"),
            }),
            None => knot.clone(),
        });
        self.spots.entry(spot).or_insert(name).clone()
    }

    fn stored_name(&self, offered: &Offered) -> Name {
        Name::of_scratch("offered", self.offer(offered).keys[0].clone())
    }

    fn guard(&self, offered: &Offered) -> Expr {
        match offered.is_stored {
            true => Expr::property(&self.stored_name(offered)),
            false => self
                .variables
                .truth(&self.offer(offered).guard, self.graph[offered.node].origin),
        }
    }

    fn label(&self, offered: &Offered) -> Vec<Piece> {
        let origin = self.graph[offered.node].origin;
        let pieces = |(flag, word): &(Option<VariableId>, Word)| {
            self.variables.pieces(
                word,
                flag.map_or(Expr::TRUE, |flag| {
                    self.variables.truth(&Term::Read(flag), origin)
                }),
                origin,
            )
        };
        self.offer(offered).label.iter().flat_map(pieces).collect()
    }

    /// An arm that does nothing but lead to a spot.
    fn to(&mut self, spot: Spot, guard: Expr, from: NodeId) -> Arm {
        Arm {
            target: self.name(spot),
            ..Arm::new(guard, from, self.graph[from].origin)
        }
    }

    fn chosen(&self, offered: &Offered) -> Spot {
        Spot::Passing(Point {
            node: self.offer(offered).body,
            tunnels: offered.tunnels.clone(),
            ..Point::default()
        })
    }

    /// A link tells nothing itself, so that its address in the player format outlasts any rewording.
    fn link(&mut self, offered: &Offered) -> Option<Arm> {
        (!self.offer(offered).is_fallback).then(|| Arm {
            label: self.label(offered),
            ..self.to(self.chosen(offered), self.guard(offered), offered.node)
        })
    }

    /// The arms of a transient vertex, of which exactly one applies.
    fn ways_on(&mut self, point: &Point) -> Vec<Arm> {
        let (node, mut arms) = (&self.graph[point.node], Vec::new());
        let stopped = |stop: Stop| Spot::Stopped(node.flow, stop);
        match &node.operation {
            Operation::Branch(branches) => {
                for (test, head) in branches {
                    let guard = test
                        .as_ref()
                        .map_or(Expr::TRUE, |test| self.variables.truth(test, node.origin));
                    arms.push(self.run(
                        Point {
                            node: *head,
                            ..point.clone()
                        },
                        Arm::new(guard, point.node, self.graph[*head].origin),
                    ));
                }
            }
            Operation::End => arms.push(self.to(stopped(Stop::Ended), Expr::TRUE, point.node)),
            Operation::Onward(_) if point.tunnels.is_empty() => {
                arms.push(self.to(stopped(Stop::NoCaller(point.node)), Expr::TRUE, point.node))
            }
            Operation::Done | Operation::RanOut => {
                let (fallbacks, shown): (Vec<&Offered>, Vec<&Offered>) = point
                    .offers
                    .iter()
                    .partition(|it| self.offer(it).is_fallback);
                if !shown.is_empty() {
                    let any = Expr::any_of(shown.iter().map(|offered| self.guard(offered)));
                    arms.push(self.to(
                        Spot::Choices(shown.into_iter().cloned().collect()),
                        any,
                        point.node,
                    ));
                }
                arms.extend(Vec::from_iter(
                    fallbacks
                        .into_iter()
                        .map(|it| self.to(self.chosen(it), self.guard(it), point.node)),
                ));
                let stop = match (&node.operation, point.offers.first()) {
                    (Operation::Done, _) => Stop::Ended,
                    (_, Some(first)) => Stop::NoChoice(first.node),
                    (_, None) => Stop::RanOut(self.last_written(point.node)),
                };
                if arms.iter().all(|arm| arm.guard != Expr::TRUE) {
                    arms.push(self.to(stopped(stop), Expr::TRUE, point.node));
                }
            }
            _ => arms.push(self.run(point.clone(), Arm::new(Expr::TRUE, point.node, node.origin))),
        }
        Arm::make_exclusive(&mut arms);
        arms
    }

    fn last_written(&self, end: NodeId) -> NodeId {
        let is_silent = |node: &NodeId| {
            matches!(
                self.graph[*node].operation,
                Operation::Pass | Operation::RanOut
            )
        };
        let earlier = |node: &NodeId| {
            self.predecessors[node.0]
                .first()
                .copied()
                .filter(|_| is_silent(node))
        };
        std::iter::successors(Some(end), earlier)
            .last()
            .unwrap_or(end)
    }

    /// Adds to an arm all that happens from a point until the next branch or join.
    fn run(&mut self, mut point: Point, mut arm: Arm) -> Arm {
        let (graph, first) = (self.graph, point.node);
        while self.step(&mut point, &mut arm).is_some() {
            let is_join =
                self.predecessors[point.node.0].len() > 1 || self.is_chosen.contains(&point.node);
            if is_join || point.node == first || graph[point.node].flow != graph[first].flow {
                break;
            }
        }
        Arm {
            target: self.name(Spot::Passing(point)),
            ..arm
        }
    }

    /// Carries out one node, or gives `None` if that needs another vertex.
    fn step(&self, point: &mut Point, arm: &mut Arm) -> Option<()> {
        let (id, node) = (point.node, &self.graph[point.node]);
        let mut next = node.next;
        match &node.operation {
            Operation::Branch(_) | Operation::End | Operation::Done | Operation::RanOut => {
                return None;
            }
            Operation::Pass => {}
            Operation::Set(sets) => self.set(sets, point, arm)?,
            Operation::Divert(place) => next = self.go(place, node.flow, point, arm)?,
            Operation::Tunnel(place, _) => {
                point.tunnels.retain(|_| self.can_return[place.node.0]);
                if point.tunnels.contains(&id) {
                    self.problems.unsupported(
                        node.origin,
                        "recursion, as when a tunnel leads to its own call before it returns",
                    );
                }
                next = self.go(place, node.flow, point, arm)?;
                point.tunnels.push(id);
            }
            Operation::Onward(place) => {
                let call = &self.graph[*point.tunnels.last()?];
                next = place.as_ref().map_or(Some(call.next), |place| {
                    self.go(place, call.flow, point, arm)
                })?;
                point.tunnels.pop();
            }
            Operation::Offer(offer) => {
                if point.offers.iter().any(|offered| offered.node == id) {
                    self.problems
                        .unsupported(node.origin, "offering one choice twice at once");
                }
                let tunnels = if self.can_return[offer.body.0] {
                    point.tunnels.clone()
                } else {
                    Vec::new()
                };
                point.offers.push(Offered {
                    node: id,
                    tunnels,
                    is_stored: false,
                });
            }
            Operation::Enter => point.functions.push(FunctionText::default()),
            Operation::Leave => _ = point.functions.pop(),
            Operation::Newline => match point.functions.last_mut() {
                Some(text) => text.holds_newline = text.has_words,
                None => arm.told.push(Piece::new(Content::Seam(Seam::Paragraph))),
            },
            Operation::Tell(Word::Text(text))
                if text.trim_matches([' ', '\t']).is_empty()
                    && let Some(inner) = point.functions.last_mut() =>
            {
                inner.holds_space |= !text.is_empty()
            }
            Operation::Tell(word) => {
                release(&mut point.functions, arm, true);
                arm.tell(self.variables.pieces(word, Expr::TRUE, node.origin));
            }
            Operation::Glue => {
                release(&mut point.functions, arm, false);
                arm.told.push(Piece::new(Content::Seam(Seam::Glue)));
            }
        }
        arm.nodes.push(id);
        point.node = next;
        Some(())
    }

    /// A knot or a stitch counts a visit only when it is entered from outside.
    fn go(&self, place: &Place, from: FlowId, point: &mut Point, arm: &mut Arm) -> Option<NodeId> {
        let entered = self
            .graph
            .enclosing(self.graph[place.node].flow)
            .filter(|to| self.graph.enclosing(from).all(|it| it != *to));
        let counts = entered
            .map(|flow| self.graph.flows[flow.0].count)
            .chain(place.also_counts);
        self.set(
            &Vec::from_iter(counts.map(|count| (count, Term::Next(count)))),
            point,
            arm,
        )
        .map(|()| place.node)
    }

    fn set(&self, sets: &[(VariableId, Term)], point: &mut Point, arm: &mut Arm) -> Option<()> {
        let origin = self.graph[point.node].origin;
        let effects = Vec::from_iter(
            sets.iter()
                .filter_map(|(variable, value)| self.variables.effect(*variable, value, origin)),
        );
        let is_changed = |expr: &Expr| {
            expr.reads()
                .any(|read| effects.iter().any(|it| it.subject() == Some(read.name())))
        };
        for offered in point.offers.iter_mut().filter(|_| !effects.is_empty()) {
            let is_captured = |(variable, _): &(VariableId, Term)| matches!(self.graph.variables[variable.0].role, Role::Local(flow) if flow == self.graph[offered.node].flow);
            if sets.iter().any(is_captured) {
                self.problems.unsupported(
                    origin,
                    "changing a temporary between a choice and the player's turn",
                );
            }
            let guard = self.guard(offered);
            if is_changed(&guard) {
                arm.add(
                    vec![Effect::AddIf(self.stored_name(offered), Arc::new(guard))],
                    origin,
                )?;
                offered.is_stored = true;
            }
        }
        arm.add(effects, origin)
    }
}

/// Tells the white space that functions hold back, now that something follows it.
fn release(functions: &mut [FunctionText], arm: &mut Arm, has_words: bool) {
    for text in functions {
        arm.told.extend(text.holds_space.then(|| Piece::html(" ")));
        arm.told.extend(
            text.holds_newline
                .then(|| Piece::new(Content::Seam(Seam::Paragraph))),
        );
        *text = FunctionText {
            has_words: has_words || text.has_words,
            ..FunctionText::default()
        };
    }
}
