//! What a level does: guards, effects and targets. None of it holds words.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Direction, Expr, Name, Number, Operator, Variable, VertexName};
use crate::support::fingerprint::{Shared, fingerprint};

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct LevelLogic {
    pub(crate) vertexes: Vec<VertexLogic>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct VertexLogic {
    pub(crate) name: VertexName,
    /// A transient vertex has no page. Each of its states shows exactly one link, which is followed with no click,
    /// and its text is told on the way.
    pub(crate) is_transient: bool,
    pub(crate) groups: SmallVec<[Include; 1]>,
    /// Where the links of all its groups lead, in order. A link that stays has no element.
    pub(crate) targets: Box<[VertexName]>,
}

/// A run of modifiers. It names no vertex, so many vertexes can share it, and it is compiled once.
pub(crate) type GroupLogic = Shared<Box<[ModifierLogic]>>;

/// One vertex's use of a group.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Include {
    pub(crate) modifiers: GroupLogic,
    /// How many of the vertex's targets belong to earlier groups.
    pub(crate) first_target: usize,
}

/// Where a link leads: 0 is its own vertex, and that vertex's targets count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Target(pub(crate) usize);

/// A modifier's position in its vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct ModifierId {
    pub(crate) group: usize,
    pub(crate) index: usize,
}

/// While its guard holds, a modifier adds a piece of text and a link to the page.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ModifierLogic<T = usize> {
    pub(crate) guard: Vec<Condition>,
    /// The expressions that its text and its link's words need the values of.
    pub(crate) shows: Box<[Expr]>,
    pub(crate) link: Option<LinkLogic<T>>,
}

/// `T` is a position among the group's targets. A front end uses names until the group is finished.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct LinkLogic<T = usize> {
    /// A link without a target stays in its vertex.
    pub(crate) target: Option<T>,
    pub(crate) effects: Vec<Effect>,
    pub(crate) direction: Option<Direction>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Condition {
    Held(Name),
    NotHeld(Name),
    Test(Arc<Expr>),
}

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
}

fingerprint!(VertexLogic {
    name,
    is_transient,
    groups,
    targets
});
fingerprint!(Include {
    modifiers,
    first_target
});
fingerprint!(ModifierId { group, index });
fingerprint!(ModifierLogic { guard, shows, link });
fingerprint!(LinkLogic {
    target,
    effects,
    direction
});
fingerprint!(Condition: Held(name) | NotHeld(name) | Test(test));
fingerprint!(Effect: Add(name) | Remove(name) | KeepOnly(names) | Set(number, value) | AddIf(name, test) | Show(value));

impl VertexLogic {
    /// Each group that any of `vertexes` has, once.
    pub(crate) fn distinct_groups<'a>(
        vertexes: impl IntoIterator<Item = &'a Self>,
    ) -> impl Iterator<Item = &'a GroupLogic> {
        let mut seen = FxHashSet::default();
        let groups = vertexes
            .into_iter()
            .flat_map(|vertex| &vertex.groups)
            .map(|group| &group.modifiers);
        groups.filter(move |group| seen.insert(group.digest()))
    }

    pub(crate) fn modifiers(&self) -> impl Iterator<Item = (ModifierId, &ModifierLogic)> {
        self.groups
            .iter()
            .enumerate()
            .flat_map(|(group, Include { modifiers, .. })| {
                modifiers
                    .iter()
                    .enumerate()
                    .map(move |(index, modifier)| (ModifierId { group, index }, modifier))
            })
    }

    pub(crate) fn links(&self) -> impl Iterator<Item = (ModifierId, &LinkLogic, Target)> {
        self.modifiers().filter_map(|(id, modifier)| {
            let link = modifier.link.as_ref()?;
            Some((
                id,
                link,
                Target::new(self.groups[id.group].first_target, link.target),
            ))
        })
    }

    pub(crate) fn has_links(&self) -> bool {
        self.links().next().is_some()
    }

    pub(crate) fn name_of(&self, target: Target) -> &VertexName {
        target
            .0
            .checked_sub(1)
            .map_or(&self.name, |at| &self.targets[at])
    }
}

impl std::ops::Index<ModifierId> for VertexLogic {
    type Output = ModifierLogic;

    fn index(&self, id: ModifierId) -> &ModifierLogic {
        &self.groups[id.group].modifiers[id.index]
    }
}

