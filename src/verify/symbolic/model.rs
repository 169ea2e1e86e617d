//! A whole program as sets of states: where each guard holds, where each fault happens, and which
//! pairs of states each link joins.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use oxidd::BooleanFunction;

use super::encoding::{Encoding, RegionState, Time};
use super::modifiers::{SymbolicGroups, SymbolicLink, SymbolicModifier};
use super::order::{VariableOrder, ambient_variables};
use super::regions::Regions;
use super::relation::{Fields, Relation};
use crate::model::machine::{FaultKind, FaultSite, Interpreter, Row, State};
use crate::model::program::{Expr, GameLogic, ModifierId, Name, VertexId};
use crate::verify::diagrams::{Bounded, Budget, Evaluator, Outcome, Set, difference};
use crate::verify::explore::Liveness;

/// The model forgets a variable as soon as pruning allows. Pages keep some variables for one page
/// longer, but that changes only the number of pages.
pub(crate) struct Model {
    pub(crate) machine: Arc<Interpreter>,
    pub(super) logic: Arc<GameLogic>,
    pub(super) encoding: Encoding,
    pub(super) regions: Regions,
    /// For each region, the bits that a state keeps there.
    kept: Vec<Row>,
    /// For each region, the bits that can still be read from there on.
    pub(super) live: Vec<Row>,
    /// The fields of the [ambient variables](ambient_variables).
    pub(super) ambient: Fields,
    /// The fields of the [decisive variables](VariableOrder::decisive).
    pub(super) decisive: Fields,
    groups: SymbolicGroups,
    /// For each vertex, its links in the order written.
    links: Vec<Vec<SymbolicLink>>,
}

/// A link that leads somewhere, with the vertexes at its two ends.
#[derive(Clone, Copy)]
pub(super) struct ResolvedLink<'a> {
    pub(super) from: VertexId,
    pub(super) to: VertexId,
    pub(super) link: &'a SymbolicLink,
}

/// The pairs of states that one link joins. They say nothing of regions.
pub(super) struct LinkPairs {
    pub(super) pairs: Set,
    /// The fields whose next codes the pairs decide.
    pub(super) writes: Fields,
}

impl Model {
    pub(crate) fn new(
        machine: Arc<Interpreter>,
        liveness: &Liveness,
        endings: &BTreeSet<VertexId>,
        budget: Budget,
    ) -> Bounded<Self> {
        let logic = liveness.logic.clone();
        let layout = machine.layout();
        let regions = Regions::new(&logic, endings);
        let ambient = ambient_variables(&logic);
        let order = VariableOrder::new(&logic, layout, &ambient);
        let encoding = Encoding::new(layout, order.variables, regions.count(), budget)?;

        // All the vertexes of a region keep the same bits, so the first vertex can stand for them.
        let representatives = || regions.members.iter().map(|members| members[0]);
        let kept = representatives().map(liveness.kept_in(layout)).collect();
        let live = representatives().map(liveness.live_in(layout)).collect();

        let store = &encoding.store;
        let groups = store.enter(|| SymbolicGroups::new(&encoding, &logic))?;
        let links = store.enter(|| {
            logic
                .ids()
                .map(|vertex| groups.links_of(&encoding, &logic, vertex))
                .collect::<Bounded<_>>()
        })?;
        Ok(Self {
            ambient: fields_named(&encoding, &ambient),
            decisive: fields_named(&encoding, &order.decisive),
            machine,
            logic,
            encoding,
            regions,
            kept,
            live,
            groups,
            links,
        })
    }

