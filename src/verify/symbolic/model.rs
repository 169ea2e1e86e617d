//! A program's guards and links as sets of states.

use std::collections::BTreeSet;
use std::sync::Arc;

use oxidd::BooleanFunction;
use rustc_hash::FxHashMap;

use super::arithmetic::{Evaluator, Outcome};
use super::diagrams::{Bounded, Budget, Set, without};
use super::effects::Effects;
use super::encoding::{Encoding, Point};
use super::order::{Order, ambient_variables};
use super::regions::Regions;
use super::relation::Fields;
use crate::model::machine::{FaultKind, FaultSite, Interpreter, Row, State};
use crate::model::program::{
    Direction, Expr, GameLogic, GroupLogic, ModifierId, ModifierLogic, VertexId, VertexLogic,
};
use crate::support::digest::Digest;
use crate::verify::explore::Liveness;

struct Modifier {
    guard: Outcome<Set>,
    /// The states in which a value that its text shows has a fault.
    text_fault: Set,
    effects: Option<Arc<Effects>>,
}

/// A link of one vertex.
pub(super) struct Step {
    pub(super) modifier: ModifierId,
    /// A link to a missing vertex leads nowhere.
    pub(super) target: Option<VertexId>,
    pub(super) offered: Set,
    pub(super) effects: Arc<Effects>,
}

/// The search forgets a variable as soon as pruning allows. Pages keep some for one page longer, which changes
/// no more than their count.
pub(crate) struct Model {
    pub(crate) machine: Arc<Interpreter>,
    pub(super) logic: Arc<GameLogic>,
    pub(super) encoding: Encoding,
    pub(super) regions: Regions,
    /// For each region: the bits that a state keeps there, and those that can still be read.
    pub(super) kept: Vec<Row>,
    pub(super) live: Vec<Row>,
    pub(super) ambient: Fields,
    pub(super) decisive: Fields,
    groups: FxHashMap<Digest, Vec<Modifier>>,
    pub(super) steps: Vec<Vec<Step>>,
}

impl Model {
    pub(crate) fn new(
        machine: Arc<Interpreter>,
        liveness: &Liveness,
        endings: &BTreeSet<VertexId>,
        budget: Budget,
    ) -> Bounded<Self> {
        let (logic, layout) = (liveness.logic.clone(), machine.layout());
        let (regions, ambient) = (Regions::new(&logic, endings), ambient_variables(&logic));
        let Order {
            variables,
            decisive,
        } = Order::new(&logic, layout, &ambient);
        let encoding = Encoding::new(layout, variables, regions.members.len(), budget)?;
        let firsts = || regions.members.iter().map(|members| members[0]);
        let (kept, live) = (
            firsts().map(liveness.kept_in(layout)).collect(),
            firsts().map(liveness.live_in(layout)).collect(),
        );
        let [ambient, decisive] = [ambient, decisive]
            .map(|names| names.iter().filter_map(|name| encoding.id(name)).collect());
        let (groups, steps) = encoding.store.enter(|| -> Bounded<_> {
            let groups = VertexLogic::distinct_groups(logic.vertexes());
            let groups = groups
                .map(|group| Ok((group.digest(), compile(&encoding, group)?)))
                .collect::<Bounded<_>>()?;
            let steps = logic
                .ids()
                .map(|vertex| steps(&encoding, &logic, &groups, vertex))
                .collect::<Bounded<_>>()?;
            Ok((groups, steps))
        })?;
        Ok(Self {
            machine,
            logic,
            encoding,
            regions,
            kept,
            live,
            ambient,
            decisive,
            groups,
            steps,
        })
    }

