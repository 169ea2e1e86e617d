//! What the author expects of a game: where it ends, and which findings are meant.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Limits;
use crate::front::{Endings, Game, NamedEndings};
use crate::model::program::{VertexId, VertexName};
use crate::support::diagnostic::{Code, Source, Span};
use crate::support::digest::Digest;

/// A name in the settings. Vertexes and properties are spelt by the same rules.
#[derive(Clone)]
pub(crate) struct Named {
    pub(crate) name: VertexName,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Win,
    Lose,
}

pub(crate) enum Allowance {
    Everywhere,
    For(Vec<Named>),
}

#[derive(Default)]
pub(crate) struct Criteria {
    /// The file that the spans are in.
    pub(crate) source: Arc<Source>,
    pub(crate) start: Option<Named>,
    /// The story is told from this actor's point of view.
    pub(crate) focus: Option<Named>,
    pub(crate) win: Vec<Named>,
    pub(crate) lose: Vec<Named>,
    /// Pruning never forgets these.
    pub(crate) kept: Vec<Named>,
    pub(crate) allowances: Vec<(Code, Allowance)>,
    pub(crate) limits: Limits,
}

impl Criteria {
    /// The names that must be those of vertexes.
    pub(crate) fn vertexes(&self) -> impl Iterator<Item = &Named> {
        self.start.iter().chain(&self.win).chain(&self.lose)
    }

    /// A digest of all that a build's errors and warnings depend on.
    pub(crate) fn digest(&self) -> Digest {
        let allowances = self
            .allowances
            .iter()
            .map(|(code, allowance)| match allowance {
                Allowance::Everywhere => (code, None),
                Allowance::For(names) => (
                    code,
                    Some(Vec::from_iter(names.iter().map(|named| &named.name))),
                ),
            });
        let names = Vec::from_iter(self.vertexes().map(|named| &named.name));
        Digest::of_stored(&(names, Vec::from_iter(allowances)))
    }

    pub(crate) fn endings(&self) -> BTreeMap<&str, Ending> {
        let wins = self.win.iter().map(|win| (win.name.as_str(), Ending::Win));
        wins.chain(
            self.lose
                .iter()
                .map(|loss| (loss.name.as_str(), Ending::Lose)),
        )
        .collect()
    }

    fn named_endings(&self) -> NamedEndings<'_> {
        NamedEndings {
            wins: self.win.iter().map(|named| &named.name).collect(),
            losses: self.lose.iter().map(|named| &named.name).collect(),
        }
    }

    pub(crate) fn endings_in(&self, game: &Game) -> Endings {
        game.front_end
            .endings(&game.program.logic, &self.named_endings())
    }

    /// The vertexes at which neither a dead end nor a trap is a finding.
    pub(super) fn stops_in(&self, game: &Game) -> BTreeSet<VertexId> {
        game.front_end
            .stops(&game.program.logic, &self.named_endings())
    }

    /// Prepares to tell whether a finding of this code is allowed for a name.
    pub(crate) fn allows(&self, code: Code) -> impl Fn(&str) -> bool + use<'_> {
        let allowance = self
            .allowances
            .iter()
            .find(|(allowed, _)| *allowed == code)
            .map(|(_, how)| how);
        let names: BTreeSet<&str> = match allowance {
            Some(Allowance::For(names)) => names.iter().map(|named| named.name.as_str()).collect(),
            _ => BTreeSet::new(),
        };
        move |name| matches!(allowance, Some(Allowance::Everywhere)) || names.contains(name)
    }
}
