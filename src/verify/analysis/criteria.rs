//! What the author expects of a game: where it ends, and which findings are meant.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Limits;
use crate::front::Game;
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

/// The vertexes at which a game is won, and lost.
#[derive(Clone, Default)]
pub(crate) struct Endings {
    pub(crate) wins: Vec<VertexId>,
    pub(crate) losses: Vec<VertexId>,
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

    pub(crate) fn endings_in(&self, game: &Game) -> Endings {
        if let Some(story) = game.story() {
            let [wins, losses] = story.endings(
                [&self.win, &self.lose].map(|all| all.iter().map(|it| &it.name).collect()),
            );
            return Endings { wins, losses };
        }
        let ids = |names: &[Named]| {
            Vec::from_iter(BTreeSet::from_iter(
                names.iter().flat_map(|it| game.places(&it.name)),
            ))
        };
        Endings {
            wins: ids(&self.win),
            losses: ids(&self.lose),
        }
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
