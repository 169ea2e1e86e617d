//! Finds what no play shows, and works out which of those facts explain which.

use std::collections::{BTreeMap, BTreeSet};

use super::facts::{Cause, Fact, FactGraph};
use super::lines::{Line, VertexModifier, never_true_lines, unused_echoed_lines};
use super::usage::{Usage, Uses};
use super::{Coverage, Event};
use crate::front::syntax::Origin;
use crate::front::{Authorship, Game};
use crate::model::program::{Condition, ModifierId, Name, Placement, VertexId};

/// Finds the root causes of all that no play shows, each with its consequences.
pub(super) fn find_causes<'a>(
    game: &'a Game,
    coverage: &Coverage,
    usage: &Usage<'a>,
) -> Vec<Cause<'a>> {
    let mut finder = FactFinder {
        game,
        coverage,
        excused_vertexes: excused_vertexes(game, coverage),
        unused_echoed_lines: unused_echoed_lines(game, coverage),
        never_true_lines: never_true_lines(game, coverage),
        never_held: BTreeMap::new(),
        graph: FactGraph::default(),
    };
    for (&property, uses) in usage {
        finder.add_property_facts(property, uses);
    }
    for vertex in game.ids() {
        finder.add_link_facts(vertex);
        match finder.unreached_fact(vertex) {
            Some(fact) => finder.add_unreached_vertex(vertex, fact),
            None => finder.add_condition_facts(vertex),
        }
    }
    finder.graph.into_causes()
}

/// The written vertexes that have a use even if no play reaches them: a `copy-from` names them, or
/// a play reaches another of their instances.
fn excused_vertexes(game: &Game, coverage: &Coverage) -> BTreeSet<VertexId> {
    let mut excused: BTreeSet<VertexId> = game.copied().collect();
    for vertex in game.ids() {
        if !game.is_written(vertex) && coverage.reaches(vertex) {
            excused.insert(game.original(vertex));
        }
    }
    excused
}

/// Builds the graph of facts about one game.
struct FactFinder<'a, 'c> {
    game: &'a Game,
    coverage: &'c Coverage,
    excused_vertexes: BTreeSet<VertexId>,
    unused_echoed_lines: BTreeMap<Origin, VertexModifier>,
    never_true_lines: BTreeMap<Line, VertexModifier>,
    /// The fact about each property that no player ever holds.
    never_held: BTreeMap<&'a Name, Fact<'a>>,
    graph: FactGraph<'a>,
}

