//! Compiles sequences, cycles and shuffles.

use super::builtins::has_call;
use super::compiler::{Compiler, Container, Shuffling, Sink};
use crate::front::ink::graph::{Assignment, Draw, Operation, Role, Term, VariableId};
use crate::front::ink::syntax::ast::{Block, Ending, Sequence, Statement, contains};
use crate::front::syntax::Origin;
use crate::model::program::{Builtin, Item, ListType, Value};
use crate::support::fingerprint::Shared;

/// Whether an element can do more than show text.
fn has_logic(element: &Block) -> bool {
    contains(element, |statement| match statement {
        Statement::Prose(_)
        | Statement::Literal(_)
        | Statement::Glue
        | Statement::Newline
        | Statement::SoftSpace
        | Statement::Tag(_)
        | Statement::Todo
        | Statement::Declare(_)
        | Statement::Assert(_)
        | Statement::Sequence(_) => false,
        Statement::Print(value) => has_call(value),
        Statement::Conditional(conditional) => {
            let tests = conditional.branches.iter().flat_map(|branch| &branch.test);
            tests.chain(&conditional.query).any(has_call)
        }
        _ => true,
    })
}

impl<'a> Compiler<'a> {
    pub(super) fn sequence(
        &mut self,
        sequence: &'a Sequence,
        container: Container,
        origin: Origin,
    ) {
        let position = match self.positions.get(&origin) {
            Some(&position) => position,
            None => self.numbered_variable("alternatives", Role::Scratch, origin),
        };
        self.positions.insert(origin, position);
        let is_left_to_chance = sequence.is_shuffle
            && (self.context.shuffling == Shuffling::ByChance
                || matches!(self.sink, Sink::String(_))
                || sequence.elements.iter().any(has_logic));
        if is_left_to_chance {
            self.shuffle(sequence, position, container, origin);
            return;
        }
        let first_node = self.graph.code.nodes.len();
        self.in_order(sequence, position, container, origin);
        if sequence.is_shuffle {
            let nodes = first_node..self.graph.code.nodes.len();
            self.graph.ordered_shuffles.push(nodes);
        }
    }

    fn in_order(
        &mut self,
        sequence: &'a Sequence,
        position: VariableId,
        container: Container,
        origin: Origin,
    ) {
        let ending = sequence.ending;
        let elements = &sequence.elements;
        let last = elements.len() - usize::from(ending != Ending::Nothing);
        let is_at = |index| {
            Term::apply(
                Builtin::Equal,
                [Term::Read(position), Term::integer(index as i64)],
            )
        };
        self.branch(
            (0..last).map(is_at).collect(),
            container,
            origin,
            |this, index, arm| {
                let Some(element) = elements.get(index) else {
                    return;
                };
                if index < last || ending == Ending::Cycle {
                    let next = Term::integer(((index + 1) % (last + 1)) as i64);
                    this.set(arm, vec![Assignment::new(position, next)], origin);
                }
                this.block(element, arm);
            },
        );
    }

    /// A shuffle that does not start again counts in `position` how many elements it has shown.
    fn shuffle(
        &mut self,
        sequence: &'a Sequence,
        position: VariableId,
        container: Container,
        origin: Origin,
    ) {
        let ending = sequence.ending;
        let elements = &sequence.elements;
        if ending == Ending::Cycle {
            self.deal(elements, container, origin);
            return;
        }
        let (shuffled, last) =
            elements.split_at(elements.len() - usize::from(ending == Ending::Stop));
        let count = Term::integer(shuffled.len() as i64);
        let has_more = Term::apply(Builtin::Less, [Term::Read(position), count.clone()]);
        self.branch(vec![has_more], container, origin, |this, index, arm| {
            if index == 0 {
                let next = Term::apply(Builtin::Add, [Term::Read(position), Term::integer(1)]);
                let next = Term::apply(Builtin::Min, [next, count.clone()]);
                this.set(arm, vec![Assignment::new(position, next)], origin);
                this.deal(shuffled, arm, origin);
            } else if let Some(element) = last.first() {
                this.block(element, arm);
            }
        });
    }

    /// Picks an element that has not been shown since the last time that all had been. The deck is
    /// a list of those that have.
    fn deal(&mut self, elements: &'a [Block], container: Container, origin: Origin) {
        let cards: Vec<Item> = Item::all_of(&self.deck_type(elements.len())).collect();
        let list_of = |items: &[Item]| Term::Constant(Value::list(items.to_vec(), Vec::new()));
        let deck = match self.decks.get(&origin) {
            Some(&deck) => deck,
            None => {
                let empty = Value::list(Vec::new(), Vec::new());
                self.numbered_variable("shuffle", Role::Global(empty), origin)
            }
        };
        self.decks.insert(origin, deck);

        let left = Term::apply(Builtin::Subtract, [list_of(&cards), Term::Read(deck)]);
        let count = Term::apply(Builtin::ListCount, [left.clone()]);
        let index = self.draw(count.clone(), Some(deck), container, origin);
        let card = self.numbered_variable("card", Role::Temporary, origin);
        let picked = Term::apply(Builtin::ListNth, [left, index]);
        self.set(container, vec![Assignment::new(card, picked)], origin);
        let shown = Term::apply(Builtin::Add, [Term::Read(deck), Term::Read(card)]);
        let shown = count.is(Value::Integer(1)).choose(list_of(&[]), shown);
        self.set(container, vec![Assignment::new(deck, shown)], origin);

        let is_picked = |item| Term::apply(Builtin::Has, [Term::Read(card), list_of(item)]);
        let tests = cards[..cards.len() - 1].chunks(1).map(is_picked).collect();
        self.branch(tests, container, origin, |this, index, arm| {
            this.block(&elements[index], arm);
        });
    }

    /// No author's list can have a number as its name.
    fn deck_type(&mut self, size: usize) -> Shared<ListType> {
        let name = size.to_string();
        if let Some(known) = self.graph.list_types.iter().find(|it| it.name == name) {
            return known.clone();
        }
        let numbers: Vec<i64> = (1..=size as i64).collect();
        let names = numbers.iter().map(i64::to_string).collect();
        let list_type = Shared::new(ListType {
            name,
            names,
            numbers,
        });
        self.graph.list_types.push(list_type.clone());
        list_type
    }

    /// Gives a number by chance, from 0 to one less than `count`.
    pub(super) fn draw(
        &mut self,
        count: Term,
        deck: Option<VariableId>,
        container: Container,
        origin: Origin,
    ) -> Term {
        let into = self.numbered_variable("chance", Role::Temporary, origin);
        let draw = Draw { into, count, deck };
        self.push(container, Operation::Draw(Box::new(draw)), origin);
        Term::Read(into)
    }
}
