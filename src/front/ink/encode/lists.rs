//! Puts the operations on closed lists as expressions. `machine/lists.rs` has the rules that these
//! must agree with.

use std::collections::{BTreeMap, BTreeSet};

use super::value::{Members, Plain, compare, equals};
use crate::model::program::{Builtin, Expr, Item, List, ListType, Number, Operator};
use crate::support::fingerprint::Shared;

/// Stands for the lowest and the highest number of an empty list, which are below any other.
const NO_NUMBER: i64 = -Number::LIMIT - 1;

fn sum(tests: impl Iterator<Item = Expr>) -> Expr {
    let (known, mut unknown): (Vec<Expr>, Vec<Expr>) = tests.partition(|it| *it == Expr::TRUE);
    let known = Expr::Constant(known.len() as i64);
    if unknown.is_empty() {
        return known;
    }
    unknown.push(known);
    Expr::Apply(Operator::Add, unknown)
}

/// The number of the first item whose test holds.
fn first_number<'a>(
    items: impl DoubleEndedIterator<Item = (&'a Item, &'a Expr)>,
    default: i64,
) -> Expr {
    let mut number = Expr::Constant(default);
    for (item, test) in items.rev() {
        number = test.clone().choose(Expr::Constant(item.number()), number);
    }
    number
}

impl Members {
    pub(super) fn of(list: &List) -> Self {
        Self {
            items: list
                .items
                .iter()
                .map(|item| (item.clone(), Expr::TRUE))
                .collect(),
            last_types: list
                .last_types
                .iter()
                .map(|it| (it.clone(), Expr::TRUE))
                .collect(),
        }
    }

    /// A list that has no types if it is empty.
    fn of_items(items: impl IntoIterator<Item = (Item, Expr)>) -> Self {
        Self {
            items: items
                .into_iter()
                .filter(|(_, test)| !test.is_never())
                .collect(),
            last_types: BTreeMap::new(),
        }
    }

    /// The items for which `test` holds too.
    fn filtered(&self, test: impl Fn(&Item) -> Expr) -> Self {
        Self::of_items(
            self.items
                .iter()
                .map(|(item, has)| (item.clone(), has.clone() & test(item))),
        )
    }

    pub(super) fn has(&self, item: &Item) -> Expr {
        self.items.get(item).cloned().unwrap_or(Expr::FALSE)
    }

    pub(super) fn has_type(&self, list_type: &Shared<ListType>) -> Expr {
        let tests = |is_own: bool| {
            let items = self
                .items
                .iter()
                .filter(move |(item, _)| (item.of == *list_type) == is_own);
            Expr::any_of(items.map(|(_, test)| test.clone()))
        };
        let was_last = self
            .last_types
            .get(list_type)
            .cloned()
            .unwrap_or(Expr::FALSE);
        tests(true) | (was_last & !tests(false))
    }

    fn types(&self) -> BTreeMap<Shared<ListType>, Expr> {
        let of_items = self.items.keys().map(|item| &item.of);
        let all: BTreeSet<&Shared<ListType>> = of_items.chain(self.last_types.keys()).collect();
        all.into_iter()
            .map(|it| (it.clone(), self.has_type(it)))
            .collect()
    }

    pub(super) fn replacing(&self, old: &Self) -> Self {
        Self {
            items: self.items.clone(),
            last_types: old.types(),
        }
    }

    fn lowest(&self) -> Expr {
        first_number(self.items.iter(), NO_NUMBER)
    }

    fn highest(&self) -> Expr {
        first_number(self.items.iter().rev(), NO_NUMBER)
    }

    /// The tests of the items that come before or after one.
    fn beside(&self, item: &Item, side: std::cmp::Ordering) -> impl Iterator<Item = Expr> {
        let others = self
            .items
            .iter()
            .filter(move |(other, _)| (*other).cmp(item) == side);
        others.map(|(_, test)| test.clone())
    }

    fn all(&self) -> Self {
        let types = self.types();
        let items = types
            .iter()
            .flat_map(|(of, test)| Item::all_of(of).map(|item| (item, test.clone())));
        Self::of_items(items)
    }

    pub(super) fn apply(&self, builtin: Builtin, rest: &[Plain]) -> Option<Plain> {
        match rest {
            [] => self.on_one(builtin),
            [Plain::List(other)] => self.on_two(builtin, other),
            [Plain::Integer(number)] => self.with_number(builtin, number).map(Plain::List),
            [low, high] => Some(Plain::List(self.range(low, high))),
            _ => None,
        }
    }

