//! Gathers a heading, a description and groups of modifiers into a vertex.

use std::sync::Arc;

use smol_str::SmolStr;

use super::{Description, Group, GroupBuilder, Jump, Statement, VertexOrigins};
use crate::model::program::{Include, Piece, VertexLogic, VertexName, VertexProse};
use crate::support::diagnostic::capitalised;

/// A vertex's logic, its prose and its source map, which line up by position.
pub(crate) struct LoweredVertex {
    pub(crate) logic: VertexLogic,
    pub(crate) prose: VertexProse,
    pub(crate) origins: VertexOrigins,
}

/// The three parts of many [`LoweredVertex`]es. Each list has an element for each vertex.
#[derive(Default)]
pub(crate) struct LoweredVertexes {
    pub(crate) logic: Vec<VertexLogic>,
    pub(crate) prose: Vec<VertexProse>,
    pub(crate) origins: Vec<VertexOrigins>,
}

impl LoweredVertexes {
    pub(crate) fn push(&mut self, vertex: LoweredVertex) {
        self.logic.push(vertex.logic);
        self.prose.push(vertex.prose);
        self.origins.push(vertex.origins);
    }
}

pub(crate) struct VertexBuilder {
    pub(crate) name: VertexName,
    pub(super) is_transient: bool,
    /// The heading, if it is the same in every state.
    pub(crate) title: Option<SmolStr>,
    /// Whether a `title` form has been seen, be its heading fixed or not.
    pub(super) has_title: bool,
    /// Whether coming here again does more than staying.
    pub(crate) has_arrival: bool,
    /// The statements so far of the clause that is being lowered. This is `None` unless the vertex
    /// has actions of its own.
    pub(super) statements: Option<Vec<Statement>>,
    pub(crate) description: Description,
    /// The first group, which has the modifiers that are written in the vertex.
    pub(crate) own: GroupBuilder,
    /// The groups that follow the first, which other vertexes may have too.
    pub(crate) shared: Vec<Arc<Group>>,
    pub(crate) origins: VertexOrigins,
}

impl VertexBuilder {
    pub(crate) fn new(name: VertexName, origins: VertexOrigins) -> Self {
        Self {
            name,
            is_transient: false,
            title: None,
            has_title: false,
            has_arrival: false,
            statements: None,
            description: Description::Own(Piece::default()),
            own: GroupBuilder::default(),
            shared: Vec::new(),
            origins,
        }
    }

    /// Records a statement for the vertex's arrival. `statement` runs only if the vertex has
    /// actions of its own.
    pub(super) fn record(&mut self, statement: impl FnOnce() -> Statement) {
        if let Some(statements) = &mut self.statements {
            statements.push(statement());
        }
    }

    pub(crate) fn finish(mut self) -> LoweredVertex {
        let mut copies = std::mem::take(&mut self.own.copies);
        if let Some(copy) = self.description.copy_into(None) {
            copies.insert(0, copy);
        }
        let own = self.own.finish();
        let groups = std::iter::once(&own).chain(self.shared.iter().map(Arc::as_ref));

        let mut includes = Vec::with_capacity(1 + self.shared.len());
        let mut targets = Vec::with_capacity(groups.clone().map(|group| group.targets.len()).sum());
        let mut jumps = Vec::new();
        for group in groups.clone() {
            includes.push(Include {
                modifiers: group.logic.clone(),
                first_target: targets.len(),
            });
            for target in &group.targets {
                if target.jump != Jump::Go {
                    jumps.push((targets.len(), target.jump.clone()));
                }
                targets.push(target.vertex.clone());
            }
        }

        let prose = VertexProse {
            heading: self.title.unwrap_or_else(|| default_heading(&self.name)),
            description: self.description.into_piece(),
            figure: None,
            groups: groups.clone().map(|group| group.prose.clone()).collect(),
        };
        let group_origins: Vec<_> = groups.map(|group| group.origins.clone()).collect();
        let origins = VertexOrigins {
            groups: group_origins.into(),
            copies: copies.into(),
            jumps: jumps.into(),
            ..self.origins
        };
        let logic = VertexLogic {
            groups: includes.into(),
            targets: targets.into(),
            name: self.name,
            is_transient: self.is_transient,
            decision: None,
        };
        LoweredVertex {
            logic,
            prose,
            origins,
        }
    }
}

/// The heading of a vertex that has no title: `floor-1:dark` is headed "Floor 1".
fn default_heading(name: &VertexName) -> SmolStr {
    let stem = name.as_str().split(':').next().unwrap_or_default();
    capitalised(&stem.replace('-', " ")).into()
}
