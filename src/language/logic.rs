//! What a level does: conditions, effects and targets.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use super::expr::{Expr, Operator, Outcome, State};
use super::{Name, Number, VertexName};
use crate::digest::Digested;

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct LevelLogic {
    pub(crate) vertexes: Vec<VertexLogic>,
}

#[derive(Debug)]
pub(crate) struct VertexLogic {
    pub(crate) name: VertexName,
    /// The other vertexes that its links lead to, each once.
    pub(crate) neighbours: Box<[VertexName]>,
    /// They name no vertex, so many vertexes have equal ones, which are compiled once.
    pub(crate) modifiers: Digested<Box<[ModifierLogic]>>,
}

impl PartialEq for VertexLogic {
    /// Not by digest, which leaves out the labels of the numbers that an expression reads.
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.neighbours, &*self.modifiers)
            == (&other.name, &other.neighbours, &*other.modifiers)
    }
}

impl Eq for VertexLogic {}

/// Where a link leads: 0 is its own vertex, and the neighbours count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Target(pub(crate) usize);

/// A modifier's position in its vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub(crate) struct ModifierId(pub(crate) usize);

#[derive(Debug, PartialEq, Eq, Serialize)]
pub(crate) struct ModifierLogic<T = Target> {
    /// All must hold.
    pub(crate) guard: Vec<Condition>,
    /// The numbers in its text, and the seeds.
    pub(crate) shows: Box<[Expr]>,
    pub(crate) link: Option<LinkLogic<T>>,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
pub(crate) struct LinkLogic<T = Target> {
    pub(crate) target: T,
    pub(crate) effects: Vec<Effect>,
    /// Of the true links with one direction, only the last is shown.
    pub(crate) direction: Option<Direction>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Condition {
    Held(Name),
    NotHeld(Name),
    Test(Arc<Expr>),
}

/// All the effects of a link work from the state before it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Effect {
    Add(Name),
    Remove(Name),
    /// Numbers that it does not name go back to their start.
    KeepOnly(Vec<Name>),
    Set(Number, Arc<Expr>),
    /// Adds the property if the test holds, and otherwise removes it.
    Decide(Name, Arc<Expr>),
    /// The link's message shows this of the state after it, so what it reads is kept for a page.
    Tell(Arc<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Direction {
    North,
    NorthEast,
    East,
    SouthEast,
    South,
    SouthWest,
    West,
    NorthWest,
    Up,
    Down,
}

impl Direction {
    pub(crate) const COUNT: usize = 10;

    /// Clockwise, and then up and down: each with its label and its name.
    pub(crate) const ALL: [(Self, &str, &str); Self::COUNT] = [
        (Self::North, "N", "north"),
        (Self::NorthEast, "NE", "northeast"),
        (Self::East, "E", "east"),
        (Self::SouthEast, "SE", "southeast"),
        (Self::South, "S", "south"),
        (Self::SouthWest, "SW", "southwest"),
        (Self::West, "W", "west"),
        (Self::NorthWest, "NW", "northwest"),
        (Self::Up, "U", "up"),
        (Self::Down, "D", "down"),
    ];

    pub(crate) fn from_label(label: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|&(_, known, _)| known == label).map(|(direction, ..)| direction)
    }

    pub(super) fn label(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub(crate) fn name(self) -> &'static str {
        Self::ALL[self as usize].2
    }

    pub(super) fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }

    pub(super) fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            bearing => Self::ALL[(bearing as usize + 4) % 8].0,
        }
    }
}

impl Effect {
    /// The one property or number that it decides.
    pub(crate) fn subject(&self) -> Option<&Name> {
        match self {
            Self::Add(name)
            | Self::Remove(name)
            | Self::Decide(name, _)
            | Self::Set(Number { name, .. }, _) => Some(name),
            Self::KeepOnly(_) | Self::Tell(_) => None,
        }
    }

    /// What it gives its subject.
    pub(super) fn value(&self) -> Option<Expr> {
        match self {
            Self::Add(_) => Some(Expr::TRUE),
            Self::Remove(_) => Some(Expr::FALSE),
            Self::Decide(_, value) | Self::Set(_, value) => Some(Expr::clone(value)),
            Self::KeepOnly(_) | Self::Tell(_) => None,
        }
    }
}

