//! One link of a vertex, while lowering adds to it.

use rustc_hash::FxHashSet;

use super::draft::{ModifierDraft, Told, Words};
use crate::front::ink::graph::NodeId;
use crate::front::syntax::Origin;
use crate::model::program::{Content, Effect, Expr, Formula, Name, Operator, Variable, VertexName};

pub(super) struct Arm {
    pub(super) modifier: ModifierDraft,
    /// The nodes of the story's own graph that a player passes on this link.
    pub(super) nodes: Vec<NodeId>,
    written: FxHashSet<Name>,
    shown: FxHashSet<Name>,
}

fn reads_of_formula(formula: &Formula) -> impl Iterator<Item = &Name> {
    let closed = formula.inputs().into_iter().flat_map(Expr::reads);
    closed.map(Variable::name).chain(formula.open_reads())
}

fn reads_of(effect: &Effect) -> Vec<&Name> {
    match effect {
        Effect::Assign(_, formula) => reads_of_formula(formula).collect(),
        _ => effect
            .expr()
            .into_iter()
            .flat_map(Expr::reads)
            .map(Variable::name)
            .collect(),
    }
}

fn subject_of(effect: &Effect) -> Option<&Name> {
    match effect {
        Effect::Assign(variable, _) => Some(&variable.name),
        _ => effect.subject(),
    }
}

impl Arm {
    pub(super) fn new(guard: Expr, from: NodeId, origin: Origin) -> Self {
        Self {
            modifier: ModifierDraft::new(guard, origin),
            nodes: vec![from],
            written: FxHashSet::default(),
            shown: FxHashSet::default(),
        }
    }

    pub(super) fn leading_to(mut self, target: VertexName) -> Self {
        self.modifier.target = Some(target);
        self
    }

    pub(super) fn only_if(mut self, guard: Expr) -> Self {
        self.modifier.guard = guard;
        self
    }

    pub(super) fn tell(&mut self, told: Told) {
        match &told.words {
            Words::Ready(Content::Value(formula, _)) => {
                self.shown.extend(reads_of_formula(formula).cloned())
            }
            Words::Ready(Content::Number(value)) => self
                .shown
                .extend(value.reads().map(Variable::name).cloned()),
            _ => {}
        }
        self.modifier.told.push(told);
    }

    /// A link's effects all read the state before it, and its text the state after it. So this
    /// refuses effects for which that would differ from doing things in order. Tells whether it has
    /// taken them.
    pub(super) fn add(&mut self, effects: Vec<Effect>, origin: Origin) -> bool {
        let conflicts = |effect: &Effect| {
            let is_settled = |name| self.written.contains(name) || self.shown.contains(name);
            subject_of(effect).is_some_and(is_settled)
                || (!self.written.is_empty()
                    && reads_of(effect)
                        .iter()
                        .any(|name| self.written.contains(name)))
        };
        if effects.iter().any(conflicts) {
            return false;
        }
        self.written
            .extend(effects.iter().filter_map(subject_of).cloned());
        self.modifier
            .effects
            .extend(effects.into_iter().map(|effect| (effect, origin)));
        true
    }

    /// Makes each arm apply only if none before it does.
    pub(super) fn make_exclusive(arms: &mut [Self]) {
        let mut earlier = Vec::new();
        let mut cases = Vec::<(Expr, i64)>::new();
        for guard in arms.iter_mut().map(|arm| &mut arm.modifier.guard) {
            let own = guard.clone();
            // The cases of a long sequence exclude each other as they are.
            if let Expr::Apply(Operator::Equal, sides) = &own
                && let [subject, Expr::Constant(value)] = &sides[..]
                && cases.len() == earlier.len()
                && cases
                    .last()
                    .is_none_or(|(last, lower)| last == subject && lower < value)
            {
                cases.push((subject.clone(), *value));
            } else {
                *guard = Expr::all_of(earlier.iter().cloned().chain([own.clone()]));
            }
            earlier.push(!own);
        }
    }
}
