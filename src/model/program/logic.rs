//! What a level does: its vertexes, and the guards, effects and targets of their modifiers. The
//! logic holds no words.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Condition, Decision, Direction, Effect, Expr, Name, Rule, Variable, VertexName};
use crate::support::fingerprint::{Shared, fingerprint};

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct LevelLogic {
    pub(crate) vertexes: Vec<VertexLogic>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct VertexLogic {
    pub(crate) name: VertexName,
    /// A transient vertex has no page. One of its links is followed with no click, and its text is
    /// told on the way. Each state shows exactly one link, unless the vertex [forks](Self::forks).
    pub(crate) is_transient: bool,
    #[serde(default)]
    pub(crate) decision: Option<Shared<Decision>>,
    pub(crate) groups: SmallVec<[Include; 1]>,
    /// Where the links of all its groups lead, in order. A link that stays in this vertex has no
    /// element here.
    pub(crate) targets: Box<[VertexName]>,
}

/// A run of modifiers. A group names no vertex, so many vertexes can share it and it is compiled
/// only once.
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
    /// The expressions whose values are shown by the modifier's text or by its link's words.
    pub(crate) shows: Box<[Expr]>,
    pub(crate) link: Option<LinkLogic<T>>,
}

/// What following a link does.
///
/// `T` is an index among the group's targets. A front end uses names until the group is finished.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct LinkLogic<T = usize> {
    /// A link without a target stays in its vertex.
    pub(crate) target: Option<T>,
    pub(crate) effects: Vec<Effect>,
    pub(crate) direction: Option<Direction>,
}

fingerprint!(VertexLogic {
    name,
    is_transient,
    decision,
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

impl VertexLogic {
    /// The groups of `vertexes`, without repeats.
    pub(crate) fn distinct_groups<'a>(
        vertexes: impl IntoIterator<Item = &'a Self>,
    ) -> impl Iterator<Item = &'a GroupLogic> {
        let mut includes = vertexes.into_iter().flat_map(|vertex| &vertex.groups);
        let mut visited = FxHashSet::default();
        std::iter::from_fn(move || {
            loop {
                let group = &includes.next()?.modifiers;
                if visited.insert(group.digest()) {
                    return Some(group);
                }
            }
        })
    }

    /// The modifiers of `vertexes`. Those of a shared group come only once.
    pub(crate) fn distinct_modifiers<'a>(
        vertexes: impl IntoIterator<Item = &'a Self>,
    ) -> impl Iterator<Item = &'a ModifierLogic> {
        Self::distinct_groups(vertexes).flat_map(|group| group.iter())
    }

    /// The vertex's modifiers, in the order written.
    pub(crate) fn modifiers(&self) -> impl Iterator<Item = (ModifierId, &ModifierLogic)> {
        self.groups.iter().enumerate().flat_map(|(group, include)| {
            let modifiers = include.modifiers.iter().enumerate();
            modifiers.map(move |(index, modifier)| (ModifierId { group, index }, modifier))
        })
    }

    /// The vertex's links, in the order written.
    pub(crate) fn links(&self) -> impl Iterator<Item = (ModifierId, &LinkLogic, Target)> {
        self.modifiers().filter_map(|(id, modifier)| {
            let link = modifier.link.as_ref()?;
            let target = Target::new(self.groups[id.group].first_target, link.target);
            Some((id, link, target))
        })
    }

    pub(crate) fn has_links(&self) -> bool {
        self.links().next().is_some()
    }

    /// Whether luck decides which link is followed.
    pub(crate) fn is_chance(&self) -> bool {
        self.decision.is_none() && self.forks()
    }

    /// Whether the vertex has a test that the provers cannot follow.
    pub(crate) fn has_open_test(&self) -> bool {
        self.decision
            .as_ref()
            .is_some_and(|it| matches!(it.rule, Rule::Test(_)))
    }

    /// Whether the vertex has an open test that changes more than what is told.
    pub(crate) fn has_decisive_test(&self) -> bool {
        self.has_open_test() && self.decision.as_ref().is_some_and(|it| it.is_decisive)
    }

    /// Whether the vertex uses luck or open values, neither of which a site of pages has.
    pub(crate) fn needs_player(&self) -> bool {
        let mut effects = self.links().flat_map(|(_, link, _)| &link.effects);
        self.is_transient
            && (self.decision.is_some()
                || self.forks()
                || effects.any(|effect| matches!(effect, Effect::Assign(..))))
    }

    /// Whether the provers follow several links with no click. Such a vertex is transient, and has
    /// several links with no guard.
    pub(crate) fn forks(&self) -> bool {
        if !self.is_transient {
            return false;
        }
        let mut open_links = self.links().filter(|&(id, ..)| self[id].guard.is_empty());
        open_links.nth(1).is_some()
    }

    /// The name of the vertex that one of this vertex's targets stands for.
    pub(crate) fn name_of(&self, target: Target) -> &VertexName {
        match target {
            Target::OWN_VERTEX => &self.name,
            Target(number) => &self.targets[number - 1],
        }
    }
}

impl std::ops::Index<ModifierId> for VertexLogic {
    type Output = ModifierLogic;

    fn index(&self, id: ModifierId) -> &ModifierLogic {
        &self.groups[id.group].modifiers[id.index]
    }
}

impl Target {
    /// The target of a link that stays in its vertex.
    pub(crate) const OWN_VERTEX: Self = Self(0);

    /// Combines an [`Include`]'s first target with the target of one of its group's links.
    pub(crate) fn new(first_target: usize, in_group: Option<usize>) -> Self {
        match in_group {
            None => Self::OWN_VERTEX,
            Some(index) => Self(1 + first_target + index),
        }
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

    /// The modifiers of a group that can meet a fault, with their indexes.
    ///
    /// A modifier is left out if only its guard can fail, and the fallible modifier before it has
    /// the same guard. So a new piece of text within a `when` adds nothing to the list.
    pub(crate) fn fallible(group: &[Self]) -> impl Iterator<Item = (usize, &Self)> {
        let mut modifiers = group.iter().enumerate();
        let mut previous_guard = None;
        std::iter::from_fn(move || {
            loop {
                let (index, modifier) = modifiers.find(|(_, modifier)| modifier.may_fail())?;
                let repeats_guard = previous_guard == Some(&modifier.guard);
                previous_guard = Some(&modifier.guard);
                if !repeats_guard || modifier.shows.iter().any(Expr::may_fail) {
                    return Some((index, modifier));
                }
            }
        })
    }

    /// Whether the modifier's guard or its text might have no value in some state.
    pub(crate) fn may_fail(&self) -> bool {
        let tests = self.guard.iter().filter_map(Condition::test);
        tests.chain(&self.shows).any(Expr::may_fail)
    }

    /// The names of the variables that decide what the modifier shows and does, with repeats.
    pub(crate) fn reads(&self) -> impl Iterator<Item = &Name> {
        let read_by_guard = self.guard.iter().flat_map(Condition::reads);
        let effect_exprs = self.effects().filter_map(Effect::expr);
        let read_by_values = self.shows.iter().chain(effect_exprs).flat_map(Expr::reads);
        read_by_guard.chain(read_by_values.map(Variable::name))
    }
}
