//! Chooses the order of the variables in the diagrams, which decides how large the diagrams grow.
//!
//! A diagram has to remember a variable for as long as any variable below depends on it. So a
//! variable that decides much goes to the top, and the parts of one puzzle stay together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use crate::model::machine::StateLayout;
use crate::model::program::{
    Condition, Effect, GameLogic, ModifierLogic, Name, Variable, VertexLogic,
};

/// A link that involves more entities than this, such as a test for all treasures, ties none of
/// them closely.
const MAX_TIED_ENTITIES: usize = 6;
/// Walking is worked out beforehand for every combination of the ambient variables' values, so
/// there must be few combinations.
const MAX_AMBIENT_VALUES: i64 = 256;

/// The **ambient** variables are those that most moves change, such as the place of an actor who
/// steps at every turn. A move is a link with a target.
pub(crate) fn ambient_variables(logic: &GameLogic) -> BTreeSet<Name> {
    let mut move_count = 0;
    let mut write_counts = BTreeMap::<Variable, usize>::new();
    for (_, link, _) in logic.vertexes().flat_map(VertexLogic::links) {
        if link.target.is_none() {
            continue;
        }
        move_count += 1;
        for variable in link.effects.iter().filter_map(Effect::written) {
            *write_counts.entry(variable).or_default() += 1;
        }
    }

    let mut ambient = BTreeSet::new();
    let mut combinations = 1;
    for (variable, write_count) in write_counts {
        let most_moves_write_it = 2 * write_count > move_count;
        if most_moves_write_it && combinations * variable.value_count() <= MAX_AMBIENT_VALUES {
            combinations *= variable.value_count();
            ambient.insert(variable.name().clone());
        }
    }
    ambient
}

pub(super) struct VariableOrder {
    /// The variables from the top of the diagrams down.
    pub(super) variables: Vec<Variable>,
    /// The **decisive** variables decide what happens to others, or where the player can go.
    pub(super) decisive: BTreeSet<Name>,
}

impl VariableOrder {
    pub(super) fn new(logic: &GameLogic, layout: &StateLayout, ambient: &BTreeSet<Name>) -> Self {
        let footprints = link_footprints(logic, ambient);
        let dependencies = Dependencies::new(&footprints);
        let entities = dependencies.ordered_entities();

        // The ambient variables come first, and then any variables whose entities have no position.
        let mut variables: Vec<Variable> = layout
            .fields()
            .map(|(variable, _)| variable.clone())
            .collect();
        variables.sort_by_key(|variable| {
            let name = variable.name();
            let position = entities.get_index_of(name.as_written());
            (!ambient.contains(name), position)
        });

        let decisive = variables
            .iter()
            .map(Variable::name)
            .filter(|name| dependencies.influence(name.as_written()) > 0)
            .cloned()
            .collect();
        Self {
            variables,
            decisive,
        }
    }
}

/// A name as the author wrote it. All the variables of one item are one entity, and stay together.
type Entity<'a> = &'a str;

/// The entities that one link reads and writes, apart from the ambient variables.
#[derive(PartialEq, Eq, Hash)]
struct Footprint<'a> {
    reads: BTreeSet<Entity<'a>>,
    writes: BTreeSet<Entity<'a>>,
}

impl<'a> Footprint<'a> {
    fn new(modifier: &'a ModifierLogic, ambient: &BTreeSet<Name>) -> Self {
        let mut read_names: Vec<&Name> = modifier.guard.iter().flat_map(Condition::reads).collect();
        let mut writes = BTreeSet::new();
        for effect in modifier.effects() {
            if let Some(subject) = effect.subject()
                && !ambient.contains(subject)
            {
                writes.insert(subject.as_written());
                if let Some(value) = effect.expr() {
                    read_names.extend(value.reads().map(Variable::name));
                }
            }
        }
        let reads = read_names
            .into_iter()
            .filter(|name| !ambient.contains(name))
            .map(Name::as_written)
            .collect();
        Self { reads, writes }
    }

