//! Finds which vertexes belong to scenes, and the scenes that call themselves.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use super::{CallFault, CallFaultKind, UnlinkedLogic};
use crate::front::levels::core::Jump;
use crate::model::program::{GameLogic, VertexId, VertexName};

/// The graph of the written vertexes, with no recursive calls left in it.
pub(super) struct Scenes<'a> {
    pub(super) logic: &'a GameLogic,
    /// For each vertex, an edge for each of its targets.
    pub(super) edges: Vec<Vec<Edge<'a>>>,
    /// For each vertex, whether a `return` can follow it. A player who goes to a vertex that no
    /// `return` can follow has left all scenes.
    pub(super) can_return: Vec<bool>,
    pub(super) faults: Vec<CallFault>,
}

/// A written target, with its names looked up.
pub(super) enum Edge<'a> {
    /// The target names a vertex that the game lacks.
    Missing(&'a VertexName),
    Go(VertexId),
    Call(SceneCall<'a>),
    Return,
}

pub(super) struct SceneCall<'a> {
    pub(super) scene: VertexId,
    /// Where the scene's `return` leads.
    pub(super) next: VertexId,
    /// The vertex that the author wrote after the scene, if any.
    pub(super) written_next: Option<&'a VertexName>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct CallSite {
    caller: VertexId,
    /// The call's index among the caller's targets.
    target: usize,
    callee: VertexId,
}

impl GameLogic {
    /// The vertex at which a player who goes to the named one arrives first.
    pub(crate) fn entrance(&self, name: &VertexName) -> Option<VertexId> {
        self.id(&name.arrival()).or_else(|| self.id(name))
    }
}

impl<'a> Edge<'a> {
    fn new(logic: &GameLogic, from: VertexId, name: &'a VertexName, jump: &'a Jump) -> Self {
        if *jump == Jump::Return {
            return Self::Return;
        }
        let Some(to) = find_vertex(logic, name, jump) else {
            return Self::Missing(name);
        };
        let Jump::Call(return_to) = jump else {
            return Self::Go(to);
        };
        let mut call = SceneCall {
            scene: to,
            next: from,
            written_next: None,
        };
        if let Some(return_to) = return_to {
            let Some(next) = find_vertex(logic, &return_to.vertex, &return_to.jump) else {
                return Self::Missing(&return_to.vertex);
            };
            call.next = next;
            if return_to.jump == Jump::Go {
                call.written_next = Some(&return_to.vertex);
            }
        }
        Self::Call(call)
    }

    /// Where the player goes on within the same scene.
    fn onward(&self) -> Option<VertexId> {
        match self {
            Self::Go(next) => Some(*next),
            Self::Call(call) => Some(call.next),
            Self::Missing(_) | Self::Return => None,
        }
    }
}

/// The vertex at which a jump to `name` lands.
fn find_vertex(logic: &GameLogic, name: &VertexName, jump: &Jump) -> Option<VertexId> {
    if *jump == Jump::Resume {
        logic.id(name)
    } else {
        logic.entrance(name)
    }
}

impl<'a> Scenes<'a> {
    pub(super) fn new(logic: &'a GameLogic, levels: &[&'a UnlinkedLogic]) -> Self {
        let edges: Vec<Vec<Edge<'a>>> = logic
            .ids()
            .map(|from| edges_from(logic, levels, from))
            .collect();
        let mut scenes = Self {
            logic,
            can_return: can_return(&edges),
            edges,
            faults: Vec::new(),
        };
        scenes.refuse_recursion();
        scenes
    }

    /// Turns each recursive call into a `go`, and notes one fault for each cycle of scenes.
    fn refuse_recursion(&mut self) {
        let calls = self.calls_by_scene();
        let mut call_graph = DiGraphMap::<VertexId, ()>::new();
        for (&scene, sites) in &calls {
            for site in sites {
                call_graph.add_edge(scene, site.callee, ());
            }
        }
        for component in kosaraju_scc(&call_graph) {
            let cycle: BTreeSet<VertexId> = component.into_iter().collect();
            let recursive: BTreeSet<&CallSite> = cycle
                .iter()
                .flat_map(|scene| &calls[scene])
                .filter(|site| cycle.contains(&site.callee))
                .collect();
            for site in &recursive {
                self.edges[site.caller.0][site.target] = Edge::Go(site.callee);
            }
            if let Some(site) = recursive.last() {
                let names = cycle.iter().map(|&scene| self.logic[scene].name.clone());
                self.faults.push(CallFault {
                    vertex: self.logic[site.caller].name.clone(),
                    target: site.target,
                    kind: CallFaultKind::Recursion(names.collect()),
                });
            }
        }
    }

    /// Each scene that is called anywhere, with the calls that it can make itself.
    fn calls_by_scene(&self) -> BTreeMap<VertexId, Vec<CallSite>> {
        let mut calls = BTreeMap::new();
        for edge in self.edges.iter().flatten() {
            if let Edge::Call(call) = edge {
                calls
                    .entry(call.scene)
                    .or_insert_with(|| self.calls_within(call.scene));
            }
        }
        calls
    }

    /// The calls that a scene can make before it returns.
    fn calls_within(&self, scene: VertexId) -> Vec<CallSite> {
        let mut visited = BTreeSet::from([scene]);
        let mut stack = vec![scene];
        let mut calls = Vec::new();
        while let Some(from) = stack.pop() {
            for (target, edge) in self.edges[from.0].iter().enumerate() {
                if let Some(to) = edge.onward()
                    && self.stays_in_scene(scene, to)
                    && visited.insert(to)
                {
                    stack.push(to);
                }
                if let Edge::Call(call) = edge {
                    calls.push(CallSite {
                        caller: from,
                        target,
                        callee: call.scene,
                    });
                }
            }
        }
        calls
    }

    /// Whether a player in `scene` is still in it after going on to `to`. The transient vertexes
    /// and the page of the scene's own vertex belong to it even if no `return` follows them.
    fn stays_in_scene(&self, scene: VertexId, to: VertexId) -> bool {
        self.can_return[to.0]
            || self.logic[to].name.as_written() == self.logic[scene].name.as_written()
    }
}

fn edges_from<'a>(
    logic: &'a GameLogic,
    levels: &[&'a UnlinkedLogic],
    from: VertexId,
) -> Vec<Edge<'a>> {
    let position = logic.position(from);
    let level = levels[position.level.0];
    let targets = logic[from].targets.iter().enumerate();
    targets
        .map(|(target, name)| Edge::new(logic, from, name, level.jump(position.index, target)))
        .collect()
}

/// Whether a `return` can follow each vertex, by a search backward from the vertexes that have one.
fn can_return(edges: &[Vec<Edge<'_>>]) -> Vec<bool> {
    let mut predecessors = vec![Vec::new(); edges.len()];
    let mut stack = Vec::new();
    for (from, outgoing) in edges.iter().enumerate() {
        for to in outgoing.iter().filter_map(Edge::onward) {
            predecessors[to.0].push(from);
        }
        if outgoing.iter().any(|edge| matches!(edge, Edge::Return)) {
            stack.push(from);
        }
    }
    let mut can_return = vec![false; edges.len()];
    while let Some(vertex) = stack.pop() {
        can_return[vertex] = true;
        // Appending empties the list, so a vertex's predecessors are pushed only once.
        stack.append(&mut predecessors[vertex]);
    }
    can_return
}
