//! Gathers modifiers into groups, and groups into a vertex.

use std::sync::Arc;

use smol_str::SmolStr;

use super::{
    Action, Authorship, CopyFrom, Destination, Jump, Mention, ModifierOrigins, Statement,
    VertexOrigins, copy_weight,
};
use crate::front::syntax::Origin;
use crate::model::program::{
    Condition, Direction, Expr, GroupLogic, GroupProse, Include, LinkLogic, LinkText, ModifierId,
    ModifierLogic, ModifierProse, Piece, Region, VertexLogic, VertexName, VertexProse,
};
use crate::support::diagnostic::capitalised;
use crate::support::fingerprint::Shared;

/// A vertex's logic, its prose and its source map, which line up by position.
pub(crate) type Lowered = (VertexLogic, VertexProse, VertexOrigins);

pub(crate) struct VertexBuilder {
    pub(crate) name: VertexName,
    pub(super) is_transient: bool,
    /// The heading, if it is the same in every state.
    pub(crate) title: Option<SmolStr>,
    pub(super) has_title: bool,
    /// Whether coming here again does more than staying.
    pub(crate) has_arrival: bool,
    /// The statements so far of the clause at hand. Only a vertex with actions of its own keeps them.
    pub(super) arrival: Option<Vec<Statement>>,
    pub(crate) description: Description,
    /// The first group, which has the modifiers that are written in the vertex.
    pub(crate) own: GroupBuilder,
    /// The groups that follow it, which other vertexes may have too.
    pub(crate) shared: Vec<Arc<Group>>,
    pub(crate) origins: VertexOrigins,
}

#[derive(Default)]
pub(crate) struct GroupBuilder {
    /// These three have an element for each modifier.
    pub(crate) logic: Vec<ModifierLogic<Destination>>,
    pub(crate) prose: Vec<ModifierProse>,
    pub(crate) origins: Vec<ModifierOrigins>,
    copies: Vec<CopyFrom>,
}

/// A finished group of modifiers.
pub(crate) struct Group {
    pub(crate) logic: GroupLogic,
    prose: GroupProse,
    pub(crate) origins: Arc<[ModifierOrigins]>,
    targets: Vec<Destination>,
}

/// A description as written, before `copy-from` is followed.
#[derive(Debug)]
pub(crate) enum Description {
    Own(Piece),
    CopyFrom(VertexName, Origin),
}

/// A link that is not yet in a group.
#[derive(Clone)]
pub(crate) struct LinkDraft {
    pub(crate) text: LinkText,
    pub(crate) direction: Option<Direction>,
    pub(crate) label: Origin,
    pub(crate) action: Action,
}

impl LinkDraft {
    pub(crate) fn new(label: &str, origin: Origin, action: Action) -> Self {
        let text = LinkText {
            label: label.to_owned(),
            ..LinkText::default()
        };
        Self {
            text,
            direction: Direction::from_label(label),
            label: origin,
            action,
        }
    }

    pub(crate) fn leading(direction: Direction, origin: Origin, action: Action) -> Self {
        Self {
            direction: Some(direction),
            ..Self::new(direction.label(), origin, action)
        }
    }
}

/// The `when` or the clause that a form stands in.
#[derive(Clone, Default)]
pub(crate) struct Enclosing {
    pub(crate) guard: Vec<Condition>,
    pub(crate) parent: Option<usize>,
    /// What each use of the guard counts toward the file's limit. A long test counts as several.
    pub(crate) copies: usize,
}

impl Enclosing {
    pub(crate) fn require(&mut self, condition: Condition) {
        self.copies += 1 + condition.test().map_or(0, copy_weight);
        self.guard.push(condition);
    }
}

/// A modifier that is not yet in a group.
pub(crate) struct Modifier {
    pub(crate) guard: Vec<Condition>,
    pub(crate) condition: Origin,
    pub(crate) authorship: Authorship,
    pub(crate) description: Description,
    pub(crate) region: Region,
    pub(crate) link: Option<LinkDraft>,
    /// Besides those of its link.
    pub(crate) mentions: Vec<Mention>,
}

