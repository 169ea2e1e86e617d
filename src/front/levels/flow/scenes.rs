//! Finds which vertexes belong to scenes, and the scenes that call themselves.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use super::{CallFault, CallFaultKind, UnlinkedLogic};
use crate::front::levels::core::{Destination, Jump};
use crate::model::program::{GameLogic, VertexId, VertexName};

/// A written target, with its names looked up.
pub(super) enum Edge<'a> {
    /// A vertex that the game lacks has only its name.
    Missing(&'a VertexName),
    Go(VertexId),
    Call(Call<'a>),
    Return,
}

pub(super) struct Call<'a> {
    pub(super) scene: VertexId,
    pub(super) next: VertexId,
    /// The vertex that the author wrote after the scene, if any.
    pub(super) written_next: Option<&'a VertexName>,
}

pub(super) struct Scenes<'a> {
    pub(super) logic: &'a GameLogic,
    pub(super) edges: Vec<Vec<Edge<'a>>>,
    /// Whether a `return` can follow each vertex. A player who goes to any other has left all scenes.
    pub(super) can_return: Vec<bool>,
    pub(super) faults: Vec<CallFault>,
}

impl GameLogic {
    /// The vertex at which a player who goes to this one arrives first.
    pub(crate) fn entrance(&self, name: &VertexName) -> Option<VertexId> {
        self.id(&name.arrival()).or_else(|| self.id(name))
    }
}

impl Edge<'_> {
    /// Where the player goes on within the same scene.
    fn onward(&self) -> Option<VertexId> {
        if let Self::Go(next) | Self::Call(Call { next, .. }) = self {
            Some(*next)
        } else {
            None
        }
    }
}

impl<'a> Scenes<'a> {
    pub(super) fn new(logic: &'a GameLogic, levels: &[&'a UnlinkedLogic]) -> Self {
        let edges_of = |from: VertexId| {
            let (level, position) = logic.position(from);
            let jump = |at: usize| {
                levels[level.0]
                    .jumps
                    .get(&[position, at])
                    .unwrap_or(&Jump::Go)
            };
            let targets = logic[from].targets.iter().enumerate();
            targets
                .map(|(at, name)| edge(logic, from, name, jump(at)).unwrap_or_else(Edge::Missing))
                .collect()
        };
        let edges: Vec<Vec<Edge<'a>>> = logic.ids().map(edges_of).collect();
        let mut scenes = Self {
            logic,
            can_return: can_return(&edges),
            edges,
            faults: Vec::new(),
        };
        scenes.refuse_recursion();
        scenes
    }

    /// The calls that a scene can make before it returns, each as a vertex and a position among its targets.
    fn calls_within(&self, scene: VertexId) -> Vec<(VertexId, usize, VertexId)> {
        let (mut met, mut waiting, mut calls) = (BTreeSet::from([scene]), vec![scene], Vec::new());
        let belongs = |to: &VertexId| {
            self.can_return[to.0]
                || self.logic[*to].name.as_written() == self.logic[scene].name.as_written()
        };
        while let Some(from) = waiting.pop() {
            for (at, edge) in self.edges[from.0].iter().enumerate() {
                waiting.extend(edge.onward().filter(belongs).filter(|&to| met.insert(to)));
                if let Edge::Call(call) = edge {
                    calls.push((from, at, call.scene));
                }
            }
        }
        calls
    }

    fn refuse_recursion(&mut self) {
        let called = self.edges.iter().flatten().filter_map(|edge| {
            if let Edge::Call(call) = edge {
                Some(call.scene)
            } else {
                None
            }
        });
        let calls = BTreeMap::from_iter(
            BTreeSet::from_iter(called)
                .into_iter()
                .map(|scene| (scene, self.calls_within(scene))),
        );
        let pairs = calls
            .iter()
            .flat_map(|(&scene, calls)| calls.iter().map(move |&(.., inner)| (scene, inner)));
        for component in kosaraju_scc(&DiGraphMap::<VertexId, ()>::from_edges(pairs)) {
            let ring = BTreeSet::from_iter(component);
            let circular = BTreeSet::from_iter(
                ring.iter()
                    .flat_map(|scene| &calls[scene])
                    .filter(|(.., inner)| ring.contains(inner)),
            );
            circular
                .iter()
                .for_each(|&&(from, at, inner)| self.edges[from.0][at] = Edge::Go(inner));
            self.faults
                .extend(circular.last().map(|&&(from, target, _)| {
                    CallFault {
                        vertex: self.logic[from].name.clone(),
                        target,
                        kind: CallFaultKind::Recursion(
                            ring.iter()
                                .map(|&scene| self.logic[scene].name.clone())
                                .collect(),
                        ),
                    }
                }));
        }
    }
}

/// The error is a name that no vertex has.
fn edge<'a>(
    logic: &GameLogic,
    from: VertexId,
    name: &'a VertexName,
    jump: &'a Jump,
) -> Result<Edge<'a>, &'a VertexName> {
    let find = |name: &'a VertexName, jump: &Jump| {
        if *jump == Jump::Resume {
            logic.id(name)
        } else {
            logic.entrance(name)
        }
        .ok_or(name)
    };
    Ok(match jump {
        Jump::Go | Jump::Resume => Edge::Go(find(name, jump)?),
        Jump::Return => Edge::Return,
        Jump::Call(next) => Edge::Call(Call {
            scene: find(name, jump)?,
            next: next
                .as_deref()
                .map_or(Ok(from), |Destination { vertex, jump }| find(vertex, jump))?,
            written_next: next
                .as_deref()
                .filter(|next| next.jump == Jump::Go)
                .map(|next| &next.vertex),
        }),
    })
}

fn can_return(edges: &[Vec<Edge<'_>>]) -> Vec<bool> {
    let (mut sources, mut waiting) = (vec![Vec::new(); edges.len()], Vec::new());
    for (from, edges) in edges.iter().enumerate() {
        edges
            .iter()
            .filter_map(Edge::onward)
            .for_each(|to| sources[to.0].push(from));
        waiting.extend(
            edges
                .iter()
                .any(|edge| matches!(edge, Edge::Return))
                .then_some(from),
        );
    }
    let mut can_return = vec![false; edges.len()];
    while let Some(vertex) = waiting.pop() {
        can_return[vertex] = true;
        waiting.append(&mut sources[vertex]);
    }
    can_return
}
