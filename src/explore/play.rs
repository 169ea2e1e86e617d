//! Each vertex that players reach, with its states and the rules that they play by.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Alphabet, Atlas, Exploration, Guard, LevelId, Link, PlaceId, Reach, Reading, Rules, StateSet};
use crate::digest::Digest;
use crate::language::{ModifierId, VertexId, VertexName};

/// What shows and happens in each state of one vertex.
pub(crate) struct VertexPlay {
    pub(crate) vertex: VertexId,
    pub(crate) level: LevelId,
    exploration: Arc<Exploration>,
    position: usize,
    /// The vertex is at [`PlaceId::FIRST`], and the alphabet is its own.
    pub(crate) rules: Rules,
    /// For each modifier. `None` if it needs a property that no state here holds.
    guards: Vec<Option<Guard>>,
    /// Of the states, the rules and the guards.
    pub(crate) digest: Digest,
}

impl VertexPlay {
    /// By level, and then by name.
    pub(crate) fn all(atlas: &Atlas, reach: &Reach) -> Vec<Self> {
        let reached: Vec<_> = reach
            .levels()
            .flat_map(|(id, level)| (0..level.states.len()).map(move |position| (id, level, position)))
            .collect();
        let compile = |(level, exploration, position): (LevelId, &Arc<Exploration>, usize)| {
            let (name, states) = &exploration.states[position];
            let vertex = atlas.id(name).expect("an explored vertex exists");
            let logic = atlas.logic(vertex);
            let rules = Rules::compile(atlas, &[vertex], Alphabet::covering([logic], [states.alphabet()]));
            let guards: Vec<_> =
                logic.modifiers.iter().map(|m| Guard::compile(&m.guard, &rules.alphabet)).collect();
            let digest = Digest::of(&(states, &rules, &guards));
            Self { vertex, level, exploration: exploration.clone(), position, rules, guards, digest }
        };
        reached.into_par_iter().map(compile).collect()
    }

    pub(crate) fn name(&self) -> &VertexName {
        &self.exploration.states[self.position].0
    }

    pub(crate) fn states(&self) -> &StateSet {
        &self.exploration.states[self.position].1
    }

    pub(crate) fn applies(&self, modifier: ModifierId, row: &[u64]) -> bool {
        self.guards[modifier.0].as_ref().is_some_and(|guard| guard.holds(&self.rules.alphabet, row))
    }

    pub(crate) fn read<'a>(&'a self, row: &'a [u64]) -> Reading<'a> {
        self.rules.alphabet.read(row)
    }

    pub(crate) fn links(&self) -> &[Link] {
        self.rules.links(PlaceId::FIRST)
    }
}
