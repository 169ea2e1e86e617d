//! A vertex compiled for one layout: which of its links a state shows, and where each leads.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::effects::Effects;
use super::guard::{Guard, Slot, compile};
use super::{Fallible, Fault, Row, StateLayout, evaluate};
use crate::model::program::{
    Direction, Expr, GroupLogic, ModifierId, ModifierLogic, Target, VertexLogic,
};
use crate::support::digest::Digest;

#[derive(Debug)]
pub(crate) struct CompiledVertex {
    layout: Arc<StateLayout>,
    groups: SmallVec<[CompiledInclude; 1]>,
    /// For each [`Target`], end to end: the bits that a state keeps on arriving there.
    kept: SmallVec<[u64; 5]>,
}

#[derive(Debug)]
struct CompiledInclude {
    group: Arc<CompiledGroup>,
    first_target: usize,
    first_link: usize,
}

#[derive(Debug)]
struct CompiledGroup {
    /// A modifier that can never apply has no guard here, and its link is left out.
    guards: Box<[Option<Guard>]>,
    links: Box<[CompiledLink]>,
    link_count: usize,
    /// The modifiers whose guard or text may meet a fault, with the values that the text shows.
    fallible: Box<[(usize, Vec<Expr<Slot>>)]>,
}

#[derive(Debug)]
struct CompiledLink {
    modifier: usize,
    position: usize,
    target: Option<usize>,
    direction: Option<Direction>,
    guard: Guard,
    effects: Effects,
}

/// A link of a compiled vertex.
#[derive(Clone, Copy)]
pub(crate) struct Link<'a> {
    pub(crate) modifier: ModifierId,
    /// How many links of the vertex's logic come before it.
    pub(crate) position: usize,
    pub(crate) target: Target,
    code: &'a CompiledLink,
}

/// An expression that has no value in some state.
#[derive(Debug)]
pub(crate) struct RuntimeFault {
    pub(crate) modifier: ModifierId,
    pub(crate) site: FaultSite,
    pub(crate) fault: Box<Fault>,
}

/// All that the faults of one place have in common, whatever their states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct FaultKind {
    pub(crate) modifier: ModifierId,
    pub(crate) site: FaultSite,
    /// The digest of the number that leaves its range, if one does.
    pub(crate) range: Option<Digest>,
}

impl RuntimeFault {
    pub(crate) fn kind(&self) -> FaultKind {
        let range = if let Fault::OutOfRange(number, _) = &*self.fault {
            Some(number.digest())
        } else {
            None
        };
        FaultKind {
            modifier: self.modifier,
            site: self.site,
            range,
        }
    }
}

/// The part of a modifier that an expression is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum FaultSite {
    Guard,
    Text,
    Link,
}

/// Compiles vertexes for one layout, and each group of modifiers only once.
pub(crate) struct VertexCompiler {
    layout: Arc<StateLayout>,
    groups: FxHashMap<Digest, Arc<CompiledGroup>>,
}

impl VertexCompiler {
    /// `layout` has all that the vertexes write, and all that a state may bring to them.
    pub(crate) fn new(layout: Arc<StateLayout>) -> Self {
        Self {
            layout,
            groups: FxHashMap::default(),
        }
    }

    /// `kept` has a row for each [`Target`]: the bits that a state keeps on arriving there.
    pub(crate) fn compile(
        &mut self,
        vertex: &VertexLogic,
        kept: impl Iterator<Item = Row>,
    ) -> CompiledVertex {
        let groups = vertex.groups.iter().scan(0, |link_count, include| {
            let compile = || Arc::new(CompiledGroup::new(&include.modifiers, &self.layout));
            let group = self
                .groups
                .entry(include.modifiers.digest())
                .or_insert_with(compile)
                .clone();
            let first_link = std::mem::replace(link_count, *link_count + group.link_count);
            Some(CompiledInclude {
                group,
                first_target: include.first_target,
                first_link,
            })
        });
        let (groups, kept) = (groups.collect(), kept.flatten().collect());
        CompiledVertex {
            layout: self.layout.clone(),
            groups,
            kept,
        }
    }
}

impl CompiledGroup {
    fn new(modifiers: &GroupLogic, layout: &StateLayout) -> Self {
        let guard = |at: usize| Guard::compile(&modifiers[at].guard, layout);
        let written = Vec::from_iter(
            (0..modifiers.len()).filter_map(|at| Some((at, modifiers[at].link.as_ref()?))),
        );
        let links = written
            .iter()
            .enumerate()
            .filter_map(|(position, &(modifier, link))| {
                let (guard, effects) = (guard(modifier)?, Effects::compile(&link.effects, layout));
                let (target, direction) = (link.target, link.direction);
                Some(CompiledLink {
                    modifier,
                    position,
                    target,
                    direction,
                    guard,
                    effects,
                })
            });
        let fallible = ModifierLogic::fallible(modifiers);
        let shown = |shows: &[Expr]| shows.iter().map(|value| compile(value, layout)).collect();
        Self {
            guards: (0..modifiers.len()).map(guard).collect(),
            links: links.collect(),
            link_count: written.len(),
            fallible: fallible
                .map(|(at, modifier)| (at, shown(&modifier.shows)))
                .collect(),
        }
    }
}

