//! Builds expressions from others, and folds the constants among them.

use std::ops::{BitAnd, BitOr, Not};

use super::{Condition, Expr, Operator, Variable};

impl Expr {
    pub(crate) const TRUE: Self = Self::Constant(1);
    pub(crate) const FALSE: Self = Self::Constant(0);

    pub(crate) fn is_never(&self) -> bool {
        *self == Self::FALSE
    }

    pub(crate) fn all_of(tests: impl IntoIterator<Item = Self>) -> Self {
        Self::chain(Operator::And, tests)
    }

    pub(crate) fn any_of(tests: impl IntoIterator<Item = Self>) -> Self {
        Self::chain(Operator::Or, tests)
    }

    pub(crate) fn of_guard(guard: &[Condition]) -> Self {
        Self::all_of(guard.iter().map(|condition| match condition {
            Condition::Held(property) => Self::property(property),
            Condition::NotHeld(property) => !Self::property(property),
            Condition::Test(test) => Self::clone(test),
        }))
    }

    /// A guard as the machine tries it, with its plain properties first. The order decides which faults happen.
    pub(crate) fn in_order_tried(guard: &[Condition]) -> Self {
        let mut ordered = Vec::from_iter(guard);
        ordered.sort_by_key(|condition| condition.test().is_some());
        let tests = ordered
            .into_iter()
            .map(|condition| Self::of_guard(std::slice::from_ref(condition)));
        Self::Apply(Operator::And, tests.collect())
    }

    pub(crate) fn into_guard(self) -> Vec<Condition> {
        match self {
            Self::Constant(1) => Vec::new(),
            Self::Apply(Operator::And, all) => all.into_iter().map(Condition::of).collect(),
            test => vec![Condition::of(test)],
        }
    }

    fn chain(operator: Operator, tests: impl IntoIterator<Item = Self>) -> Self {
        let (neutral, mut parts) = (Self::from(operator == Operator::And), Vec::new());
        for test in tests {
            match test {
                Self::Constant(_) if test == neutral => {}
                Self::Constant(_) => return test,
                Self::Apply(inner, more) if inner == operator => parts.extend(more),
                test if parts.last() == Some(&test) => {}
                test => parts.push(test),
            }
        }
        if parts.len() > 1 {
            Self::Apply(operator, parts)
        } else {
            parts.pop().unwrap_or(neutral)
        }
    }

    pub(crate) fn choose(self, yes: Self, no: Self) -> Self {
        match self {
            Self::Constant(0) => no,
            Self::Constant(_) => yes,
            test => Self::Apply(Operator::If, vec![test, yes, no]),
        }
    }

    /// Replaces each variable for which `replacement` gives an expression.
    pub(crate) fn replacing(&self, replacement: &dyn Fn(&Variable) -> Option<Self>) -> Self {
        self.rewritten(0, &|leaf, locals| match leaf {
            // The replacement's own names must count from after those that are bound round it.
            Self::Read(variable) => Some(replacement(variable)?.shifted(locals)),
            _ => None,
        })
    }

    fn shifted(self, by: usize) -> Self {
        let shift = |leaf: &Self, _| {
            if let Self::Local(at) = leaf {
                Some(Self::Local(at + by))
            } else {
                None
            }
        };
        if by == 0 {
            self
        } else {
            self.rewritten(0, &shift)
        }
    }

    /// `rewrite` is given each variable and local, with the number of locals that are bound there.
    fn rewritten(&self, locals: usize, rewrite: &dyn Fn(&Self, usize) -> Option<Self>) -> Self {
        let each = |parts: &[Self]| {
            Vec::from_iter(parts.iter().map(|part| part.rewritten(locals, rewrite)))
        };
        match self {
            Self::Read(_) | Self::Local(_) => rewrite(self, locals).unwrap_or_else(|| self.clone()),
            Self::Constant(_) | Self::HasLink(..) => self.clone(),
            Self::Let(values, body) => Self::Let(
                (locals..)
                    .zip(values)
                    .map(|(bound, value)| value.rewritten(bound, rewrite))
                    .collect(),
                Box::new(body.rewritten(locals + values.len(), rewrite)),
            ),
            Self::Call(function, arguments) => Self::Call(function.clone(), each(arguments)),
            Self::Apply(way @ (Operator::And | Operator::Or), parts) => {
                Self::chain(*way, each(parts))
            }
            Self::Apply(Operator::Not, parts) => !Self::all_of(each(parts)),
            Self::Apply(operator, parts) => Self::Apply(*operator, each(parts)),
        }
    }
}

impl From<bool> for Expr {
    fn from(truth: bool) -> Self {
        Self::Constant(truth.into())
    }
}

impl BitAnd for Expr {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::all_of([self, other])
    }
}

impl BitOr for Expr {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::any_of([self, other])
    }
}

impl Not for Expr {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Constant(value) => (value == 0).into(),
            Self::Apply(Operator::Not, parts) => Self::all_of(parts),
            test => Self::Apply(Operator::Not, vec![test]),
        }
    }
}
