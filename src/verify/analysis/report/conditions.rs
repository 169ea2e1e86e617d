//! Words the findings about conditions that are never true.

use std::collections::BTreeSet;

use super::reporter::{Finding, Reporter};
use super::values::describe_numbers;
use crate::model::program::{Condition, Expr, ModifierId, Name, VertexId};
use crate::support::diagnostic::listed;
use crate::verify::analysis::Event;
use crate::verify::analysis::causes::find_contradiction;
use crate::verify::analysis::values::ever_holds;

impl Reporter<'_> {
    pub(super) fn never_true(&self, vertex: VertexId, modifier: ModifierId) -> Finding {
        let origins = self.game.modifier_origins(vertex, modifier);
        let guard = &self.game.logic(vertex)[modifier].guard;
        let mut hints = Vec::from_iter(self.why_never_true(vertex, guard));
        if origins.inherits {
            let hint =
                "that counts the conditions around it, and those of a `cond` that come before it";
            hints.push(hint.to_owned());
        }
        let name = self.name(vertex);
        Finding {
            cure: None,
            message: format!(
                "this condition is never true, so no player sees this part of `{name}`"
            ),
            origin: origins.condition,
            hints,
            route: self.replayer.route_to(vertex, Event::Arrival),
        }
    }

    /// Gives `None` if the reason is not quick to find.
    fn why_never_true(&self, vertex: VertexId, guard: &[Condition]) -> Option<String> {
        if let Some(property) = find_contradiction(guard) {
            return Some(format!("it both needs and forbids `{property}`"));
        }
        let mut always_false = None;
        for condition in guard {
            if !ever_holds(self.replayer.engine, &[vertex], &condition.to_expr())? {
                always_false = Some(condition);
                break;
            }
        }
        Some(match always_false {
            Some(Condition::NotHeld(property)) if property.is_once() => {
                "every player who gets here has chosen it already".to_owned()
            }
            Some(Condition::NotHeld(property)) => {
                format!("every player who gets here holds `{property}`")
            }
            Some(Condition::Held(property)) => self.why_never_held(property),
            Some(Condition::Test(test)) => self.why_test_fails(vertex, test),
            None => "each part of it is true for some player, but never all at once".to_owned(),
        })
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
        let mut clauses = vec!["one of its tests fails for every player who gets here".to_owned()];
        clauses.extend(describe_numbers(self.replayer.engine, &[vertex], test));
        clauses.join("; ")
    }

    /// Words a line about an item that applies in no room. The modifier is one of its echoes.
    pub(super) fn unused_line(&self, vertex: VertexId, modifier: ModifierId) -> Finding {
        let origin = self.game.modifier_origins(vertex, modifier).condition;
        let Some(item) = self.game.item_listed_by(vertex, modifier) else {
            let hint = "its condition is never true, its items are never at hand, the action \
                        never succeeds, or an earlier reaction, `says` or `description` always \
                        applies instead";
            return Finding {
                cure: None,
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
            cure: None,
            message: format!("no player ever sees `{item}`"),
            origin,
            hints: vec![hint],
            route: None,
        }
    }
}