impl<'a> FactFinder<'a, '_> {
    /// Adds the facts that a property is never tested, or never held.
    fn add_property_facts(&mut self, property: &'a Name, uses: &Uses) {
        if let Some(&first_add) = uses.adds.first()
            && uses.first_test.is_none()
            && !self.game.program.logic.keeps(property)
            && !self.game.is_asserted(property)
        {
            self.graph.add(Fact::NeverTested(first_add, property));
        }
        if uses.is_obtainable(self.coverage) {
            return;
        }
        let fact = match uses.first_test.or(uses.first_other) {
            Some(mention) if uses.adds.is_empty() => Fact::NeverAdded(mention, property),
            _ => Fact::Unobtained(property),
        };
        self.graph.add(fact);
        for add in &uses.adds {
            let cause = self.why_never_offered(add.vertex, add.modifier);
            self.graph.explain(fact, cause);
        }
        self.never_held.insert(property, fact);
    }

    /// Adds the facts that a vertex's links are hidden, or lead to vertexes that are unreached.
    fn add_link_facts(&mut self, vertex: VertexId) {
        let game = self.game;
        for (link, _, target) in game.logic(vertex).links() {
            if let Some(target) = game.target(vertex, target)
                && let Some(unreached) = self.unreached_fact(target)
            {
                let cause = self.why_never_offered(vertex, link);
                self.graph.explain(unreached, cause);
            }
            if self.coverage.has(vertex, Event::Hidden(link)) {
                self.graph.add(Fact::Hidden(vertex, link));
            }
        }
    }

    /// Adds the fact that a vertex is unreached, which explains why its echoes never apply there.
    fn add_unreached_vertex(&mut self, vertex: VertexId, unreached: Fact<'a>) {
        let game = self.game;
        self.graph.add(unreached);

        // If no instance of a written vertex is reached, a cycle makes them all one finding.
        if let Some(original @ Fact::Unreached(_)) = self.unreached_fact(game.original(vertex))
            && original != unreached
        {
            self.graph.explain(original, unreached);
            self.graph.explain(unreached, original);
        }

        for (modifier, _) in game.logic(vertex).modifiers() {
            if game.modifier_origins(vertex, modifier).authorship == Authorship::Echo {
                let never_true = self.never_true_fact(vertex, modifier);
                self.graph.explain(never_true, unreached);
            }
        }
    }

    /// Adds a fact for each modifier of a reached vertex that never applies.
    fn add_condition_facts(&mut self, vertex: VertexId) {
        let game = self.game;
        for (modifier, logic) in game.logic(vertex).modifiers() {
            if self.coverage.applies(vertex, modifier) {
                continue;
            }
            let never_true = self.never_true_fact(vertex, modifier);
            self.graph.add(never_true);
            if let Some(parent) = game.parent(vertex, modifier)
                && !self.coverage.applies(vertex, parent)
            {
                let cause = self.never_true_fact(vertex, parent);
                self.graph.explain(never_true, cause);
            }
            // A guard that contradicts itself would fail whatever the player had.
            if find_contradiction(&logic.guard).is_none() {
                self.blame_missing_properties(never_true, &logic.guard);
                self.blame_unseen_items(never_true, &logic.guard);
            }
        }
    }

    /// Explains a guard that is never true by the properties that it needs and nobody holds.
    fn blame_missing_properties(&mut self, never_true: Fact<'a>, guard: &[Condition]) {
        for condition in guard {
            if matches!(condition, Condition::NotHeld(_)) {
                continue;
            }
            for property in condition.reads() {
                if let Some(&cause) = self.never_held.get(property) {
                    self.graph.explain(never_true, cause);
                }
            }
        }
    }

    /// Explains a guard that is never true by the items that it reads and nobody sees. The key of
    /// such an item, as of a door, is blamed in the same way.
    fn blame_unseen_items(&mut self, never_true: Fact<'a>, guard: &[Condition]) {
        if self.unused_echoed_lines.is_empty() {
            return;
        }
        let game = self.game;
        let variables = guard.iter().flat_map(Condition::reads);
        for item in variables.filter_map(Name::owner) {
            for declaration in game.declarations_needed_for(item) {
                if let Some(first) = self.unused_echoed_lines.get(&declaration) {
                    let cause = Fact::NeverTrue(first.vertex, first.modifier);
                    self.graph.explain(never_true, cause);
                }
            }
        }
    }

    /// The fact that no play reaches a vertex, or `None` if some play does.
    fn unreached_fact(&self, vertex: VertexId) -> Option<Fact<'a>> {
        if self.coverage.reaches(vertex) {
            None
        } else if self.excused_vertexes.contains(&vertex) || !self.game.is_written(vertex) {
            Some(Fact::ExcusedUnreached(vertex))
        } else {
            Some(Fact::Unreached(vertex))
        }
    }

    /// The fact about a modifier that never applies. All the modifiers that come from one written
    /// line share the fact of the first.
    fn never_true_fact(&self, vertex: VertexId, modifier: ModifierId) -> Fact<'a> {
        let origins = self.game.modifier_origins(vertex, modifier);
        let first_of_line = match origins.authorship {
            Authorship::Implied => None,
            Authorship::Echo => self.unused_echoed_lines.get(&origins.condition),
            Authorship::Written if self.is_generated_link(vertex, modifier) => None,
            Authorship::Written => {
                let line = Line::of(self.game, vertex, modifier, origins.condition);
                self.never_true_lines.get(&line)
            }
        };
        match first_of_line {
            Some(first) => Fact::NeverTrue(first.vertex, first.modifier),
            None => Fact::ExcusedNeverTrue(vertex, modifier),
        }
    }

    fn is_generated_link(&self, vertex: VertexId, modifier: ModifierId) -> bool {
        let link = self.game.prose(vertex)[modifier].link.as_ref();
        link.is_some_and(|link| link.placement == Placement::Generated)
    }

    /// The fact that explains a link which no player is offered.
    fn why_never_offered(&self, vertex: VertexId, link: ModifierId) -> Fact<'a> {
        if let Some(unreached) = self.unreached_fact(vertex) {
            unreached
        } else if self.coverage.applies(vertex, link) {
            Fact::Hidden(vertex, link)
        } else {
            self.never_true_fact(vertex, link)
        }
    }
}

/// Finds a property that a guard both needs and forbids.
pub(super) fn find_contradiction(guard: &[Condition]) -> Option<&Name> {
    let mut needed = BTreeSet::new();
    for condition in guard {
        if let Condition::Held(property) = condition {
            needed.insert(property);
        }
    }
    guard.iter().find_map(|condition| match condition {
        Condition::NotHeld(property) if needed.contains(property) => Some(property),
        _ => None,
    })
}