    fn on_one(&self, builtin: Builtin) -> Option<Plain> {
        use std::cmp::Ordering::{Greater, Less};
        Some(Plain::List(match builtin {
            Builtin::ListCount => return Some(Plain::Integer(sum(self.items.values().cloned()))),
            Builtin::ListValue => {
                return Some(Plain::Integer(first_number(self.items.iter().rev(), 0)));
            }
            Builtin::ListMin => self.filtered(|item| !Expr::any_of(self.beside(item, Less))),
            Builtin::ListMax => self.filtered(|item| !Expr::any_of(self.beside(item, Greater))),
            Builtin::ListAll => self.all(),
            Builtin::ListInvert => self.all().filtered(|item| !self.has(item)),
            _ => return None,
        }))
    }

    fn on_two(&self, builtin: Builtin, other: &Self) -> Option<Plain> {
        let has_all = || self.includes(other) & other.has_any();
        let are_equal = || self.includes(other) & other.includes(self);
        Some(Plain::Boolean(match builtin {
            Builtin::Add => {
                let items = self.items.keys().chain(other.items.keys());
                return Some(Plain::List(Self {
                    items: items
                        .map(|it| (it.clone(), self.has(it) | other.has(it)))
                        .collect(),
                    last_types: self.last_types.clone(),
                }));
            }
            Builtin::Subtract => {
                return Some(Plain::List(
                    self.filtered(|it| !other.has(it)).replacing(self),
                ));
            }
            Builtin::Intersect => return Some(Plain::List(self.filtered(|it| other.has(it)))),
            Builtin::Has => has_all(),
            Builtin::Lacks => !has_all(),
            Builtin::Equal => are_equal(),
            Builtin::Unequal => !are_equal(),
            Builtin::Greater => compare(Operator::Greater, &self.lowest(), &other.highest()),
            Builtin::Less => compare(Operator::Greater, &other.lowest(), &self.highest()),
            Builtin::AtLeast => self.is_not_below(other),
            Builtin::AtMost => other.is_not_below(self),
            _ => return None,
        }))
    }

    fn includes(&self, other: &Self) -> Expr {
        Expr::all_of(
            other
                .items
                .iter()
                .map(|(item, test)| !test.clone() | self.has(item)),
        )
    }

    fn is_not_below(&self, other: &Self) -> Expr {
        self.has_any()
            & compare(Operator::AtLeast, &self.lowest(), &other.lowest())
            & compare(Operator::AtLeast, &self.highest(), &other.highest())
    }

    fn with_number(&self, builtin: Builtin, number: &Expr) -> Option<Self> {
        Some(match builtin {
            Builtin::Add => self.shifted(number, 1),
            Builtin::Subtract => self.shifted(number, -1),
            Builtin::ListItem => self
                .numbered()
                .filtered(|item| equals(number, item.number())),
            Builtin::ListNth => self.filtered(|item| {
                compare(
                    Operator::Equal,
                    number,
                    &sum(self.beside(item, std::cmp::Ordering::Less)),
                )
            }),
            _ => return None,
        })
    }

    /// Every item of the list's types that a number can lead to.
    fn numbered(&self) -> Self {
        let types = self.types();
        let is_first = |item: &Item| Item::numbered(&item.of, item.number()).as_ref() == Some(item);
        let items = types.keys().flat_map(Item::all_of).filter(is_first);
        Self::of_items(items.map(|item| (item, Expr::TRUE)))
    }

    fn shifted(&self, steps: &Expr, direction: i64) -> Self {
        self.numbered().filtered(|to| {
            let sources = self.items.iter().filter(|(from, _)| from.of == to.of);
            Expr::any_of(sources.map(|(from, test)| {
                equals(steps, direction * (to.number() - from.number())) & test.clone()
            }))
        })
    }

    fn range(&self, low: &Plain, high: &Plain) -> Self {
        let bound = |plain: &Plain, end: fn(&Self) -> Expr, default: i64| match plain {
            Plain::Integer(number) => number.clone(),
            Plain::List(list) => list.has_any().choose(end(list), Expr::Constant(default)),
            _ => Expr::Constant(default),
        };
        let low = bound(low, Self::lowest, 0);
        let high = bound(high, Self::highest, Number::LIMIT);
        let within = self.filtered(|item| {
            let number = Expr::Constant(item.number());
            compare(Operator::AtLeast, &number, &low) & compare(Operator::AtLeast, &high, &number)
        });
        within.replacing(&Self::of_items(self.items.clone()))
    }
}
