//! The effects that following a link has on the variables of a state.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Expr, Formula, Name, Number, OpenVariable, Variable};
use crate::support::fingerprint::{Shared, fingerprint};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Effect {
    Add(Name),
    Remove(Name),
    /// Puts all variables but these back to their start.
    KeepOnly(Vec<Name>),
    Set(Shared<Number>, Arc<Expr>),
    /// Adds the property if the condition holds, and otherwise removes it.
    AddIf(Name, Arc<Expr>),
    /// The link's message needs this value in the state after the link.
    Show(Arc<Expr>),
    /// Sets an open variable. To the provers and to pages, this does nothing.
    Assign(Shared<OpenVariable>, Arc<Formula>),
}

fingerprint!(Effect: Add(name) | Remove(name) | KeepOnly(names) | Set(number, value)
    | AddIf(name, test) | Show(value) | Assign(variable, value));

impl Effect {
    /// The name of the one variable whose value the effect decides.
    pub(crate) fn subject(&self) -> Option<&Name> {
        match self {
            Self::Add(name) | Self::Remove(name) | Self::AddIf(name, _) => Some(name),
            Self::Set(number, _) => Some(&number.name),
            Self::KeepOnly(_) | Self::Show(_) | Self::Assign(..) => None,
        }
    }

    /// The variable that the effect can move away from its start.
    pub(crate) fn written(&self) -> Option<Variable> {
        match self {
            Self::Add(name) | Self::AddIf(name, _) => Some(Variable::Property(name.clone())),
            Self::Set(number, _) => Some(Variable::Number(number.clone())),
            Self::Remove(_) | Self::KeepOnly(_) | Self::Show(_) | Self::Assign(..) => None,
        }
    }

    /// The expression that is evaluated for this effect when its link is followed.
    pub(crate) fn expr(&self) -> Option<&Expr> {
        match self {
            Self::Set(_, expr) | Self::AddIf(_, expr) | Self::Show(expr) => Some(expr),
            Self::Add(_) | Self::Remove(_) | Self::KeepOnly(_) | Self::Assign(..) => None,
        }
    }

    /// The value that the effect gives its [subject](Self::subject).
    pub(crate) fn value(&self) -> Option<Expr> {
        match self {
            Self::Add(_) => Some(Expr::TRUE),
            Self::Remove(_) => Some(Expr::FALSE),
            Self::Set(_, value) | Self::AddIf(_, value) => Some(Expr::clone(value)),
            Self::KeepOnly(_) | Self::Show(_) | Self::Assign(..) => None,
        }
    }

    /// The number that the effect sets, if the new value might be outside that number's range.
    pub(crate) fn number_at_risk(&self) -> Option<&Shared<Number>> {
        let Self::Set(number, value) = self else {
            return None;
        };
        if let Some(range) = value.range()
            && number.allows(*range.start())
            && number.allows(*range.end())
        {
            return None;
        }
        Some(number)
    }

    /// Whether the effect might meet a fault in some state.
    pub(crate) fn may_fail(&self) -> bool {
        self.number_at_risk().is_some() || self.expr().is_some_and(Expr::may_fail)
    }
}
