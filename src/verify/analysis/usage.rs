//! Where a game's text adds, tests and drops each property. Setting a number counts as adding it.

use std::collections::BTreeMap;

use crate::front::{Game, Use};
use crate::model::program::{ModifierId, Name, VertexId};

/// One appearance of a property's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Mention {
    pub(super) vertex: VertexId,
    pub(super) modifier: ModifierId,
    /// This is the index among the modifier's mentions.
    pub(super) position: usize,
}

#[derive(Default)]
pub(super) struct Uses {
    pub(super) adds: Vec<Mention>,
    pub(super) first_test: Option<Mention>,
    /// The other uses are removing the property, and keeping it while others are removed.
    pub(super) first_other: Option<Mention>,
}

pub(super) type Usage<'a> = BTreeMap<&'a Name, Uses>;

pub(super) fn usage(game: &Game) -> Usage<'_> {
    let mut usage = Usage::new();
    for vertex in game.ids() {
        for (modifier, _) in game.logic(vertex).modifiers() {
            for (position, written) in game.origins(vertex, modifier).mentions.iter().enumerate() {
                let mention = Mention {
                    vertex,
                    modifier,
                    position,
                };
                let uses = usage.entry(&written.name).or_default();
                match written.usage {
                    Use::Add => uses.adds.push(mention),
                    Use::Test => _ = uses.first_test.get_or_insert(mention),
                    Use::Other => _ = uses.first_other.get_or_insert(mention),
                }
            }
        }
    }
    usage
}
