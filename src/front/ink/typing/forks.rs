//! Rewrites tests and draws into the few shapes that a vertex can have.
//!
//! Afterwards an open test stands alone in a branch with two arms, no guard and no closed variable
//! reads an open value, and a closed draw has a fixed number of outcomes.

use super::{Facts, Subject};
use crate::front::ink::graph::{
    Arm, Assignment, Code, Draw, NodeId, Operation, Role, Term, VariableId, Variables,
};
use crate::model::program::{Builtin, Value};

struct Splitter<'a> {
    code: &'a mut Code,
    variables: &'a mut Variables,
    facts: &'a Facts,
}

pub(super) fn split(subject: &mut Subject, facts: &Facts) {
    let mut splitter = Splitter {
        code: &mut subject.flat.code,
        variables: &mut subject.variables,
        facts,
    };
    for id in splitter.code.ids() {
        match &splitter.code[id].operation {
            Operation::Branch(arms) => splitter.branch(id, arms.clone()),
            Operation::Set(sets) => splitter.set(id, sets.clone()),
            Operation::Draw(draw) => splitter.draw(id, Draw::clone(draw)),
            Operation::Offer(_) => splitter.offer(id),
            _ => {}
        }
    }
}

impl Splitter<'_> {
    fn add(&mut self, model: NodeId, operation: Operation) -> NodeId {
        self.code.add_like(model, operation, self.code[model].next)
    }

    /// Adds the forks that lead to `yes` if a test holds, and otherwise to `no`. Gives the first.
    fn decide(&mut self, model: NodeId, test: &Term, yes: NodeId, no: NodeId) -> NodeId {
        match test {
            _ if self.facts.is_closed(test) => {}
            Term::Apply(Builtin::Truth, operands) => {
                return self.decide(model, &operands[0], yes, no);
            }
            Term::Apply(Builtin::Not, operands) => {
                return self.decide(model, &operands[0], no, yes);
            }
            Term::Apply(builtin @ (Builtin::And | Builtin::Or), operands) => {
                // The closed side goes first, since it may make the open one needless.
                let first = usize::from(self.facts.is_closed(&operands[1]));
                let second = self.decide(model, &operands[1 - first], yes, no);
                if *builtin == Builtin::And {
                    return self.decide(model, &operands[first], second, no);
                }
                return self.decide(model, &operands[first], yes, second);
            }
            _ => {}
        }
        self.add(model, Operation::fork(test.clone(), yes, no))
    }

    fn branch(&mut self, id: NodeId, mut arms: Vec<Arm>) {
        let is_open = |arm: &Arm| {
            arm.test
                .as_ref()
                .is_some_and(|test| !self.facts.is_closed(test))
        };
        let Some(first_open) = arms.iter().position(is_open) else {
            return;
        };
        let mut later = arms.split_off(first_open);
        let mut head = later.pop().expect("a branch has a last arm").head;
        for arm in later.iter().rev() {
            let test = arm.test.as_ref().expect("only the last arm has no test");
            head = self.decide(id, test, arm.head, head);
        }
        arms.push(Arm { test: None, head });
        self.code[id].operation = Operation::Branch(arms);
    }

    /// Works out a test into a new flag before a node. Gives the flag, and the node's new id.
    fn flag_before(
        &mut self,
        id: NodeId,
        test: &Term,
        key: &str,
        role: Role,
    ) -> (VariableId, NodeId) {
        let flag = self
            .variables
            .made_up("test", key, role, self.code[id].origin);
        let moved = self.code.insert_before(id, Operation::Pass);
        let [yes, no] = [Term::TRUE, Term::FALSE]
            .map(|truth| self.add(id, Operation::Set(vec![Assignment::new(flag, truth)])));
        self.code[id].next = self.decide(id, test, yes, no);
        (flag, moved)
    }

    fn set(&mut self, mut id: NodeId, mut sets: Vec<Assignment>) {
        let facts = self.facts;
        for set in &mut sets {
            let is_closed =
                facts.uses.matters(set.variable) && !facts.openness.is_open(set.variable);
            if is_closed && !facts.is_closed(&set.value) {
                let key = self.variables[set.variable].name.to_string();
                let (flag, moved) = self.flag_before(id, &set.value, &key, Role::Temporary);
                set.value = Term::Read(flag);
                id = moved;
            }
        }
        self.code[id].operation = Operation::Set(sets);
    }

    fn offer(&mut self, id: NodeId) {
        let Some(offer) = self
            .code
            .offer_at(id)
            .filter(|it| !self.facts.is_closed(&it.guard))
        else {
            return;
        };
        let mut offer = offer.clone();
        let (flag, moved) = self.flag_before(id, &offer.guard, &offer.key, Role::Scratch);
        offer.guard = Term::Read(flag);
        self.code[moved].operation = self.code.add_offer(offer);
    }

    fn draw(&mut self, id: NodeId, draw: Draw) {
        let facts = self.facts;
        if facts.openness.is_open(draw.into) || draw.count.constant().is_some() {
            return;
        }
        let range = facts.ranges.of_term(&draw.count, &facts.kinds);
        let mut arms = Vec::new();
        for count in (range.low.max(2)..=range.high).chain([1]) {
            let fixed = Draw {
                count: Term::integer(count),
                ..draw
            };
            arms.push(Arm {
                test: (count > 1).then(|| draw.count.clone().is(Value::Integer(count))),
                head: self.add(id, Operation::Draw(Box::new(fixed))),
            });
        }
        self.code[id].operation = Operation::Branch(arms);
    }
}
