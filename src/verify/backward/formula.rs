//! Says when something happens in a state, in terms of the expressions that the machine evaluates.

use crate::model::machine::{FaultKind, FaultSite};
use crate::model::program::{
    Condition, Effect, Expr, ModifierId, ModifierLogic, Operator, Variable, VertexLogic,
};
use crate::support::digest::Digest;
use crate::support::fingerprint::fingerprint;

/// Something that is true or false in each state. Unlike an expression, it never fails itself.
#[derive(Clone)]
pub(crate) enum Formula {
    /// The condition is true, and meets no fault.
    Holds(Expr),
    /// The expression meets a fault.
    Fails(Expr),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

fingerprint!(Formula: Holds(condition) | Fails(expr) | Not(inner) | All(parts) | Any(parts));

/// One of the ways in which a link's effects can fail.
pub(super) struct LinkFault {
    /// The digest of the number that leaves its range, if that is the fault.
    range: Option<Digest>,
    pub(super) happens: Formula,
}

impl std::ops::Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        Self::Not(Box::new(self))
    }
}

impl Formula {
    pub(crate) const ALWAYS: Self = Self::All(Vec::new());

    pub(crate) fn applies(modifier: &ModifierLogic) -> Self {
        Self::All(conditions_of(modifier).collect())
    }

    pub(crate) fn offered(vertex: &VertexLogic, link: ModifierId) -> Self {
        Self::All(Self::needed_to_show(vertex, link))
    }

    /// All that must be true for a link to show: each condition of its guard, and that no later link
    /// in the same direction applies.
    pub(super) fn needed_to_show(vertex: &VertexLogic, link: ModifierId) -> Vec<Self> {
        let mut parts: Vec<Self> = conditions_of(&vertex[link]).collect();
        let Some(direction) = vertex[link].link.as_ref().and_then(|link| link.direction) else {
            return parts;
        };
        for (other, logic, _) in vertex.links() {
            if other > link && logic.direction == Some(direction) {
                parts.push(!Self::applies(&vertex[other]));
            }
        }
        parts
    }

    pub(crate) fn has_no_link(vertex: &VertexLogic) -> Self {
        let closed = vertex
            .links()
            .map(|(link, ..)| !Self::applies(&vertex[link]));
        Self::All(closed.collect())
    }

    /// The machine reports this fault. Of several on one page or in one link, it reports the first.
    pub(crate) fn fault(vertex: &VertexLogic, kind: FaultKind) -> Self {
        if kind.site != FaultSite::Link {
            return Self::page_fault(vertex, kind);
        }
        let mut no_earlier_fault = Vec::new();
        let mut ways = Vec::new();
        for fault in LinkFault::all_of(&vertex[kind.modifier]) {
            if fault.range == kind.range {
                let mut parts = no_earlier_fault.clone();
                parts.push(fault.happens.clone());
                ways.push(Self::All(parts));
            }
            no_earlier_fault.push(!fault.happens);
        }
        Self::All(vec![Self::offered(vertex, kind.modifier), Self::Any(ways)])
    }

    fn page_fault(vertex: &VertexLogic, kind: FaultKind) -> Self {
        let mut parts = Vec::new();
        for (id, modifier) in vertex.modifiers().filter(|(_, it)| it.may_fail()) {
            let in_guard = Self::Fails(Expr::in_order_tried(&modifier.guard));
            let in_any_value = Self::Any(modifier.shows.iter().cloned().map(Self::Fails).collect());
            let in_text = Self::All(vec![Self::applies(modifier), in_any_value]);
            for (site, fault) in [(FaultSite::Guard, in_guard), (FaultSite::Text, in_text)] {
                if id == kind.modifier && site == kind.site {
                    parts.push(fault);
                    return Self::All(parts);
                }
                parts.push(!fault);
            }
        }
        !Self::ALWAYS
    }

    /// The expressions within the formula.
    pub(super) fn exprs(&self) -> Vec<&Expr> {
        match self {
            Self::Holds(expr) | Self::Fails(expr) => vec![expr],
            Self::Not(inner) => inner.exprs(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::exprs).collect(),
        }
    }
}

fn conditions_of(modifier: &ModifierLogic) -> impl Iterator<Item = Formula> {
    let holds = |condition: &Condition| Formula::Holds(condition.to_expr());
    modifier.guard.iter().map(holds)
}

impl LinkFault {
    /// The ways in which a link can fail, in the order in which the machine meets them: numbers,
    /// then properties, and then the values that the message shows.
    pub(super) fn all_of(modifier: &ModifierLogic) -> Vec<Self> {
        let mut fallible: Vec<&Effect> = modifier.effects().filter(|it| it.may_fail()).collect();
        fallible.sort_by_key(|effect| match effect {
            Effect::Set(..) => 0,
            Effect::AddIf(..) => 1,
            _ => 2,
        });

        let mut faults = Vec::new();
        for effect in fallible {
            let Some(expr) = effect.expr() else {
                continue;
            };
            let evaluated = match effect {
                Effect::Show(_) => after_effects(modifier, expr),
                _ => expr.clone(),
            };
            faults.push(Self {
                range: None,
                happens: Formula::Fails(evaluated),
            });
            if let Some(number) = effect.number_at_risk() {
                let low = Expr::Constant(number.low);
                let high = Expr::Constant(number.high);
                let is_allowed = Expr::Apply(Operator::AtMost, vec![low, expr.clone(), high]);
                faults.push(Self {
                    range: Some(number.digest()),
                    happens: Formula::Holds(!is_allowed),
                });
            }
        }
        faults
    }
}

/// An expression that gives, in the state before a link, what `expr` gives after it.
fn after_effects(modifier: &ModifierLogic, expr: &Expr) -> Expr {
    let new_value = |variable: &Variable| {
        let name = variable.name();
        let write = modifier.effects().filter(|it| it.subject() == Some(name));
        let resets =
            |effect: &Effect| matches!(effect, Effect::KeepOnly(kept) if !kept.contains(name));
        let value = match write.last() {
            Some(effect) => effect.value()?,
            None if modifier.effects().any(resets) => Expr::Constant(variable.start()),
            None => return None,
        };
        // A bare constant would be folded into the operators around it, which could hide a fault.
        Some(Expr::Let(Vec::new(), Box::new(value)))
    };
    expr.replacing(&new_value)
}