    fn entities(&self) -> impl Iterator<Item = Entity<'a>> {
        self.reads.union(&self.writes).copied()
    }
}

/// The distinct footprints of the links that move the player or write something.
fn link_footprints<'a>(logic: &'a GameLogic, ambient: &BTreeSet<Name>) -> IndexSet<Footprint<'a>> {
    let mut footprints = IndexSet::new();
    for modifier in VertexLogic::distinct_modifiers(logic.vertexes()) {
        let Some(link) = &modifier.link else {
            continue;
        };
        let footprint = Footprint::new(modifier, ambient);
        if link.target.is_some() || !footprint.writes.is_empty() {
            footprints.insert(footprint);
        }
    }
    footprints
}

/// How the entities of a game depend on each other.
#[derive(Default)]
struct Dependencies<'a> {
    /// The entities that some link writes, in the order of the first such links.
    written: IndexSet<Entity<'a>>,
    /// For each entity, the entities that share a link with it, including itself.
    ties: BTreeMap<Entity<'a>, IndexSet<Entity<'a>>>,
    /// For each entity, the writes of each link that it decides. A plain move writes the empty set.
    decided_writes: BTreeMap<Entity<'a>, BTreeSet<&'a BTreeSet<Entity<'a>>>>,
}

impl<'a> Dependencies<'a> {
    fn new(footprints: &'a IndexSet<Footprint<'a>>) -> Self {
        let mut dependencies = Self::default();
        for footprint in footprints {
            dependencies.add(footprint);
        }
        dependencies
    }

    fn add(&mut self, footprint: &'a Footprint<'a>) {
        let writes = &footprint.writes;
        self.written.extend(writes.iter().copied());
        if footprint.entities().count() > MAX_TIED_ENTITIES {
            return;
        }
        for entity in footprint.entities() {
            let tied = self.ties.entry(entity).or_default();
            tied.extend(footprint.entities());
        }
        for &entity in &footprint.reads {
            let decides_only_itself = writes.len() == 1 && writes.contains(entity);
            if !decides_only_itself {
                let decided = self.decided_writes.entry(entity).or_default();
                decided.insert(writes);
            }
        }
    }

    /// How many different changes an entity decides.
    fn influence(&self, entity: &str) -> usize {
        self.decided_writes.get(entity).map_or(0, BTreeSet::len)
    }

    fn tie_count(&self, entity: &str) -> usize {
        self.ties.get(entity).map_or(0, IndexSet::len)
    }

    /// A hub is tied to so many entities that it belongs to no single puzzle.
    fn is_hub(&self, entity: &str) -> bool {
        self.tie_count(entity) > MAX_TIED_ENTITIES.max(self.written.len() / 4)
    }

    /// The entities from the top down: the hubs that decide much, then the puzzles one after
    /// another, and last the hubs that decide little.
    fn ordered_entities(&self) -> IndexSet<Entity<'a>> {
        let written = self.written.iter().copied();
        let (mut hubs, mut others): (Vec<_>, Vec<_>) =
            written.partition(|entity| self.is_hub(entity));
        hubs.sort_by_key(|hub| Reverse(self.influence(hub)));
        others.sort_by_key(|entity| self.influence(entity) == 0);
        // A hub that many links change and few read, such as a score, sums up what stands above it.
        let (top_hubs, bottom_hubs): (Vec<_>, Vec<_>) = hubs
            .into_iter()
            .partition(|hub| 2 * self.influence(hub) >= self.tie_count(hub));

        let mut ordered: IndexSet<Entity<'a>> = top_hubs.into_iter().collect();
        // A depth-first search along the ties keeps the parts of each puzzle together.
        let mut stack: Vec<Entity<'a>> = others.into_iter().rev().collect();
        while let Some(entity) = stack.pop() {
            if ordered.insert(entity)
                && let Some(tied) = self.ties.get(entity)
            {
                stack.extend(tied.iter().rev().filter(|other| !self.is_hub(other)));
            }
        }
        ordered.extend(bottom_hubs);
        ordered
    }
}
