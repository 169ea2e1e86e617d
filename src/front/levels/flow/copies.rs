//! Copies each scene for every place that it returns to.
//!
//! Bookmarks rest on the names of the copies. `chapel[quay]` returns to the page of `quay`, `chapel[go;quay]` goes on
//! to `quay`, and `crypt[chapel[quay]]` returns to a copy.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::scenes::{Call, Edge, Scenes};
use super::{CallFault, CallFaultKind, LinkedLogic, UnlinkedLogic};
use crate::model::program::{
    GameLogic, LevelId, LevelLogic, VertexId, VertexKind, VertexLogic, VertexName,
};

pub(crate) const MOST_COPIES: usize = 100_000;

/// A written vertex or, with the position of a frame, a copy of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Instance {
    vertex: VertexId,
    frame: Option<usize>,
}

/// Where a `return` leads.
#[derive(PartialEq, Eq, Hash)]
struct Frame {
    next: Instance,
    /// This goes into the name of each copy that returns here.
    context: String,
    /// Copies join the level that they return to, so a level of shared scenes does not tie all others together.
    level: LevelId,
}

struct Copier<'a> {
    scenes: &'a Scenes<'a>,
    frames: IndexSet<Frame, FxBuildHasher>,
    /// The written vertexes come first.
    instances: IndexSet<Instance, FxBuildHasher>,
    overflow: Option<CallFault>,
}

pub(super) fn link(scenes: Scenes<'_>, levels: &[&UnlinkedLogic]) -> LinkedLogic {
    let (logic, instances) = (
        scenes.logic,
        scenes
            .logic
            .ids()
            .map(|vertex| Instance {
                vertex,
                frame: None,
            })
            .collect(),
    );
    let mut copier = Copier {
        scenes: &scenes,
        frames: IndexSet::default(),
        instances,
        overflow: None,
    };
    let mut linked = Vec::from_iter(levels.iter().map(|level| level.logic.vertexes.clone()));
    let (mut copies, mut done) = (vec![Vec::new(); levels.len()], 0);
    while let Some(&instance) = copier.instances.get_index(done) {
        let (vertex, (level, position)) =
            (copier.vertex(instance), logic.position(instance.vertex));
        if instance.frame.is_some() {
            linked[copier.level(instance).0].push(vertex);
            copies[copier.level(instance).0].push((level, position));
        } else {
            linked[level.0][position] = vertex;
        }
        done += 1;
    }
    let (levels, overflow) = (
        linked
            .into_iter()
            .map(|vertexes| Arc::new(LevelLogic { vertexes })),
        copier.overflow,
    );
    let mut with_copies = GameLogic::new(levels.collect());
    with_copies.kept.clone_from(&logic.kept);
    LinkedLogic {
        logic: Arc::new(with_copies),
        copies,
        faults: scenes.faults.into_iter().chain(overflow).collect(),
    }
}

impl Copier<'_> {
    fn instance(&self, vertex: VertexId, frame: Option<usize>) -> Instance {
        Instance {
            vertex,
            frame: frame.filter(|_| self.scenes.can_return[vertex.0]),
        }
    }

    /// The name of a vertex's copy for a frame, or with no frame its own.
    fn name_in(&self, vertex: &VertexName, frame: Option<usize>) -> VertexName {
        let Some(frame) = frame else {
            return vertex.clone();
        };
        VertexName::made_up(VertexKind::Instance {
            original: vertex.clone(),
            context: self.frames[frame].context.clone(),
        })
    }

    fn level(&self, instance: Instance) -> LevelId {
        instance
            .frame
            .map_or(self.scenes.logic.level(instance.vertex), |frame| {
                self.frames[frame].level
            })
    }

    fn name(&self, instance: Instance) -> VertexName {
        self.name_in(&self.scenes.logic[instance.vertex].name, instance.frame)
    }

    fn vertex(&mut self, from: Instance) -> VertexLogic {
        let scenes = self.scenes;
        let target = |(at, edge): (usize, &Edge<'_>)| {
            let to = match (edge, from.frame) {
                (Edge::Missing(name), _) => return VertexName::clone(name),
                (Edge::Return, None) => return VertexName::made_up(VertexKind::NoCaller),
                (Edge::Return, Some(frame)) => self.frames[frame].next,
                (Edge::Go(to), frame) => self.instance(*to, frame),
                (Edge::Call(call), _) => self.calling(from, at, call),
            };
            self.instances.insert(to);
            self.name(to)
        };
        let targets = scenes.edges[from.vertex.0]
            .iter()
            .enumerate()
            .map(target)
            .collect();
        VertexLogic {
            name: self.name(from),
            targets,
            ..scenes.logic[from.vertex].clone()
        }
    }

    /// `target` is the call's position among the targets of `from`.
    fn calling(&mut self, from: Instance, target: usize, call: &Call<'_>) -> Instance {
        let logic = self.scenes.logic;
        if self.instances.len() > logic.ids().len() + MOST_COPIES {
            let vertex = logic[from.vertex].name.clone();
            self.overflow.get_or_insert(CallFault {
                vertex,
                target,
                kind: CallFaultKind::TooManyCopies,
            });
            return self.instance(call.scene, None);
        }
        let next = self.instance(call.next, from.frame);
        // A vertex that is gone on to may gain or lose actions, so its own name stands here and not its entrance's.
        let context = match call.written_next {
            Some(name) => format!("go;{}", self.name_in(name, next.frame)),
            None => self.name(next).to_string(),
        };
        let frame = self
            .frames
            .insert_full(Frame {
                next,
                context,
                level: self.level(next),
            })
            .0;
        self.instance(call.scene, Some(frame))
    }
}
