//! Builds expressions from others, and folds the constants among them.

use std::ops::{BitAnd, BitOr, Not};

use super::{Expr, Operator, Variable};

/// Gives the replacement for a variable or a local, or `None` to leave it alone. The second
/// argument is the number of locals that are bound where the variable or the local stands.
type LeafRewriter<'a> = &'a dyn Fn(&Expr, usize) -> Option<Expr>;

impl Expr {
    pub(crate) const TRUE: Self = Self::Constant(1);
    pub(crate) const FALSE: Self = Self::Constant(0);

    /// Whether the expression is the constant for "false".
    pub(crate) fn is_never(&self) -> bool {
        *self == Self::FALSE
    }

    pub(crate) fn all_of(tests: impl IntoIterator<Item = Self>) -> Self {
        Self::connect(Operator::And, tests)
    }

    pub(crate) fn any_of(tests: impl IntoIterator<Item = Self>) -> Self {
        Self::connect(Operator::Or, tests)
    }

    /// Joins tests with `And` or `Or`. This folds constants, flattens nested uses of the same
    /// operator, and drops a test that repeats the one before it.
    fn connect(operator: Operator, tests: impl IntoIterator<Item = Self>) -> Self {
        let identity = Self::from(operator == Operator::And);
        let mut operands = Vec::new();
        for test in tests {
            match test {
                Self::Constant(_) if test == identity => {}
                // Any other constant decides the result.
                Self::Constant(_) => return test,
                Self::Apply(inner, nested) if inner == operator => operands.extend(nested),
                test if operands.last() == Some(&test) => {}
                test => operands.push(test),
            }
        }
        if operands.len() > 1 {
            Self::Apply(operator, operands)
        } else {
            operands.pop().unwrap_or(identity)
        }
    }

    /// The expression that is `yes` where this test holds, and `no` elsewhere.
    pub(crate) fn choose(self, yes: Self, no: Self) -> Self {
        match self {
            Self::Constant(0) => no,
            Self::Constant(_) => yes,
            test => Self::Apply(Operator::If, vec![test, yes, no]),
        }
    }

    /// Replaces each variable for which `replacement` gives an expression.
    pub(crate) fn replacing(&self, replacement: &dyn Fn(&Variable) -> Option<Self>) -> Self {
        self.rewrite_leaves(0, &|leaf, local_count| match leaf {
            // The replacement's own locals must be numbered after those that are bound round it.
            Self::Read(variable) => Some(replacement(variable)?.shift_locals(local_count)),
            _ => None,
        })
    }

    /// Adds `offset` to the index of every local.
    fn shift_locals(self, offset: usize) -> Self {
        if offset == 0 {
            return self;
        }
        self.rewrite_leaves(0, &|leaf, _| match leaf {
            Self::Local(index) => Some(Self::Local(index + offset)),
            _ => None,
        })
    }

    /// Rewrites each variable and local, and folds the `And`, `Or` and `Not` above them.
    /// `local_count` is the number of locals that are bound round this expression.
    fn rewrite_leaves(&self, local_count: usize, rewrite: LeafRewriter<'_>) -> Self {
        let rewrite_each = |exprs: &[Self]| -> Vec<Self> {
            exprs
                .iter()
                .map(|expr| expr.rewrite_leaves(local_count, rewrite))
                .collect()
        };
        match self {
            Self::Read(_) | Self::Local(_) => {
                rewrite(self, local_count).unwrap_or_else(|| self.clone())
            }
            Self::Constant(_) | Self::HasLink(..) => self.clone(),
            Self::Let(values, body) => {
                // Each value sees the locals that the values before it have bound.
                let new_values = values
                    .iter()
                    .enumerate()
                    .map(|(index, value)| value.rewrite_leaves(local_count + index, rewrite))
                    .collect();
                let new_body = body.rewrite_leaves(local_count + values.len(), rewrite);
                Self::Let(new_values, Box::new(new_body))
            }
            Self::Call(function, arguments) => {
                Self::Call(function.clone(), rewrite_each(arguments))
            }
            Self::Apply(operator @ (Operator::And | Operator::Or), operands) => {
                Self::connect(*operator, rewrite_each(operands))
            }
            Self::Apply(Operator::Not, operands) => !Self::all_of(rewrite_each(operands)),
            Self::Apply(operator, operands) => Self::Apply(*operator, rewrite_each(operands)),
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
            Self::Apply(Operator::Not, operands) => Self::all_of(operands),
            test => Self::Apply(Operator::Not, vec![test]),
        }
    }
}
