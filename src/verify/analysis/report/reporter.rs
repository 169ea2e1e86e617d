//! What the wording of every kind of finding starts from, and the phrases that several kinds share.

use std::collections::BTreeSet;

use crate::front::syntax::Origin;
use crate::front::{Authorship, Game};
use crate::model::program::{Expr, ModifierId, Number, Variable, VertexId, VertexName};
use crate::support::diagnostic::{Cure, Route, plain_text};
use crate::support::fingerprint::Shared;
use crate::verify::analysis::usage::Usage;
use crate::verify::analysis::{Coverage, Criteria, Replayer};

/// All that a check has learnt about a game. The other files of this folder each add the methods
/// that word some kinds of finding.
pub(crate) struct Reporter<'a> {
    pub(crate) game: &'a Game,
    pub(crate) replayer: &'a Replayer<'a>,
    pub(crate) coverage: &'a Coverage,
    pub(crate) usage: &'a Usage<'a>,
    pub(crate) criteria: &'a Criteria,
    /// Whether the engine has worked out from which states the game can be won.
    pub(crate) knows_traps: bool,
}

/// A finding in words.
pub(super) struct Finding {
    pub(super) message: String,
    pub(super) origin: Origin,
    pub(super) hints: Vec<String>,
    pub(super) route: Option<Route>,
    pub(super) cure: Option<Cure>,
}

impl Reporter<'_> {
    /// The name by which the author knows a vertex.
    pub(super) fn name(&self, vertex: VertexId) -> &str {
        self.game.name(vertex)
    }

    /// Whether a modifier is one of many that a front end has made of one written line.
    pub(super) fn is_echo(&self, vertex: VertexId, modifier: ModifierId) -> bool {
        self.game.modifier_origins(vertex, modifier).authorship == Authorship::Echo
    }

    /// Whether some play reaches any instance of a written vertex.
    pub(super) fn is_reached(&self, name: &VertexName) -> bool {
        let instances = self.game.places(name);
        instances
            .iter()
            .any(|&vertex| self.coverage.reaches(vertex))
    }

    /// Gives the words and the location of a link, for a finding that points somewhere else.
    pub(super) fn cite_link(&self, vertex: VertexId, link: ModifierId) -> String {
        let location = self
            .game
            .locate(self.game.modifier_origins(vertex, link).words);
        if let Some(face) = self.face_of(vertex, link) {
            return format!("a roll of {face} ({location})");
        }
        let label = plain_text(&self.game.prose(vertex).link(link).label);
        format!("“{label}” ({location})")
    }

    /// The face that a die shows if a link of its chance step is taken.
    pub(super) fn face_of(&self, vertex: VertexId, link: ModifierId) -> Option<usize> {
        let logic = self.game.logic(vertex);
        if !logic.is_chance() {
            return None;
        }
        Some(1 + logic.links().position(|(id, ..)| id == link)?)
    }
}

/// The numbers that these tests read, in order and without repeats.
pub(super) fn numbers_read_by<'a>(
    tests: impl IntoIterator<Item = &'a Expr>,
) -> BTreeSet<&'a Shared<Number>> {
    tests
        .into_iter()
        .flat_map(Expr::reads)
        .filter_map(Variable::number)
        .collect()
}