impl CompiledInclude {
    #[inline]
    fn link<'a>(&self, group: usize, code: &'a CompiledLink) -> Link<'a> {
        let (position, target) = (
            self.first_link + code.position,
            Target::new(self.first_target, code.target),
        );
        Link {
            modifier: ModifierId {
                group,
                index: code.modifier,
            },
            position,
            target,
            code,
        }
    }
}

impl Link<'_> {
    pub(crate) fn direction(self) -> Option<Direction> {
        self.code.direction
    }

    pub(crate) fn has_effects(self) -> bool {
        !self.code.effects.is_empty()
    }
}

impl CompiledVertex {
    /// The layout of all rows that this vertex takes and gives.
    pub(crate) fn layout(&self) -> &StateLayout {
        &self.layout
    }

    /// Whether a modifier's guard holds.
    #[inline]
    pub(crate) fn applies(&self, modifier: ModifierId, row: &[u64]) -> bool {
        self.groups[modifier.group].group.guards[modifier.index]
            .as_ref()
            .is_some_and(|guard| guard.holds(row))
    }

    /// One more than the highest [position](Link::position) of a link.
    pub(crate) fn link_count(&self) -> usize {
        self.groups
            .last()
            .map_or(0, |last| last.first_link + last.group.link_count)
    }

    /// The links that some state of the layout might show, in the order written.
    #[inline]
    pub(crate) fn possible_links(&self) -> impl DoubleEndedIterator<Item = Link<'_>> {
        self.groups.iter().enumerate().flat_map(|(group, include)| {
            include
                .group
                .links
                .iter()
                .map(move |code| include.link(group, code))
        })
    }

    /// A modifier's link, if it is among the possible ones.
    pub(crate) fn link(&self, ModifierId { group, index }: ModifierId) -> Option<Link<'_>> {
        let (include, links) = (&self.groups[group], &self.groups[group].group.links);
        links
            .binary_search_by_key(&index, |link| link.modifier)
            .ok()
            .map(|at| include.link(group, &links[at]))
    }

    /// Fills `shown` with the links that a state shows, in the order written. Of the links with one
    /// direction whose guards hold, only the last shows.
    ///
    /// A guard can be costly, so a link that is not wanted is skipped, unless it is in the compass.
    #[inline]
    pub(crate) fn find_links<'a>(
        &'a self,
        row: &[u64],
        is_wanted: impl Fn(Link<'a>) -> bool,
        shown: &mut Vec<Link<'a>>,
    ) {
        let mut is_taken = [false; Direction::COUNT];
        shown.clear();
        self.possible_links().for_each(|link| {
            if (link.direction().is_some() || is_wanted(link)) && link.code.guard.holds(row) {
                if link
                    .direction()
                    .is_some_and(|way| std::mem::replace(&mut is_taken[way as usize], true))
                {
                    shown.retain(|earlier| earlier.direction() != link.direction());
                }
                shown.push(link);
            }
        });
    }

    /// The links that a state shows, in the order written.
    pub(crate) fn links(&self, row: &[u64]) -> Vec<Link<'_>> {
        let mut shown = Vec::with_capacity(16);
        self.find_links(row, |_| true, &mut shown);
        shown
    }

    /// Whether a link is among those that a state shows.
    pub(crate) fn shows(&self, link: Link<'_>, row: &[u64]) -> bool {
        let is_unhidden = || {
            self.links(row)
                .iter()
                .any(|shown| shown.modifier == link.modifier)
        };
        link.code.guard.holds(row) && (link.direction().is_none() || is_unhidden())
    }

    /// The bits that a state keeps on arriving at a target.
    #[inline]
    pub(crate) fn kept(&self, target: Target, width: usize) -> &[u64] {
        &self.kept[target.0 * width..][..width]
    }

    /// Writes the variables of the state that a link leads to into `next`.
    #[inline]
    pub(crate) fn step(
        &self,
        link: Link<'_>,
        row: &[u64],
        next: &mut [u64],
    ) -> Result<(), RuntimeFault> {
        let stepped: Fallible<()> =
            link.code
                .effects
                .apply(self.kept(link.target, row.len()), row, next);
        stepped.map_err(|fault| RuntimeFault {
            modifier: link.modifier,
            site: FaultSite::Link,
            fault,
        })
    }

    /// The first guard or piece of text that has no value in a state.
    #[inline]
    pub(crate) fn fault_on_page(&self, row: &[u64]) -> Option<RuntimeFault> {
        self.groups
            .iter()
            .enumerate()
            .find_map(|(group, CompiledInclude { group: code, .. })| {
                code.fallible.iter().find_map(|(index, shows)| {
                    let (site, fault) = match code.guards[*index].as_ref()?.evaluate(row) {
                        Ok(false) => return None,
                        Ok(true) => (
                            FaultSite::Text,
                            shows.iter().find_map(|value| evaluate(value, row).err())?,
                        ),
                        Err(fault) => (FaultSite::Guard, fault),
                    };
                    Some(RuntimeFault {
                        modifier: ModifierId {
                            group,
                            index: *index,
                        },
                        site,
                        fault,
                    })
                })
            })
    }
}
