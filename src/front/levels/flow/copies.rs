//! Copies each scene for every place that it returns to.
//!
//! Bookmarks depend on the names of the copies. `chapel[quay]` returns to the page of `quay`,
//! `chapel[go;quay]` goes on to `quay`, and `crypt[chapel[quay]]` returns to a copy.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::scenes::{Edge, SceneCall, Scenes};
use super::{CallFault, CallFaultKind, UnlinkedLogic};
use crate::model::program::{
    LevelId, VertexId, VertexKind, VertexLogic, VertexName, VertexPosition,
};

/// The limit on the copies of vertexes in one game.
pub(crate) const MAX_SCENE_COPIES: usize = 100_000;

/// The levels of a game after its scenes have been copied.
pub(super) struct CopiedLevels {
    /// Each level's written vertexes, followed by its copies.
    pub(super) vertexes: Vec<Vec<VertexLogic>>,
    /// For each level and each of its copies, the position of the original.
    pub(super) originals: Vec<Vec<VertexPosition>>,
    /// The first call that went past the limit on copies.
    pub(super) overflow: Option<CallFault>,
}

/// A written vertex, or a copy of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Instance {
    vertex: VertexId,
    /// For a copy, the index of the frame that it returns to.
    frame: Option<usize>,
}

/// Where a `return` leads.
#[derive(PartialEq, Eq, Hash)]
struct Frame {
    next: Instance,
    /// The text that goes into the name of each copy that returns here.
    context: String,
    /// The level of `next`. Copies join the level that they return to, so that a level of shared
    /// scenes does not tie all the others together.
    level: LevelId,
}

struct Copier<'a> {
    scenes: &'a Scenes<'a>,
    frames: IndexSet<Frame, FxBuildHasher>,
    /// The written vertexes, and then the copies as they are found. This is also the worklist.
    instances: IndexSet<Instance, FxBuildHasher>,
    overflow: Option<CallFault>,
}

/// Resolves the targets of every vertex, and makes the copies that those targets need.
pub(super) fn copy_scenes(scenes: &Scenes<'_>, levels: &[&UnlinkedLogic]) -> CopiedLevels {
    let written = scenes.logic.ids().map(|vertex| Instance {
        vertex,
        frame: None,
    });
    let mut copier = Copier {
        scenes,
        frames: IndexSet::default(),
        instances: written.collect(),
        overflow: None,
    };
    let mut vertexes: Vec<Vec<VertexLogic>> = levels
        .iter()
        .map(|level| level.logic.vertexes.clone())
        .collect();
    let mut originals = vec![Vec::new(); levels.len()];
    let mut done = 0;
    while let Some(&instance) = copier.instances.get_index(done) {
        let vertex = copier.resolve_vertex(instance);
        let position = scenes.logic.position(instance.vertex);
        if instance.frame.is_some() {
            let home = copier.level(instance);
            vertexes[home.0].push(vertex);
            originals[home.0].push(position);
        } else {
            vertexes[position.level.0][position.index] = vertex;
        }
        done += 1;
    }
    CopiedLevels {
        vertexes,
        originals,
        overflow: copier.overflow,
    }
}

impl Copier<'_> {
    /// The instance of a vertex in a frame. A vertex that no `return` can follow needs no copy.
    fn instance(&self, vertex: VertexId, frame: Option<usize>) -> Instance {
        let can_return = self.scenes.can_return[vertex.0];
        Instance {
            vertex,
            frame: if can_return { frame } else { None },
        }
    }

    fn level(&self, instance: Instance) -> LevelId {
        match instance.frame {
            Some(frame) => self.frames[frame].level,
            None => self.scenes.logic.level(instance.vertex),
        }
    }

    fn name(&self, instance: Instance) -> VertexName {
        self.name_in(&self.scenes.logic[instance.vertex].name, instance.frame)
    }

    /// The name of a vertex's copy for a frame, or the vertex's own name if there is no frame.
    fn name_in(&self, vertex: &VertexName, frame: Option<usize>) -> VertexName {
        let Some(frame) = frame else {
            return vertex.clone();
        };
        VertexName::made_up(VertexKind::Instance {
            original: vertex.clone(),
            context: self.frames[frame].context.clone(),
        })
    }

    /// The logic of an instance, whose targets all name instances.
    fn resolve_vertex(&mut self, from: Instance) -> VertexLogic {
        let target_count = self.scenes.edges[from.vertex.0].len();
        let targets = (0..target_count)
            .map(|target| self.resolve_target(from, target))
            .collect();
        VertexLogic {
            name: self.name(from),
            targets,
            ..self.scenes.logic[from.vertex].clone()
        }
    }

    /// Names the instance that one target of `from` leads to, and queues it if it is new.
    fn resolve_target(&mut self, from: Instance, target: usize) -> VertexName {
        let scenes = self.scenes;
        let to = match &scenes.edges[from.vertex.0][target] {
            Edge::Missing(name) => return VertexName::clone(name),
            Edge::Return => match from.frame {
                Some(frame) => self.frames[frame].next,
                None => return VertexName::made_up(VertexKind::NoCaller),
            },
            Edge::Go(to) => self.instance(*to, from.frame),
            Edge::Call(call) => self.resolve_call(from, target, call),
        };
        self.instances.insert(to);
        self.name(to)
    }

    /// The copy of its scene that a call leads to. `target` is the call's index among the targets
    /// of `from`.
    fn resolve_call(&mut self, from: Instance, target: usize, call: &SceneCall<'_>) -> Instance {
        let logic = self.scenes.logic;
        if self.instances.len() > logic.ids().len() + MAX_SCENE_COPIES {
            self.overflow.get_or_insert(CallFault {
                vertex: logic[from.vertex].name.clone(),
                target,
                kind: CallFaultKind::TooManyCopies,
            });
            return self.instance(call.scene, None);
        }
        let next = self.instance(call.next, from.frame);
        // The vertex that follows the scene may gain or lose actions of its own, which changes its
        // entrance. Bookmarks must outlast that, so the context holds the name as it is written.
        let context = match call.written_next {
            Some(name) => format!("go;{}", self.name_in(name, next.frame)),
            None => self.name(next).to_string(),
        };
        let (frame, _) = self.frames.insert_full(Frame {
            next,
            context,
            level: self.level(next),
        });
        self.instance(call.scene, Some(frame))
    }
}