impl ModifierId {
    /// For a modifier that generates text: the one for the link with this position in it.
    pub(crate) fn generated_link(self, position: usize) -> Self {
        Self(self.0 + 1 + position)
    }
}

impl Condition {
    /// In the plain form where there is one, which compiles to a mask.
    pub(super) fn of(test: Expr) -> Self {
        match test {
            Expr::Held(property) => Self::Held(property),
            Expr::Apply(Operator::Not, parts) => match parts.as_slice() {
                [Expr::Held(property)] => Self::NotHeld(property.clone()),
                _ => Self::Test(Arc::new(Expr::Apply(Operator::Not, parts))),
            },
            test => Self::Test(Arc::new(test)),
        }
    }

    /// True where `guard` is not.
    pub(super) fn against(guard: &[Self]) -> Self {
        Self::of(!Expr::of_guard(guard))
    }

    pub(crate) fn holds(&self, state: &dyn State) -> Outcome<bool> {
        match self {
            Self::Held(property) => Ok(state.holds(property)),
            Self::NotHeld(property) => Ok(!state.holds(property)),
            Self::Test(test) => Ok(test.value(state)? != 0),
        }
    }

    pub(crate) fn test(&self) -> Option<&Expr> {
        if let Self::Test(test) = self { Some(test) } else { None }
    }

    /// The properties and numbers that it depends on, with repeats.
    pub(crate) fn reads(&self) -> impl Iterator<Item = &Name> {
        let plain =
            if let Self::Held(property) | Self::NotHeld(property) = self { Some(property) } else { None };
        plain.into_iter().chain(self.test().into_iter().flat_map(Expr::reads))
    }
}

impl VertexLogic {
    pub(super) fn new(name: VertexName, modifiers: Vec<ModifierLogic<VertexName>>) -> Self {
        let mut neighbours: IndexSet<VertexName, FxBuildHasher> = IndexSet::default();
        let mut numbered = |LinkLogic { target, effects, direction }: LinkLogic<VertexName>| {
            let target = Target(if target == name { 0 } else { 1 + neighbours.insert_full(target).0 });
            LinkLogic { target, effects, direction }
        };
        let modifiers = (modifiers.into_iter()).map(|ModifierLogic { guard, shows, link }| ModifierLogic {
            guard,
            shows,
            link: link.map(&mut numbered),
        });
        let modifiers = Digested::new(modifiers.collect());
        Self { name, neighbours: neighbours.into_iter().collect(), modifiers }
    }

    /// Leaves out each vertex that has the modifiers of the one before it, as most of a map's squares do.
    pub(crate) fn patterns<'a>(
        vertexes: impl IntoIterator<Item = &'a Self>,
    ) -> impl Iterator<Item = &'a Self> {
        let mut last = None;
        vertexes.into_iter().filter(move |vertex| last.replace(&vertex.modifiers) != Some(&vertex.modifiers))
    }

    pub(crate) fn name_of(&self, target: Target) -> &VertexName {
        target.0.checked_sub(1).map_or(&self.name, |at| &self.neighbours[at])
    }

    pub(crate) fn links(&self) -> impl Iterator<Item = (ModifierId, &LinkLogic)> {
        let modifiers = self.modifiers.iter().enumerate();
        modifiers.filter_map(|(index, modifier)| Some((ModifierId(index), modifier.link.as_ref()?)))
    }

    pub(crate) fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.links().flat_map(|(_, link)| &link.effects)
    }

    /// The properties and numbers that decide what this vertex shows and does, with repeats.
    pub(crate) fn reads(&self) -> impl Iterator<Item = &Name> {
        let in_effects = self.effects().filter_map(|effect| match effect {
            Effect::Set(_, expr) | Effect::Decide(_, expr) | Effect::Tell(expr) => Some(&**expr),
            Effect::Add(_) | Effect::Remove(_) | Effect::KeepOnly(_) => None,
        });
        let exprs = self.modifiers.iter().flat_map(|modifier| &modifier.shows).chain(in_effects);
        let guards = self.modifiers.iter().flat_map(|modifier| &modifier.guard);
        guards.flat_map(Condition::reads).chain(exprs.flat_map(Expr::reads))
    }
}
