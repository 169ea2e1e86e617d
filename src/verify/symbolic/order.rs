//! Chooses the order of the variables in the diagrams, which decides how large those grow.
//!
//! A diagram has to remember a variable for as long as any below it depends on it. So a variable that decides
//! much goes to the top, and the parts of one puzzle stay together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use crate::model::machine::StateLayout;
use crate::model::program::{
    Condition, Effect, Expr, GameLogic, ModifierLogic, Name, Variable, VertexLogic,
};

/// A link that involves more than this many things, such as a test for all treasures, ties none of them closely.
const MOST_TIED: usize = 6;
/// Walking is worked out beforehand for every value of the ambient variables, so they must be few.
const MOST_AMBIENT_VALUES: i64 = 256;

/// The variables that most moves change, such as the place of an actor who steps at every turn.
pub(crate) fn ambient_variables(logic: &GameLogic) -> BTreeSet<Name> {
    let (mut moves, mut writes) = (0, BTreeMap::<Variable, usize>::new());
    for (_, link, _) in logic
        .vertexes()
        .flat_map(VertexLogic::links)
        .filter(|(_, link, _)| link.target.is_some())
    {
        moves += 1;
        link.effects
            .iter()
            .filter_map(Effect::written)
            .for_each(|variable| *writes.entry(variable).or_default() += 1);
    }
    let mut values = 1;
    let fits = |variable: &Variable| {
        let more = values * variable.value_count();
        (more <= MOST_AMBIENT_VALUES)
            .then(|| values = more)
            .is_some()
    };
    let common = writes
        .into_iter()
        .filter(|&(_, count)| 2 * count > moves)
        .map(|(variable, _)| variable);
    common
        .filter(fits)
        .map(|variable| variable.name().clone())
        .collect()
}

pub(super) struct Order {
    pub(super) variables: Vec<Variable>,
    /// The variables that decide what happens to others, or where the player can go.
    pub(super) decisive: BTreeSet<Name>,
}

/// An item's variables count as one thing here.
type Things<'a> = BTreeSet<&'a str>;

fn reads_and_writes<'a>(modifier: &'a ModifierLogic, ambient: &BTreeSet<Name>) -> [Things<'a>; 2] {
    let sets = || {
        modifier
            .effects()
            .filter(|effect| effect.subject().is_some_and(|name| !ambient.contains(name)))
    };
    let in_values = sets()
        .filter_map(Effect::expr)
        .flat_map(Expr::reads)
        .map(Variable::name);
    let reads = modifier
        .guard
        .iter()
        .flat_map(Condition::reads)
        .chain(in_values);
    let reads = reads
        .filter(|name| !ambient.contains(name))
        .map(Name::as_written)
        .collect();
    [
        reads,
        sets()
            .filter_map(Effect::subject)
            .map(Name::as_written)
            .collect(),
    ]
}

impl Order {
    pub(super) fn new(logic: &GameLogic, layout: &StateLayout, ambient: &BTreeSet<Name>) -> Self {
        let modifiers =
            VertexLogic::distinct_groups(logic.vertexes()).flat_map(|group| group.iter());
        let links = modifiers.filter_map(|modifier| {
            Some((modifier.link.as_ref()?, reads_and_writes(modifier, ambient)))
        });
        let effective =
            links.filter(|(link, [_, writes])| link.target.is_some() || !writes.is_empty());
        let links: IndexSet<[Things<'_>; 2]> = effective.map(|(_, things)| things).collect();

        let (mut ties, mut decides) = (
            BTreeMap::<&str, IndexSet<&str>>::new(),
            BTreeMap::<&str, BTreeSet<_>>::new(),
        );
        for [reads, writes] in links
            .iter()
            .filter(|[reads, writes]| reads.union(writes).count() <= MOST_TIED)
        {
            reads
                .union(writes)
                .for_each(|thing| ties.entry(thing).or_default().extend(reads.union(writes)));
            let decisive = reads
                .iter()
                .filter(|&thing| writes.is_empty() || writes.iter().any(|other| other != thing));
            decisive.for_each(|thing| _ = decides.entry(thing).or_default().insert(writes));
        }
        let influence = |thing: &str| decides.get(thing).map_or(0, BTreeSet::len);
        let written: IndexSet<&str> = links
            .iter()
            .flat_map(|[_, writes]| writes)
            .copied()
            .collect();
        let is_hub = |thing: &&str| {
            ties.get(thing)
                .is_some_and(|tied| tied.len() > MOST_TIED.max(written.len() / 4))
        };
        let (mut hubs, mut others): (Vec<&str>, Vec<&str>) =
            written.iter().copied().partition(is_hub);
        hubs.sort_by_key(|hub| Reverse(influence(hub)));
        others.sort_by_key(|thing| influence(thing) == 0);
        // A score that many links change, and few read, sums up what stands above it.
        let (causes, results): (Vec<&str>, Vec<&str>) = hubs
            .iter()
            .partition(|hub| 2 * influence(hub) >= ties[*hub].len());

        let mut placed: IndexSet<&str> = causes.into_iter().collect();
        let mut waiting = Vec::from_iter(others.into_iter().rev());
        while let Some(thing) = waiting.pop() {
            if placed.insert(thing) {
                waiting.extend(
                    ties.get(thing)
                        .into_iter()
                        .flatten()
                        .filter(|tied| !is_hub(tied))
                        .rev(),
                );
            }
        }
        placed.extend(results);
        let mut variables = Vec::from_iter(layout.fields().map(|(variable, _)| variable.clone()));
        variables.sort_by_key(|it| {
            (
                !ambient.contains(it.name()),
                placed.get_index_of(it.name().as_written()),
            )
        });
        let names = variables.iter().map(Variable::name);
        Self {
            decisive: names
                .filter(|name| influence(name.as_written()) > 0)
                .cloned()
                .collect(),
            variables,
        }
    }
}
