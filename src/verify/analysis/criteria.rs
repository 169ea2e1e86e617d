//! What the author expects of a game: where it starts and ends, and which findings are intended.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::front::{Endings, Game, NamedEndings};
use crate::model::program::{Rename, VertexId, VertexName};
use crate::support::diagnostic::{Code, Source, Span};
use crate::support::digest::Digest;

/// A name in the settings, with the span at which it is written.
#[derive(Clone)]
pub(crate) struct SpannedName {
    /// This may also name a property, since vertexes and properties are spelt by the same rules.
    pub(crate) name: VertexName,
    pub(crate) span: Span,
}

/// A line of `[renamed]`.
pub(crate) struct Renaming {
    pub(crate) old: SpannedName,
    pub(crate) new: SpannedName,
}

impl Renaming {
    pub(crate) fn to_rename(&self) -> Rename {
        Rename::new(self.old.name.as_str(), self.new.name.as_str())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Win,
    Lose,
}

/// Where the author allows one kind of finding.
pub(crate) enum Allowance {
    Everywhere,
    For(Vec<SpannedName>),
}

/// How long a search may take, and how much memory.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(crate) struct Limits {
    pub(crate) seconds: u64,
    pub(crate) megabytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            seconds: 60,
            megabytes: 2000,
        }
    }
}

#[derive(Default)]
pub(crate) struct Criteria {
    /// The file that the spans of all these names are in.
    pub(crate) source: Arc<Source>,
    pub(crate) start: Option<SpannedName>,
    /// The actor from whose point of view the story is told.
    pub(crate) focus: Option<SpannedName>,
    pub(crate) win: Vec<SpannedName>,
    pub(crate) lose: Vec<SpannedName>,
    /// The variables that pruning must never forget.
    pub(crate) kept: Vec<SpannedName>,
    /// The vertexes that the player's menu shows, to which no link need lead.
    pub(crate) screens: Vec<SpannedName>,
    pub(crate) renamed: Vec<Renaming>,
    pub(crate) allowances: Vec<(Code, Allowance)>,
    pub(crate) limits: Limits,
}

impl Criteria {
    /// The names that must belong to vertexes.
    pub(crate) fn vertexes(&self) -> impl Iterator<Item = &SpannedName> {
        let endings = self.win.iter().chain(&self.lose);
        self.start.iter().chain(endings).chain(&self.screens)
    }

    /// A digest of the criteria on which a build's errors and warnings depend.
    pub(crate) fn digest(&self) -> Digest {
        let mut allowances = Vec::new();
        for (code, allowance) in &self.allowances {
            let names = match allowance {
                Allowance::Everywhere => None,
                Allowance::For(names) => Some(without_spans(names)),
            };
            allowances.push((code, names));
        }
        Digest::of_stored(&(without_spans(self.vertexes()), allowances))
    }

    /// The kind of each ending that the settings name.
    pub(crate) fn endings(&self) -> BTreeMap<&str, Ending> {
        let mut endings = BTreeMap::new();
        for win in &self.win {
            endings.insert(win.name.as_str(), Ending::Win);
        }
        for loss in &self.lose {
            endings.insert(loss.name.as_str(), Ending::Lose);
        }
        endings
    }

    fn named_endings(&self) -> NamedEndings<'_> {
        NamedEndings {
            wins: without_spans(&self.win),
            losses: without_spans(&self.lose),
        }
    }

    /// The vertexes at which the game is won and lost.
    pub(crate) fn endings_in(&self, game: &Game) -> Endings {
        game.front_end
            .endings(&game.program.logic, &self.named_endings())
    }

    /// The vertexes at which a player who finds no link has come to an ending. At any other, that
    /// player is at a dead end.
    pub(crate) fn proper_ends_in(&self, game: &Game) -> BTreeSet<VertexId> {
        let Endings { wins, losses } = self.endings_in(game);
        if wins.is_empty() && losses.is_empty() {
            return self.stops_in(game);
        }
        wins.into_iter().chain(losses).collect()
    }

    /// The vertexes at which neither a dead end nor a trap is a finding.
    pub(super) fn stops_in(&self, game: &Game) -> BTreeSet<VertexId> {
        game.front_end
            .stops(&game.program.logic, &self.named_endings())
    }

    /// Returns a predicate that tells whether findings with this code are allowed for a name.
    pub(crate) fn allows(&self, code: Code) -> impl Fn(&str) -> bool + use<'_> {
        let allowance = self.allowance_for(code);
        let is_allowed_everywhere = matches!(allowance, Some(Allowance::Everywhere));
        let mut names: BTreeSet<&str> = match allowance {
            Some(Allowance::For(names)) => names.iter().map(|named| named.name.as_str()).collect(),
            _ => BTreeSet::new(),
        };
        if code == Code::UnreachableVertex {
            names.extend(self.screens.iter().map(|screen| screen.name.as_str()));
        }
        move |name| is_allowed_everywhere || names.contains(name)
    }

    fn allowance_for(&self, code: Code) -> Option<&Allowance> {
        let (_, allowance) = self.allowances.iter().find(|(other, _)| *other == code)?;
        Some(allowance)
    }
}

fn without_spans<'a>(names: impl IntoIterator<Item = &'a SpannedName>) -> Vec<&'a VertexName> {
    names.into_iter().map(|named| &named.name).collect()
}
