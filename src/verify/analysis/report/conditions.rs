//! Words the findings about conditions that are never true.

use std::collections::BTreeSet;

use super::reporter::{Finding, Reporter, numbers_read_by};
use crate::model::program::{Condition, Expr, ModifierId, Name, Number, VertexId};
use crate::support::diagnostic::listed;
use crate::support::fingerprint::Shared;
use crate::verify::analysis::Event;
use crate::verify::analysis::causes::find_contradiction;

impl Reporter<'_> {
    pub(super) fn never_true(&self, vertex: VertexId, modifier: ModifierId) -> Finding {
        let origins = self.game.modifier_origins(vertex, modifier);
        let guard = &self.game.logic(vertex)[modifier].guard;
        let mut hints = vec![self.why_never_true(vertex, guard)];
        if origins.inherits {
            let hint =
                "that counts the conditions around it, and those of a `cond` that come before it";
            hints.push(hint.to_owned());
        }
        let name = self.name(vertex);
        Finding {
            message: format!(
                "this condition is never true, so no player sees this part of `{name}`"
            ),
            origin: origins.condition,
            hints,
            route: self.replayer.route_to(vertex, Event::Arrival),
        }
    }

    fn why_never_true(&self, vertex: VertexId, guard: &[Condition]) -> String {
        let always_false = guard
            .iter()
            .find(|condition| !self.ever_holds(vertex, condition));
        if let Some(property) = find_contradiction(guard) {
            return format!("it both needs and forbids `{property}`");
        }
        match always_false {
            Some(Condition::NotHeld(property)) if property.is_once() => {
                "every player who gets here has chosen it already".to_owned()
            }
            Some(Condition::NotHeld(property)) => {
                format!("every player who gets here holds `{property}`")
            }
            Some(Condition::Held(property)) => self.why_never_held(property),
            Some(Condition::Test(test)) => self.why_test_fails(vertex, test),
            None => "each part of it is true for some player, but never all at once".to_owned(),
        }
    }

    /// Whether one condition, taken by itself, holds in some state of a vertex.
    fn ever_holds(&self, vertex: VertexId, condition: &Condition) -> bool {
        let test = Expr::of_guard(std::slice::from_ref(condition));
        self.replayer.engine.values(vertex, &test).contains(&1)
    }

    /// Says that a property is never held here, and where it is added.
    fn why_never_held(&self, property: &Name) -> String {
        let reason = format!("no player who gets here holds `{property}`");
        let uses = &self.usage[property];
        if uses.adds.is_empty() {
            return reason;
        }
        let vertexes: BTreeSet<&str> = uses.adds.iter().map(|add| self.name(add.vertex)).collect();
        let vertexes = listed(vertexes);
        if uses.is_obtainable(self.coverage) {
            format!("{reason}; it is added in {vertexes}")
        } else {
            format!("{reason}; it is added in {vertexes}, but no player gets that far")
        }
    }

    /// Says that a test always fails, and gives the values of the numbers that it reads.
    fn why_test_fails(&self, vertex: VertexId, test: &Expr) -> String {
        let mut reason = "one of its tests fails for every player who gets here".to_owned();
        for number in numbers_read_by([test]) {
            reason.push_str("; here ");
            reason.push_str(&self.describe_values(vertex, number));
        }
        reason
    }

    /// Says which values a number has in the states of a vertex.
    fn describe_values(&self, vertex: VertexId, number: &Shared<Number>) -> String {
        let values = self.replayer.engine.values(vertex, &Expr::number(number));
        let values: Vec<String> = values.iter().map(|&value| number.spell(value)).collect();
        let name = &number.name;
        if name.owner().is_some() {
            let item = name.as_written();
            format!("`{item}` is only ever {}", values.join(" or "))
        } else if !number.labels.is_empty() {
            format!("`{name}` is only ever {}", values.join(" or "))
        } else if let Some(counted) = name.counted_vertex() {
            let counts = values.join(" or ");
            format!("the count of arrivals at `{counted}` is only ever {counts}")
        } else if let [low, .., high] = values.as_slice() {
            format!("`{name}` is from {low} to {high}")
        } else {
            format!("`{name}` is always {}", values.concat())
        }
    }

    /// Words a line about an item that applies in no room. The modifier is one of its echoes.
    pub(super) fn unused_line(&self, vertex: VertexId, modifier: ModifierId) -> Finding {
        let origin = self.game.modifier_origins(vertex, modifier).condition;
        let Some(item) = self.game.item_listed_by(vertex, modifier) else {
            let hint = "its condition is never true, its items are never at hand, the action \
                        never succeeds, or an earlier reaction, `says` or `description` always \
                        applies instead";
            return Finding {
                message: "this never happens, in any room".to_owned(),
                origin,
                hints: vec![hint.to_owned()],
                route: None,
            };
        };
        let hint = match self.game.starting_room_of(item) {
            Some(room) if !self.is_reached(room) => {
                format!("it starts in `{room}`, which no play reaches")
            }
            _ => "it is always shut away, in the dark, not `known`, or nowhere".to_owned(),
        };
        Finding {
            message: format!("no player ever sees `{item}`"),
            origin,
            hints: vec![hint],
            route: None,
        }
    }
}