    /// Runs `work` on the thread of the diagrams' store. All work on the model's sets should be
    /// done within this.
    pub(crate) fn enter<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.encoding.store.enter(work)
    }

    /// Frees the nodes that a search which ran out of room has left behind.
    pub(crate) fn collect_garbage(&self) {
        self.encoding.store.collect_garbage();
    }

    /// The set of all states.
    pub(crate) fn everything(&self) -> Set {
        self.encoding.store.all.clone()
    }

    /// The empty set.
    pub(super) fn nothing(&self) -> Set {
        self.encoding.store.none.clone()
    }

    /// The bits that a state keeps at a vertex.
    pub(super) fn kept_at(&self, vertex: VertexId) -> &Row {
        &self.kept[self.regions.of(vertex)]
    }

    fn modifier(&self, vertex: VertexId, id: ModifierId) -> &SymbolicModifier {
        self.groups.modifier(&self.logic[vertex], id)
    }

    /// The link of a modifier, which must have one.
    pub(super) fn link(&self, vertex: VertexId, modifier: ModifierId) -> &SymbolicLink {
        let links = &self.links[vertex.0];
        &links[links.partition_point(|link| link.modifier < modifier)]
    }

    /// The links of a vertex that lead somewhere.
    pub(super) fn links_from(&self, from: VertexId) -> impl Iterator<Item = ResolvedLink<'_>> {
        self.links[from.0].iter().filter_map(move |link| {
            let to = link.target?;
            Some(ResolvedLink { from, to, link })
        })
    }

    /// Every link of the game that leads somewhere.
    pub(super) fn all_links(&self) -> impl Iterator<Item = ResolvedLink<'_>> {
        self.logic.ids().flat_map(|from| self.links_from(from))
    }

    /// The states in which a modifier's guard holds.
    pub(crate) fn applies(&self, vertex: VertexId, modifier: ModifierId) -> Set {
        self.modifier(vertex, modifier).guard.value.clone()
    }

    /// The states that show a link.
    pub(crate) fn offered(&self, vertex: VertexId, link: ModifierId) -> Set {
        self.link(vertex, link).offered.clone()
    }

    /// The states in which a link's guard holds, but a later link with its direction hides it.
    pub(crate) fn hidden(&self, vertex: VertexId, link: ModifierId) -> Bounded<Set> {
        difference(&self.applies(vertex, link), &self.offered(vertex, link))
    }

    /// The states in which a vertex shows no link.
    pub(crate) fn has_no_link(&self, vertex: VertexId) -> Bounded<Set> {
        let mut states = self.everything();
        for link in &self.links[vertex.0] {
            states = difference(&states, &link.offered)?;
        }
        Ok(states)
    }

    /// The states in which the machine reports this fault.
    pub(crate) fn fault_states(&self, vertex: VertexId, kind: FaultKind) -> Bounded<Set> {
        match kind.site {
            FaultSite::Link => self.link_fails(vertex, kind),
            FaultSite::Guard | FaultSite::Text => self.page_fails(vertex, kind),
        }
    }

    fn link_fails(&self, vertex: VertexId, kind: FaultKind) -> Bounded<Set> {
        let link = self.link(vertex, kind.modifier);
        let mut states = self.nothing();
        for fault in &link.effects.faults {
            if fault.range == kind.range {
                states = states.or(&fault.states)?;
            }
        }
        Ok(states.and(&link.offered)?)
    }

    /// Of the faults on one page, the machine reports only the first.
    fn page_fails(&self, vertex: VertexId, kind: FaultKind) -> Bounded<Set> {
        let mut no_earlier_fault = self.everything();
        for (id, _) in self.logic[vertex].modifiers() {
            let modifier = self.modifier(vertex, id);
            let faults = [
                (FaultSite::Guard, &modifier.guard.fault),
                (FaultSite::Text, &modifier.text_fault),
            ];
            for (site, states) in faults {
                if id == kind.modifier && site == kind.site {
                    return Ok(no_earlier_fault.and(states)?);
                }
                no_earlier_fault = difference(&no_earlier_fault, states)?;
            }
        }
        Ok(self.nothing())
    }

    /// The states in which a condition holds.
    pub(crate) fn holds(&self, condition: &Expr) -> Bounded<Set> {
        let Outcome { value, fault } = Evaluator::new(&self.encoding).evaluate(condition)?;
        difference(value.is_true(), &fault)
    }

    /// The highest value that an expression has in any of `states`.
    pub(crate) fn highest(&self, expr: &Expr, states: &Set) -> Bounded<Option<i64>> {
        let Outcome { value, fault } = Evaluator::new(&self.encoding).evaluate(expr)?;
        value.highest(&difference(states, &fault)?)
    }

    /// The part of a set of whole states that is at one vertex, as a set of the game's variables
    /// alone.
    pub(crate) fn at(&self, states: &Set, vertex: VertexId) -> Set {
        self.encoding
            .restrict_to_region(states, self.regions.of(vertex))
    }

    /// A state of the machine as the diagrams know it, without the bits that its region forgets.
    pub(super) fn region_state(&self, state: &State) -> RegionState {
        let words = state.row().iter().zip(self.kept_at(state.vertex));
        RegionState {
            region: self.regions.of(state.vertex),
            row: words.map(|(word, kept)| word & kept).collect(),
        }
    }

    pub(crate) fn contains(&self, states: &Set, state: &State) -> bool {
        self.encoding.contains(states, &self.region_state(state))
    }

    /// The pairs of states that a link joins.
    ///
    /// Only the fields in `kept_after` may differ from their start after the link, and all others
    /// are forgotten. The fields in `always_written` count as written even if they do not change.
    pub(super) fn link_pairs(
        &self,
        resolved: ResolvedLink<'_>,
        kept_after: &[u64],
        always_written: &Fields,
    ) -> Bounded<LinkPairs> {
        let encoding = &self.encoding;
        let link = resolved.link;
        let mut writes = BTreeMap::new();

        let kept_before = self.kept_at(resolved.from);
        let mut kept_words = kept_before.iter().zip(kept_after);
        let forgets_any = kept_words.any(|(before, after)| before & !after != 0);
        if forgets_any {
            for variable in encoding.game_variables() {
                let bits = variable.in_row;
                if bits.read(kept_before) != 0 && bits.read(kept_after) == 0 {
                    let field = variable.field;
                    let reset = encoding.with_code(field, Time::Next, 0, self.everything())?;
                    writes.insert(field, reset);
                }
            }
        }
        for (&field, write) in &link.effects.writes {
            if encoding.in_row(field).read(kept_after) != 0 {
                writes.insert(field, write.clone());
            }
        }
        for &field in always_written {
            let unchanged = encoding.stays(field)?;
            writes.entry(field).or_insert(unchanged);
        }

        let mut pairs = link.effects.succeeds.clone();
        for write in writes.values().rev() {
            pairs = write.and(&pairs)?;
        }
        Ok(LinkPairs {
            pairs: pairs.and(&link.offered)?,
            writes: writes.into_keys().collect(),
        })
    }

    /// One link as a relation on the game's variables alone, which forgets what its target does.
    pub(super) fn link_relation(&self, link: ResolvedLink<'_>) -> Bounded<Relation> {
        let LinkPairs { pairs, writes } =
            self.link_pairs(link, self.kept_at(link.to), &Fields::new())?;
        Relation::new(&self.encoding, pairs, writes)
    }

    /// Narrows pairs of states to those that lead from one region to another.
    pub(super) fn between_regions(&self, from: usize, to: usize, pairs: Set) -> Bounded<Set> {
        let arriving = self.encoding.with_region(Time::Next, to, pairs)?;
        self.encoding.with_region(Time::Now, from, arriving)
    }
}

fn fields_named(encoding: &Encoding, names: &BTreeSet<Name>) -> Fields {
    names
        .iter()
        .filter_map(|name| encoding.field_named(name))
        .collect()
}