impl Modifier {
    /// A modifier that always applies, and adds nothing.
    pub(crate) fn at(condition: Origin) -> Self {
        let (guard, authorship, region, link, mentions) = Default::default();
        Self {
            guard,
            condition,
            authorship,
            description: Description::Own(Piece::default()),
            region,
            link,
            mentions,
        }
    }

    pub(crate) fn when(test: Expr, origin: Origin, authorship: Authorship) -> Self {
        Self {
            guard: test.into_guard(),
            authorship,
            ..Self::at(origin)
        }
    }

    pub(crate) fn offering(link: LinkDraft) -> Self {
        let blank = Self::at(link.label);
        Self {
            link: Some(link),
            ..blank
        }
    }
}

impl VertexBuilder {
    pub(crate) fn new(name: VertexName, origins: VertexOrigins) -> Self {
        let (is_transient, title, has_title, has_arrival, arrival, own, shared) =
            Default::default();
        let description = Description::Own(Piece::default());
        Self {
            name,
            is_transient,
            title,
            has_title,
            has_arrival,
            arrival,
            description,
            own,
            shared,
            origins,
        }
    }

    pub(super) fn note(&mut self, statement: impl FnOnce() -> Statement) {
        if let Some(statements) = &mut self.arrival {
            statements.push(statement());
        }
    }

    pub(crate) fn finish(mut self) -> Lowered {
        let (description, copy) = self.description.split(None);
        let copies = copy
            .into_iter()
            .chain(std::mem::take(&mut self.own.copies))
            .collect();
        let own = self.own.finish();
        let (groups, mut targets) = (
            || {
                [&own]
                    .into_iter()
                    .chain(self.shared.iter().map(|group| &**group))
            },
            Vec::new(),
        );
        let include = |group: &Group| {
            targets.extend(group.targets.iter().map(|target| target.vertex.clone()));
            Include {
                modifiers: group.logic.clone(),
                first_target: targets.len() - group.targets.len(),
            }
        };
        // `floor-1:dark` is headed "Floor 1".
        let from_name = || {
            capitalised(
                &self
                    .name
                    .as_str()
                    .split(':')
                    .next()
                    .unwrap_or_default()
                    .replace('-', " "),
            )
            .into()
        };
        let origins = Vec::from_iter(groups().map(|group| group.origins.clone()));
        let (heading, prose) = (
            self.title.unwrap_or_else(from_name),
            groups().map(|group| group.prose.clone()).collect(),
        );
        let jumps = groups()
            .flat_map(|group| &group.targets)
            .map(|target| &target.jump)
            .enumerate();
        let jumps = jumps
            .filter(|(_, jump)| **jump != Jump::Go)
            .map(|(at, jump)| (at, jump.clone()))
            .collect();
        (
            VertexLogic {
                groups: groups().map(include).collect(),
                targets: targets.into(),
                name: self.name,
                is_transient: self.is_transient,
            },
            VertexProse {
                heading,
                description,
                figure: None,
                groups: prose,
            },
            VertexOrigins {
                groups: origins.into(),
                copies,
                jumps,
                ..self.origins
            },
        )
    }
}

impl GroupBuilder {
    pub(crate) fn finish(self) -> Group {
        let mut targets = Vec::new();
        let mut numbered = |LinkLogic {
                                target,
                                effects,
                                direction,
                            }: LinkLogic<Destination>| {
            let position = target.is_some().then_some(targets.len());
            targets.extend(target);
            LinkLogic {
                target: position,
                effects,
                direction,
            }
        };
        let number = |ModifierLogic { guard, shows, link }| ModifierLogic {
            guard,
            shows,
            link: Option::map(link, &mut numbered),
        };
        let logic = Shared::new(self.logic.into_iter().map(number).collect());
        Group {
            logic,
            prose: Shared::new(self.prose.into()),
            origins: self.origins.into(),
            targets,
        }
    }

    pub(super) fn always_leads(&self, direction: Option<Direction>) -> bool {
        let leads = |link: &LinkLogic<Destination>| link.direction == direction;
        self.logic
            .iter()
            .any(|modifier| modifier.guard.is_empty() && modifier.link.as_ref().is_some_and(leads))
    }

