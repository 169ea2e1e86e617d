//! Each vertex that players reach, with its states and the rules that they play by.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use smallvec::SmallVec;

use super::census::SetId;
use super::moves::Moves;
use super::{Atlas, FaultSite, Guard, Link, Reach, Reading, RuntimeFault, StateLayout, StateSet};
use crate::digest::{Digest, Digested};
use crate::language::{LevelId, ModifierId, Outcome, VertexId, VertexLogic, VertexName};

/// A vertex's states, and its modifiers compiled for the least layout that those and its links need.
#[derive(Serialize)]
struct Script {
    #[serde(skip)]
    states: Arc<StateSet>,
    states_digest: Digest,
    layout: StateLayout,
    moves: Moves,
    /// For each modifier. `None` if it needs a property that no state here holds.
    guards: Vec<Option<Guard>>,
}

impl Script {
    fn compile(vertex: &VertexLogic, (states_digest, states): (Digest, Arc<StateSet>)) -> Digested<Self> {
        let layout = StateLayout::covering([vertex], [states.layout()]);
        let guards = vertex.modifiers.iter().map(|m| Guard::compile(&m.guard, &layout)).collect();
        Digested::new(Self { states, states_digest, moves: Moves::compile(vertex, &layout), layout, guards })
    }
}

/// By the digests of their modifiers and their states.
type Scripts = FxHashMap<(Digest, Digest), Digested<Script>>;

/// What shows and happens in each state of one vertex.
pub(crate) struct VertexPlay {
    pub(crate) vertex: VertexId,
    pub(crate) level: LevelId,
    name: VertexName,
    script: Digested<Script>,
    /// For each of the vertex's targets, end to end: what a state keeps on arriving.
    kept: SmallVec<[u64; 5]>,
    /// Of the states, the script, and where its links lead.
    pub(crate) digest: Digest,
}

fn kept_at<'a>(kept: &'a [u64], link: &Link, width: usize) -> &'a [u64] {
    &kept[link.target.0 * width..][..width]
}

impl VertexPlay {
    /// In the order of their ids, which is that of their logic and prose in memory.
    pub(crate) fn all(atlas: &Atlas, reach: &Reach) -> Vec<Self> {
        let directory = &atlas.directory;
        let mut sets: Vec<Option<SetId>> = vec![None; directory.ids().len()];
        for (level, exploration) in reach.levels() {
            // Both lists are in the order of names.
            let mut ids = atlas.vertexes(level).iter();
            for (name, set) in &exploration.states.vertexes {
                let id = ids.find(|&&id| directory.name(id) == name).expect("an explored vertex exists");
                sets[id.0] = Some(*set);
            }
        }
        let reached = Vec::from_iter(directory.ids().filter_map(|id| Some((id, sets[id.0]?))));
        let compile = |scripts: &mut Scripts, (vertex, set): (VertexId, SetId)| {
            let (level, logic) = (directory.level(vertex), directory.logic(vertex));
            let states = reach.0[level.0].as_ref().expect("its level is explored").states.set(set);
            let script = scripts.entry((logic.modifiers.digest(), states.0));
            let script = script.or_insert_with(|| Script::compile(logic, states.clone())).clone();
            let mut kept = SmallVec::new();
            let rows = directory.targets(vertex).iter().copied().map(atlas.kept_in(&script.layout));
            rows.for_each(|row| row.iter().for_each(|&word| kept.push(word)));
            let arrival =
                |link: &Link| (logic.name_of(link.target), kept_at(&kept, link, script.layout.width()));
            let arrivals: SmallVec<[_; 8]> = script.moves.links.iter().map(arrival).collect();
            let digest = Digest::of(&(&script, &logic.name, arrivals));
            Self { vertex, level, name: logic.name.clone(), script, kept, digest }
        };
        reached.into_par_iter().map_init(Scripts::default, compile).collect()
    }

    pub(crate) fn name(&self) -> &VertexName {
        &self.name
    }

    pub(crate) fn states(&self) -> &StateSet {
        &self.script.states
    }

    pub(crate) fn has_states_of(&self, other: &Self) -> bool {
        self.script.states_digest == other.script.states_digest
    }

    /// That of all rows which it takes and gives.
    pub(crate) fn layout(&self) -> &StateLayout {
        &self.script.layout
    }

    pub(crate) fn applies(&self, modifier: ModifierId, row: &[u64]) -> bool {
        self.script.guards[modifier.0].as_ref().is_some_and(|guard| guard.holds(self.layout(), row))
    }

    pub(crate) fn read<'a>(&'a self, row: &'a [u64]) -> Reading<'a> {
        self.layout().read(row)
    }

    pub(crate) fn links(&self) -> &[Link] {
        &self.script.moves.links
    }

    /// The links that a player sees, from the last to the first.
    pub(crate) fn shown<'a>(&'a self, row: &[u64]) -> impl Iterator<Item = &'a Link> {
        self.shown_among(row, |_| true)
    }

    /// As [`Moves::shown`].
    pub(crate) fn shown_among<'a>(
        &'a self,
        row: &[u64],
        is_needed: impl Fn(&Link) -> bool,
    ) -> impl Iterator<Item = &'a Link> {
        self.script.moves.shown(self.layout(), row, is_needed)
    }

    pub(crate) fn is_shown(&self, link: &Link, row: &[u64]) -> bool {
        let is_last = || self.shown(row).any(|shown| shown.modifier == link.modifier);
        link.applies(self.layout(), row) && (link.direction.is_none() || is_last())
    }

    #[inline]
    pub(crate) fn follow(&self, link: &Link, row: &[u64], next: &mut [u64]) -> Outcome<()> {
        link.follow(self.layout(), kept_at(&self.kept, link, row.len()), row, next)
    }

    /// All that goes wrong in a state.
    pub(crate) fn mishaps(&self, row: &[u64]) -> Vec<RuntimeFault> {
        let mut next = self.layout().empty_row();
        let in_link = |link: &Link| {
            let fault = self.follow(link, row, &mut next).err()?;
            Some(RuntimeFault { modifier: link.modifier, whence: FaultSite::Link, fault })
        };
        let on_page = self.script.moves.mishap_on_page(self.layout(), row);
        self.shown(row).filter_map(in_link).chain(on_page).collect()
    }
}
