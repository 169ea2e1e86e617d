//! Puts on one link all that a story does between two branches.

use std::sync::Arc;

use super::Lowering;
use super::arm::Arm;
use super::draft::{Told, Words};
use super::spots::{Offered, Point, Spot};
use crate::front::ink::graph::{Assignment, Operation, Word};
use crate::model::program::{Content, Effect, Expr};

impl Lowering<'_> {
    /// Adds to an arm all that happens from a point until the next branch or join.
    pub(super) fn run(&mut self, mut point: Point, mut arm: Arm) -> Arm {
        let first = point.node;
        while self.step(&mut point, &mut arm) {
            let id = point.node;
            if self.is_join[id.0] || id == first || self.code[id].flow != self.code[first].flow {
                break;
            }
        }
        arm.leading_to(self.name(Spot::Passing(point)))
    }

    /// Carries out one node, unless that needs another vertex. Tells whether it has.
    fn step(&self, point: &mut Point, arm: &mut Arm) -> bool {
        let node = &self.code[point.node];
        match &node.operation {
            Operation::Pass => {}
            Operation::Draw(draw) if self.encoder.is_dropped(draw.into) => {}
            Operation::Reseed(_) if self.typed.relevance.is_none() => {}
            Operation::Tell(word) => arm.tell(self.told(word, Expr::TRUE)),
            Operation::Seam(seam) => arm.tell(Told::always(Content::Seam(*seam))),
            Operation::Mark(mark) => arm.tell(Told::always(Content::Mark(*mark))),
            Operation::Offer(offer) => point.offers.push(Offered {
                offer: self.first_alike[offer.0],
                is_stored: false,
            }),
            Operation::Set(sets) if self.set(sets, point, arm) => {}
            _ => return false,
        }
        arm.nodes.push(node.source);
        point.node = node.next;
        true
    }

    pub(super) fn told(&self, word: &Word, condition: Expr) -> Told {
        let words = match word {
            Word::Prose(id) => Words::Prose(*id),
            Word::Literal(text) => Words::Ready(Content::Html(text.clone())),
            Word::Value(term) => Words::Ready(self.encoder.content(term)),
        };
        Told {
            words,
            condition: (condition != Expr::TRUE).then(|| Arc::new(condition)),
        }
    }

    /// Tells whether the arm could take the assignments.
    pub(super) fn set(&self, sets: &[Assignment], point: &mut Point, arm: &mut Arm) -> bool {
        let origin = self.code[point.node].origin;
        let effects: Vec<Effect> = sets
            .iter()
            .flat_map(|set| self.encoder.effects(set))
            .collect();
        if effects.is_empty() {
            return true;
        }
        // A choice that is waiting keeps the answer that its guard gave.
        for offered in &mut point.offers {
            let guard = self.guard(offered);
            let is_changed = guard
                .reads()
                .any(|read| effects.iter().any(|it| it.subject() == Some(read.name())));
            if !is_changed {
                continue;
            }
            if !arm.add(
                vec![Effect::AddIf(self.stored_name(offered), Arc::new(guard))],
                origin,
            ) {
                return false;
            }
            offered.is_stored = true;
        }
        arm.add(effects, origin)
    }
}
