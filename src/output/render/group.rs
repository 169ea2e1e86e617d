//! Groups of pages, which are rendered or skipped as one.

use serde::{Deserialize, Serialize};

use crate::model::machine::Link;
use crate::model::program::{LevelId, Program, VertexId, VertexName};
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::verify::explore::Reached;

/// Fingerprints of all that a group's pages depend on. Equal versions mean equal pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct GroupVersion {
    pub(crate) settings: Digest,
    pub(crate) logic: Digest,
    pub(crate) words: Digest,
}

/// The fingerprints of a part of the game. Its logic and its words are kept apart, so that a build
/// can say which of them changed.
#[derive(Clone, Copy, Default)]
pub(super) struct Fingerprints {
    pub(super) logic: Digest,
    pub(super) words: Digest,
}

impl Fingerprints {
    pub(super) fn of_vertex(program: &Program, vertex: Reached<'_>) -> Self {
        Self {
            logic: vertex.fingerprint(),
            words: program.prose(vertex.id).fingerprint(),
        }
    }

    /// The fingerprints of this part together with another.
    pub(super) fn combined_with(self, other: Self) -> Self {
        Self {
            logic: (self.logic, other.logic).fingerprint(),
            words: (self.words, other.words).fingerprint(),
        }
    }
}

pub(crate) struct PageGroup<'a> {
    /// Identifies the group from build to build.
    pub(crate) key: Digest,
    pub(super) fingerprints: Fingerprints,
    /// The level and the vertex in which the author wrote these pages.
    pub(crate) origin: (LevelId, &'a VertexName),
    pub(super) kind: GroupKind<'a>,
}

pub(super) enum GroupKind<'a> {
    /// A page for each state of a vertex.
    States(Reached<'a>),
    /// The pages of one message on the way to a vertex, or of all such messages if one of them
    /// varies. Links from several vertexes may share a message's page, so the page belongs to none
    /// of those vertexes.
    Messages {
        target: VertexId,
        sources: Vec<MessageSource<'a>>,
    },
}

/// What a player does to be shown a message.
#[derive(Clone, Copy)]
pub(super) enum MessageSource<'a> {
    Link {
        from: Reached<'a>,
        link: Link<'a>,
    },
    /// Beginning the game, which may tell something before the first page.
    Opening,
}
