//! A vertex compiled for one layout: which of its links a state shows, and where each link leads.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::fault::{FaultSite, RuntimeFault};
use super::group::{CompiledGroup, CompiledLink};
use super::layout::StateLayout;
use super::row::Row;
use crate::model::program::{Direction, GroupLogic, ModifierId, Target, VertexLogic};
use crate::support::digest::Digest;

#[derive(Debug)]
pub(crate) struct CompiledVertex {
    layout: Arc<StateLayout>,
    includes: SmallVec<[CompiledInclude; 1]>,
    /// A row for each [`Target`], end to end, of the bits that a state keeps on arriving there.
    /// This is empty if every state keeps all its bits.
    kept: SmallVec<[u64; 5]>,
}

/// One vertex's use of a group.
#[derive(Debug)]
struct CompiledInclude {
    group: Arc<CompiledGroup>,
    /// How many of the vertex's targets belong to earlier groups.
    first_target: usize,
    /// How many of the vertex's links belong to earlier groups.
    first_link: usize,
}

/// A link of a compiled vertex.
#[derive(Clone, Copy)]
pub(crate) struct Link<'a> {
    pub(crate) modifier: ModifierId,
    /// How many links of the vertex's logic come before this link.
    pub(crate) position: usize,
    pub(crate) target: Target,
    compiled: &'a CompiledLink,
}

/// Compiles vertexes for one layout, and each group of modifiers only once.
pub(crate) struct VertexCompiler {
    layout: Arc<StateLayout>,
    groups: FxHashMap<Digest, Arc<CompiledGroup>>,
}

impl VertexCompiler {
    /// `layout` must have every variable that the vertexes write, and every variable that a state
    /// may bring to them.
    pub(crate) fn new(layout: Arc<StateLayout>) -> Self {
        Self {
            layout,
            groups: FxHashMap::default(),
        }
    }

    /// `kept` has a row for each [`Target`]: the bits that a state keeps on arriving there. With no
    /// rows at all, nothing is forgotten.
    pub(crate) fn compile(
        &mut self,
        vertex: &VertexLogic,
        kept: impl Iterator<Item = Row>,
    ) -> CompiledVertex {
        let mut includes = SmallVec::with_capacity(vertex.groups.len());
        let mut first_link = 0;
        for include in &vertex.groups {
            let group = self.compile_group(&include.modifiers);
            let link_count = group.link_count;
            includes.push(CompiledInclude {
                group,
                first_target: include.first_target,
                first_link,
            });
            first_link += link_count;
        }
        CompiledVertex {
            layout: self.layout.clone(),
            includes,
            kept: kept.flatten().collect(),
        }
    }

    fn compile_group(&mut self, group: &GroupLogic) -> Arc<CompiledGroup> {
        self.groups
            .entry(group.digest())
            .or_insert_with(|| Arc::new(CompiledGroup::new(group, &self.layout)))
            .clone()
    }
}

impl CompiledInclude {
    /// Makes a link of the group into a link of the vertex. `group` is the index of this include.
    #[inline]
    fn link<'a>(&self, group: usize, compiled: &'a CompiledLink) -> Link<'a> {
        Link {
            modifier: ModifierId {
                group,
                index: compiled.modifier_index,
            },
            position: self.first_link + compiled.position,
            target: Target::new(self.first_target, compiled.target),
            compiled,
        }
    }
}

impl Link<'_> {
    pub(crate) fn direction(self) -> Option<Direction> {
        self.compiled.direction
    }

    pub(crate) fn has_effects(self) -> bool {
        !self.compiled.effects.is_empty()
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
        let group = &self.includes[modifier.group].group;
        group.applies(modifier.index, row)
    }

    /// One more than the highest [position](Link::position) of a link.
    pub(crate) fn link_count(&self) -> usize {
        match self.includes.last() {
            Some(last) => last.first_link + last.group.link_count,
            None => 0,
        }
    }

    /// The links that some state of the layout might show, in the order written.
    #[inline]
    pub(crate) fn possible_links(&self) -> impl DoubleEndedIterator<Item = Link<'_>> {
        let includes = self.includes.iter().enumerate();
        includes.flat_map(|(group, include)| {
            let links = include.group.links.iter();
            links.map(move |compiled| include.link(group, compiled))
        })
    }

    /// A modifier's link, if it is among the [possible links](Self::possible_links).
    pub(crate) fn link(&self, modifier: ModifierId) -> Option<Link<'_>> {
        let include = &self.includes[modifier.group];
        let links = &include.group.links;
        let index = links
            .binary_search_by_key(&modifier.index, |link| link.modifier_index)
            .ok()?;
        Some(include.link(modifier.group, &links[index]))
    }

    /// Fills `shown` with the links that a state shows, in the order written. Of the links with one
    /// direction whose guards hold, only the last shows.
    ///
    /// A guard can be costly, so a link that is not wanted is skipped. A link with a direction is
    /// never skipped, because it may hide a wanted link.
    #[inline]
    pub(crate) fn find_links<'a>(
        &'a self,
        row: &[u64],
        is_wanted: impl Fn(Link<'a>) -> bool,
        shown: &mut Vec<Link<'a>>,
    ) {
        let mut is_direction_taken = [false; Direction::COUNT];
        shown.clear();
        // This is exploring's inner loop, and a `for` over the flattened `possible_links` would
        // optimize less well than two plain loops.
        for (group, include) in self.includes.iter().enumerate() {
            for compiled in &include.group.links {
                let link = include.link(group, compiled);
                let is_needed = compiled.direction.is_some() || is_wanted(link);
                if !is_needed || !compiled.guard.holds(row) {
                    continue;
                }
                if let Some(direction) = compiled.direction {
                    if is_direction_taken[direction as usize] {
                        shown.retain(|earlier| earlier.direction() != Some(direction));
                    }
                    is_direction_taken[direction as usize] = true;
                }
                shown.push(link);
            }
        }
    }

    /// The links that a state shows, in the order written.
    pub(crate) fn links(&self, row: &[u64]) -> Vec<Link<'_>> {
        let mut shown = Vec::with_capacity(16);
        self.find_links(row, |_| true, &mut shown);
        shown
    }

    /// Whether a link is among those that a state shows.
    pub(crate) fn shows(&self, link: Link<'_>, row: &[u64]) -> bool {
        if !link.compiled.guard.holds(row) {
            return false;
        }
        // Only a link with a direction can be hidden by a later link.
        if link.direction().is_none() {
            return true;
        }
        self.links(row)
            .iter()
            .any(|shown| shown.modifier == link.modifier)
    }

    /// The bits that a state keeps on arriving at a target. `width` is the number of words in a
    /// row.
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
        // A row that is its own mask keeps all its bits.
        let kept = if self.kept.is_empty() {
            row
        } else {
            self.kept(link.target, row.len())
        };
        let result = link.compiled.effects.apply(kept, row, next);
        result.map_err(|fault| RuntimeFault {
            modifier: link.modifier,
            site: FaultSite::Link,
            fault,
        })
    }

    /// The first guard or piece of text that has no value in a state.
    #[inline]
    pub(crate) fn fault_on_page(&self, row: &[u64]) -> Option<RuntimeFault> {
        self.includes
            .iter()
            .enumerate()
            .find_map(|(group, include)| include.group.first_fault(group, row))
    }
}
