//! A closed value, as expressions over the program's properties and numbers.

use std::collections::BTreeMap;

use crate::front::ink::kinds::Class;
use crate::model::program::{Expr, Item, ListType, Operator, Value, Variable};
use crate::support::fingerprint::Shared;

/// A value of one class.
#[derive(Clone)]
pub(super) enum Plain {
    Integer(Expr),
    Boolean(Expr),
    Word(Coded),
    List(Members),
    Void,
}

/// A text or a place, by its position in a table of all that the story has.
#[derive(Clone)]
pub(super) struct Coded {
    pub(super) class: Class,
    pub(super) code: Expr,
    /// The values that it can have, under their codes.
    pub(super) values: BTreeMap<i64, Value>,
}

/// A list, as a test for each item that it can hold.
#[derive(Clone, Default)]
pub(super) struct Members {
    pub(super) items: BTreeMap<Item, Expr>,
    /// These count only while the list is empty.
    pub(super) last_types: BTreeMap<Shared<ListType>, Expr>,
}

fn merged<K: Ord + Clone>(
    test: &Expr,
    yes: &BTreeMap<K, Expr>,
    no: &BTreeMap<K, Expr>,
) -> BTreeMap<K, Expr> {
    let get = |tests: &BTreeMap<K, Expr>, key: &K| tests.get(key).cloned().unwrap_or(Expr::FALSE);
    let keys = yes.keys().chain(no.keys());
    keys.map(|key| (key.clone(), either(test, get(yes, key), get(no, key))))
        .collect()
}

impl Members {
    pub(super) fn has_any(&self) -> Expr {
        Expr::any_of(self.items.values().cloned())
    }

    pub(super) fn or_else(self, test: &Expr, other: Self) -> Self {
        Self {
            items: merged(test, &self.items, &other.items),
            last_types: merged(test, &self.last_types, &other.last_types),
        }
    }
}

#[derive(Clone)]
pub(super) struct Case {
    pub(super) test: Expr,
    pub(super) plain: Plain,
}

/// A case for each class that a value can have. The tests exclude each other. A variable that has
/// no value has no case.
#[derive(Clone, Default)]
pub(super) struct Encoded(pub(super) Vec<Case>);

/// Compares two numbers, and gives a constant if both are.
pub(super) fn compare(operator: Operator, left: &Expr, right: &Expr) -> Expr {
    let (&Expr::Constant(a), &Expr::Constant(b)) = (left, right) else {
        return Expr::Apply(operator, vec![left.clone(), right.clone()]);
    };
    Expr::from(match operator {
        Operator::Equal => a == b,
        Operator::AtLeast => a >= b,
        _ => a > b,
    })
}

pub(super) fn equals(value: &Expr, number: i64) -> Expr {
    compare(Operator::Equal, value, &Expr::Constant(number))
}

/// As [`Expr::choose`], but with no test where the two sides are the same.
pub(super) fn either(test: &Expr, yes: Expr, no: Expr) -> Expr {
    if yes == no {
        return yes;
    }
    test.clone().choose(yes, no)
}

impl Plain {
    pub(super) fn class(&self) -> Class {
        match self {
            Self::Integer(_) => Class::Integer,
            Self::Boolean(_) => Class::Boolean,
            Self::Word(word) => word.class,
            Self::List(_) => Class::List,
            Self::Void => Class::Void,
        }
    }

    pub(super) fn number(&self) -> Option<&Expr> {
        match self {
            Self::Integer(number) | Self::Boolean(number) => Some(number),
            _ => None,
        }
    }

    pub(super) fn truth(&self) -> Expr {
        let value = match self {
            Self::Void => return Expr::FALSE,
            Self::List(list) => return list.has_any(),
            Self::Boolean(test) if !matches!(test, Expr::Read(Variable::Number(_))) => {
                return test.clone();
            }
            Self::Integer(value) | Self::Boolean(value) => value,
            // The empty text has the code 0.
            Self::Word(word) => &word.code,
        };
        match value {
            Expr::Constant(number) => (*number != 0).into(),
            _ => Expr::Apply(Operator::Unequal, vec![value.clone(), Expr::Constant(0)]),
        }
    }

    /// Each value that this can have, with the test for it. Numbers and lists have too many.
    pub(super) fn possibilities(&self) -> Vec<(Expr, Value)> {
        match self {
            Self::Boolean(_) => vec![
                (self.truth(), Value::Boolean(true)),
                (!self.truth(), Value::Boolean(false)),
            ],
            Self::Word(word) => {
                let values = word.values.iter();
                values
                    .map(|(&code, value)| (equals(&word.code, code), value.clone()))
                    .collect()
            }
            Self::Void => vec![(Expr::TRUE, Value::Void)],
            Self::Integer(_) | Self::List(_) => Vec::new(),
        }
    }

    /// This value where `test` holds, and elsewhere another of the same class.
    fn or_else(self, test: &Expr, other: Self) -> Self {
        match (self, other) {
            (Self::Integer(yes), Self::Integer(no)) => Self::Integer(either(test, yes, no)),
            (Self::Boolean(yes), Self::Boolean(no)) => Self::Boolean(either(test, yes, no)),
            (Self::List(yes), Self::List(no)) => Self::List(yes.or_else(test, no)),
            (Self::Word(mut yes), Self::Word(no)) => {
                yes.values.extend(no.values);
                yes.code = either(test, yes.code, no.code);
                Self::Word(yes)
            }
            (plain, _) => plain,
        }
    }
}

impl From<Plain> for Encoded {
    fn from(plain: Plain) -> Self {
        let test = Expr::TRUE;
        Self(vec![Case { test, plain }])
    }
}

impl Encoded {
    /// Joins the cases of each class into one.
    pub(super) fn of_cases(cases: impl IntoIterator<Item = Case>) -> Self {
        let mut joined: Vec<Case> = Vec::new();
        for mut case in cases.into_iter().filter(|case| !case.test.is_never()) {
            if let Some(position) = joined
                .iter()
                .position(|it| it.plain.class() == case.plain.class())
            {
                let earlier = joined.remove(position);
                case.plain = earlier.plain.or_else(&earlier.test, case.plain);
                case.test = earlier.test | case.test;
            }
            joined.push(case);
        }
        if let [only] = &mut joined[..] {
            only.test = Expr::TRUE;
        }
        Self(joined)
    }

    /// These cases, but only where `test` holds.
    pub(super) fn under(self, test: Expr) -> impl Iterator<Item = Case> {
        self.0.into_iter().map(move |case| Case {
            test: test.clone() & case.test,
            plain: case.plain,
        })
    }

    /// What `part` gives for the case that holds, or `default` where it gives nothing.
    pub(super) fn select(&self, default: i64, part: impl Fn(&Plain) -> Option<Expr>) -> Expr {
        let mut result = Expr::Constant(default);
        for case in &self.0 {
            if let Some(value) = part(&case.plain) {
                result = either(&case.test, value, result);
            }
        }
        result
    }

    pub(super) fn number_or(&self, default: i64) -> Expr {
        self.select(default, |plain| plain.number().cloned())
    }

    pub(super) fn truth(&self) -> Expr {
        self.select(0, |plain| Some(plain.truth()))
    }
}