    /// Adds a link that gives way while one of the first `own` modifiers, with a condition, has its direction.
    pub(super) fn push_yielding(&mut self, own: usize, link: LinkDraft) {
        let is_rival = |modifier: &&ModifierLogic<Destination>| {
            !modifier.guard.is_empty()
                && modifier
                    .link
                    .as_ref()
                    .is_some_and(|own| own.direction == link.direction)
        };
        let guard = self.logic[..own]
            .iter()
            .filter(is_rival)
            .map(|rival| Condition::against(&rival.guard))
            .collect();
        self.push(
            &Enclosing::default(),
            Modifier {
                guard,
                ..Modifier::offering(link)
            },
        );
    }

    /// Takes the modifiers from `first` on off the page. They keep their places, which others may refer to.
    pub(super) fn withdraw(&mut self, first: usize) {
        self.copies
            .retain(|copy| copy.modifier.is_none_or(|at| at.index < first));
        for at in first..self.logic.len() {
            self.logic[at] = ModifierLogic {
                guard: Expr::FALSE.into_guard(),
                shows: Box::default(),
                link: None,
            };
            self.prose[at] = ModifierProse {
                text: Piece::default(),
                region: Region::Body,
                link: None,
            };
            self.origins[at].authorship = Authorship::Implied;
        }
    }

    pub(super) fn is_withdrawn(&self, first: usize) -> bool {
        self.logic
            .iter()
            .skip(first)
            .all(|modifier| modifier.guard == Expr::FALSE.into_guard())
    }

    /// Adds a modifier, and gives what the forms within it stand in.
    pub(crate) fn nest(&mut self, within: &Enclosing, modifier: Modifier) -> Enclosing {
        let parent = self.logic.len();
        self.push(within, modifier);
        let mut inside = Enclosing {
            parent: Some(parent),
            ..Enclosing::default()
        };
        self.logic[parent]
            .guard
            .iter()
            .for_each(|condition| inside.require(condition.clone()));
        inside
    }

    pub(crate) fn push(&mut self, within: &Enclosing, modifier: Modifier) {
        let Modifier {
            mut guard,
            condition,
            authorship,
            description,
            region,
            link,
            mut mentions,
        } = modifier;
        guard.splice(..0, within.guard.iter().cloned());
        // Only a vertex's own group can have a `copy-from`.
        let (mut text, copy) = description.split(Some(ModifierId {
            group: 0,
            index: self.logic.len(),
        }));
        self.copies.extend(copy);
        guard.extend(text.condition.take().map(Condition::Test));
        let mut shows = text.exprs().to_vec();
        let (mut logic, mut prose, mut words, mut action) = (None, None, condition, condition);
        if let Some(link) = link {
            let Action {
                target,
                effects,
                message,
                origin,
                mentions: more,
            } = link.action;
            logic = Some(LinkLogic {
                target,
                effects,
                direction: link.direction,
            });
            shows.extend(
                link.text
                    .computed_label
                    .iter()
                    .flat_map(|label| label.exprs()),
            );
            prose = Some(Arc::new(LinkText {
                message,
                ..link.text
            }));
            (words, action) = (link.label, origin);
            mentions.extend(more);
        }
        self.logic.push(ModifierLogic {
            guard,
            shows: shows.into(),
            link: logic,
        });
        self.prose.push(ModifierProse {
            text,
            region,
            link: prose,
        });
        let (parent, inherits) = (within.parent, !within.guard.is_empty());
        let origins = ModifierOrigins {
            condition,
            authorship,
            parent,
            inherits,
            words,
            action,
            mentions,
        };
        self.origins.push(origins);
    }
}

impl Description {
    /// A copy leaves a blank, which is filled when the levels are linked.
    fn split(self, modifier: Option<ModifierId>) -> (Piece, Option<CopyFrom>) {
        match self {
            Self::Own(piece) => (piece, None),
            Self::CopyFrom(name, origin) => (
                Piece::default(),
                Some(CopyFrom {
                    modifier,
                    name,
                    origin,
                }),
            ),
        }
    }
}