impl Target {
    /// From an [`Include`]'s first target, and the target of one of its links.
    pub(crate) fn new(first_target: usize, in_group: Option<usize>) -> Self {
        Self(in_group.map_or(0, |at| 1 + first_target + at))
    }
}

impl ModifierId {
    /// The modifier at another index of the same group.
    pub(crate) fn sibling(self, index: usize) -> Self {
        Self { index, ..self }
    }
}

impl ModifierLogic {
    pub(crate) fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.link.iter().flat_map(|link| &link.effects)
    }

    /// The modifiers of a group that can meet a fault, with their indexes. One that only repeats the guard
    /// of the last is left out, so a new piece of text within a `when` changes nothing here.
    pub(crate) fn fallible(group: &[Self]) -> impl Iterator<Item = (usize, &Self)> {
        let mut last = None;
        group.iter().enumerate().filter(move |(_, modifier)| {
            modifier.may_fail()
                && (last.replace(&modifier.guard) != Some(&modifier.guard)
                    || modifier.shows.iter().any(Expr::may_fail))
        })
    }

    /// Whether its guard or its text might have no value in some state.
    pub(crate) fn may_fail(&self) -> bool {
        self.guard
            .iter()
            .filter_map(Condition::test)
            .chain(&self.shows)
            .any(Expr::may_fail)
    }

    /// The names of the variables that decide what it shows and does, with repeats.
    pub(crate) fn reads(&self) -> impl Iterator<Item = &Name> {
        let exprs = self
            .shows
            .iter()
            .chain(self.effects().filter_map(Effect::expr));
        self.guard
            .iter()
            .flat_map(Condition::reads)
            .chain(exprs.flat_map(Expr::reads).map(Variable::name))
    }
}

impl Condition {
    /// Uses the plain form for a property, which the machine tries before any other condition.
    pub(crate) fn of(test: Expr) -> Self {
        match &test {
            Expr::Read(Variable::Property(name)) => Self::Held(name.clone()),
            Expr::Apply(Operator::Not, parts)
                if let [Expr::Read(Variable::Property(name))] = &parts[..] =>
            {
                Self::NotHeld(name.clone())
            }
            _ => Self::Test(Arc::new(test)),
        }
    }

    /// The condition that holds where `guard` does not.
    pub(crate) fn against(guard: &[Self]) -> Self {
        Self::of(!Expr::of_guard(guard))
    }

    pub(crate) fn test(&self) -> Option<&Expr> {
        if let Self::Test(test) = self {
            Some(test)
        } else {
            None
        }
    }

    /// The names of the variables that it depends on, with repeats.
    pub(crate) fn reads(&self) -> impl Iterator<Item = &Name> {
        let plain = if let Self::Held(name) | Self::NotHeld(name) = self {
            Some(name)
        } else {
            None
        };
        plain.into_iter().chain(
            self.test()
                .into_iter()
                .flat_map(Expr::reads)
                .map(Variable::name),
        )
    }
}

impl Effect {
    /// The name of the one variable that it decides.
    pub(crate) fn subject(&self) -> Option<&Name> {
        match self {
            Self::Add(name) | Self::Remove(name) | Self::AddIf(name, _) => Some(name),
            Self::Set(number, _) => Some(&number.name),
            Self::KeepOnly(_) | Self::Show(_) => None,
        }
    }

    /// The variable that it can move away from its start.
    pub(crate) fn written(&self) -> Option<Variable> {
        match self {
            Self::Add(name) | Self::AddIf(name, _) => Some(Variable::Property(name.clone())),
            Self::Set(number, _) => Some(Variable::Number(number.clone())),
            Self::Remove(_) | Self::KeepOnly(_) | Self::Show(_) => None,
        }
    }

    /// The expression that following the link evaluates for it.
    pub(crate) fn expr(&self) -> Option<&Expr> {
        if let Self::Set(_, expr) | Self::AddIf(_, expr) | Self::Show(expr) = self {
            Some(expr)
        } else {
            None
        }
    }

    /// The value that it gives its subject.
    pub(crate) fn value(&self) -> Option<Expr> {
        match self {
            Self::Add(_) => Some(Expr::TRUE),
            Self::Remove(_) => Some(Expr::FALSE),
            _ => self.subject().and(self.expr()).cloned(),
        }
    }
}
