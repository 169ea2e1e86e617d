//! Indexes where a game's text adds, tests and removes each property. Setting a number counts as
//! adding it.

use std::collections::BTreeMap;

use super::Coverage;
use crate::front::syntax::Origin;
use crate::front::{Game, Use};
use crate::model::program::{ModifierId, Name, VertexId};

/// One appearance of a property's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Mention {
    pub(super) vertex: VertexId,
    pub(super) modifier: ModifierId,
    /// The index among the modifier's mentions.
    index: usize,
}

impl Mention {
    pub(super) fn origin(self, game: &Game) -> Origin {
        game.modifier_origins(self.vertex, self.modifier).mentions[self.index].origin
    }
}

/// The mentions of one property.
#[derive(Default)]
pub(crate) struct Uses {
    pub(super) adds: Vec<Mention>,
    pub(super) first_test: Option<Mention>,
    /// The first mention that removes the property, or keeps it while others are removed.
    pub(super) first_other: Option<Mention>,
}

impl Uses {
    /// Whether some player is offered a link that adds the property.
    pub(super) fn is_obtainable(&self, coverage: &Coverage) -> bool {
        self.adds
            .iter()
            .any(|add| coverage.offers(add.vertex, add.modifier))
    }

    fn record(&mut self, kind: &Use, mention: Mention) {
        match kind {
            Use::Add => self.adds.push(mention),
            Use::Test => self.first_test = self.first_test.or(Some(mention)),
            Use::Other => self.first_other = self.first_other.or(Some(mention)),
        }
    }
}

/// The mentions of every property in a game.
pub(crate) type Usage<'a> = BTreeMap<&'a Name, Uses>;

pub(super) fn find_usage(game: &Game) -> Usage<'_> {
    let mut usage = Usage::new();
    for vertex in game.ids() {
        for (modifier, _) in game.logic(vertex).modifiers() {
            for (index, written) in game
                .modifier_origins(vertex, modifier)
                .mentions
                .iter()
                .enumerate()
            {
                let mention = Mention {
                    vertex,
                    modifier,
                    index,
                };
                let uses = usage.entry(&written.name).or_default();
                uses.record(&written.usage, mention);
            }
        }
    }
    usage
}