    /// All work on the model's sets should be done within this.
    pub(crate) fn enter<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.encoding.store.enter(work)
    }

    /// Frees what a search that ran out of room has left behind.
    pub(crate) fn make_room(&self) {
        self.encoding.store.collect_garbage();
    }

    pub(crate) fn everything(&self) -> Set {
        self.encoding.store.all.clone()
    }

    fn modifier(&self, vertex: VertexId, id: ModifierId) -> &Modifier {
        &self.groups[&self.logic[vertex].groups[id.group].modifiers.digest()][id.index]
    }

    pub(super) fn step(&self, vertex: VertexId, link: ModifierId) -> &Step {
        let steps = &self.steps[vertex.0];
        &steps[steps.partition_point(|step| step.modifier < link)]
    }

    pub(crate) fn applies(&self, vertex: VertexId, modifier: ModifierId) -> Set {
        self.modifier(vertex, modifier).guard.value.clone()
    }

    pub(crate) fn offered(&self, vertex: VertexId, link: ModifierId) -> Set {
        self.step(vertex, link).offered.clone()
    }

    pub(crate) fn hidden(&self, vertex: VertexId, link: ModifierId) -> Bounded<Set> {
        without(&self.applies(vertex, link), &self.offered(vertex, link))
    }

    pub(crate) fn has_no_link(&self, vertex: VertexId) -> Bounded<Set> {
        self.steps[vertex.0]
            .iter()
            .try_fold(self.everything(), |rest, step| {
                without(&rest, &step.offered)
            })
    }

    /// The states in which the machine reports this fault. Of those on a page, it reports only the first.
    pub(crate) fn fails(&self, vertex: VertexId, kind: FaultKind) -> Bounded<Set> {
        let none = self.encoding.store.none.clone();
        if kind.site == FaultSite::Link {
            let step = self.step(vertex, kind.modifier);
            let mut faults = step
                .effects
                .faults
                .iter()
                .filter(|(number, _)| number.as_ref().map(|it| it.digest()) == kind.range);
            return Ok(faults
                .try_fold(none, |all, (_, states)| all.or(states))?
                .and(&step.offered)?);
        }
        let mut rest = self.everything();
        for (id, _) in self.logic[vertex].modifiers() {
            let Modifier {
                guard, text_fault, ..
            } = self.modifier(vertex, id);
            for (site, states) in [
                (FaultSite::Guard, &guard.fault),
                (FaultSite::Text, text_fault),
            ] {
                if (id, site) == (kind.modifier, kind.site) {
                    return Ok(rest.and(states)?);
                }
                rest = without(&rest, states)?;
            }
        }
        Ok(none)
    }

    /// The values that an expression has in some of `states`.
    pub(crate) fn values(&self, expr: &Expr, states: &Set) -> Bounded<BTreeSet<i64>> {
        let Outcome { value, fault } = Evaluator::new(&self.encoding).evaluate(expr)?;
        let cases = value.cases(&self.encoding.store, &without(states, &fault)?, usize::MAX)?;
        Ok(cases
            .into_iter()
            .flatten()
            .map(|(value, _)| value)
            .collect())
    }

    /// The part of a set of whole states that is at one vertex, as a set of the game's variables alone.
    pub(crate) fn at(&self, states: &Set, vertex: VertexId) -> Set {
        self.encoding.in_region(states, self.regions.of(vertex))
    }

    pub(super) fn point(&self, state: &State) -> Point {
        let region = self.regions.of(state.vertex);
        Point {
            region,
            row: state
                .row()
                .iter()
                .zip(&self.kept[region])
                .map(|(word, kept)| word & kept)
                .collect(),
        }
    }

    pub(crate) fn contains(&self, states: &Set, state: &State) -> bool {
        self.encoding.contains(states, &self.point(state))
    }
}

fn compile(encoding: &Encoding, group: &GroupLogic) -> Bounded<Vec<Modifier>> {
    encoding.store.checkpoint()?;
    let mut evaluator = Evaluator::new(encoding);
    let modifier = |ModifierLogic { guard, shows, link }: &ModifierLogic| {
        let (guard, mut text_fault) = (evaluator.guard(guard)?, encoding.store.none.clone());
        for value in shows.iter().filter(|value| value.may_fail()) {
            text_fault = text_fault.or(&evaluator.evaluate(value)?.fault.and(&guard.value)?)?;
        }
        let effects = link
            .as_ref()
            .map(|link| Effects::new(encoding, &link.effects).map(Arc::new))
            .transpose()?;
        Ok(Modifier {
            guard,
            text_fault,
            effects,
        })
    };
    group.iter().map(modifier).collect()
}

fn steps(
    encoding: &Encoding,
    logic: &GameLogic,
    groups: &FxHashMap<Digest, Vec<Modifier>>,
    vertex: VertexId,
) -> Bounded<Vec<Step>> {
    // Of the links with one direction whose guards hold, only the last shows.
    let mut taken = vec![encoding.store.none.clone(); Direction::COUNT];
    let mut steps = Vec::new();
    for (modifier, link, target) in Vec::from_iter(logic[vertex].links()).into_iter().rev() {
        let code =
            &groups[&logic[vertex].groups[modifier.group].modifiers.digest()][modifier.index];
        let mut offered = code.guard.value.clone();
        if let Some(later) = link.direction.map(|way| &mut taken[way as usize]) {
            (offered, *later) = (without(&offered, later)?, later.or(&offered)?);
        }
        let effects = code.effects.clone().expect("a link has effects");
        steps.push(Step {
            modifier,
            target: logic.target(vertex, target),
            offered,
            effects,
        });
    }
    steps.reverse();
    Ok(steps)
}
