//! Gathers modifiers into a group, and splits each into its logic, its prose and its origins.

use std::sync::Arc;

use super::{Authorship, CopyFrom, Destination, Enclosing, LinkDraft, Modifier, ModifierOrigins};
use crate::model::program::{
    Condition, Content, Direction, Expr, GroupLogic, GroupProse, LinkLogic, LinkText, ModifierId,
    ModifierLogic, ModifierProse, Piece, Region,
};
use crate::support::fingerprint::Shared;

/// A finished group of modifiers.
pub(crate) struct Group {
    pub(crate) logic: GroupLogic,
    pub(super) prose: GroupProse,
    pub(crate) origins: Arc<[ModifierOrigins]>,
    /// The links in `logic` name their targets by an index into this list.
    pub(super) targets: Vec<Destination>,
}

/// A group that is still growing. `logic`, `prose` and `origins` have an element for each modifier.
#[derive(Default)]
pub(crate) struct GroupBuilder {
    pub(crate) logic: Vec<ModifierLogic<Destination>>,
    pub(crate) prose: Vec<ModifierProse>,
    pub(crate) origins: Vec<ModifierOrigins>,
    pub(super) copies: Vec<CopyFrom>,
}

impl GroupBuilder {
    /// Adds a modifier that applies only where the guard of `within` holds too.
    pub(crate) fn push(&mut self, within: &Enclosing, modifier: Modifier) {
        // Only a vertex's own group, which is its first, can have a `copy-from`.
        let id = ModifierId {
            group: 0,
            index: self.logic.len(),
        };
        if let Some(copy) = modifier.description.copy_into(Some(id)) {
            self.copies.push(copy);
        }
        let mut text = modifier.description.into_piece();

        let mut guard = modifier.guard;
        guard.splice(..0, within.guard.iter().cloned());
        if let Some(condition) = text.condition.take() {
            guard.push(Condition::Test(condition));
        }

        let mut shows = text.exprs().to_vec();
        if let Content::Unavailable(words) = &text.content {
            shows = words.exprs();
        }
        let mut origins = ModifierOrigins {
            authorship: modifier.authorship,
            parent: within.parent,
            inherits: !within.guard.is_empty(),
            mentions: modifier.mentions,
            item: modifier.item,
            ..ModifierOrigins::at(modifier.condition)
        };
        let mut link_logic = None;
        let mut link_prose = None;
        if let Some(link) = modifier.link {
            for words in link.text.computed_label.iter().chain(&link.text.tags) {
                shows.extend(words.exprs());
            }
            let message = link.action.message_with_sounds();
            origins.words = link.label;
            origins.action = link.action.origin;
            origins.mentions.extend(link.action.mentions);
            link_logic = Some(LinkLogic {
                target: link.action.target,
                effects: link.action.effects,
                direction: link.direction,
            });
            link_prose = Some(Arc::new(LinkText {
                message,
                ..link.text
            }));
        }

        self.logic.push(ModifierLogic {
            guard,
            shows: shows.into(),
            link: link_logic,
        });
        self.prose.push(ModifierProse {
            text,
            region: modifier.region,
            link: link_prose,
        });
        self.origins.push(origins);
    }

    /// Adds a modifier, and gives the [`Enclosing`] for the forms within it.
    pub(crate) fn nest(&mut self, within: &Enclosing, modifier: Modifier) -> Enclosing {
        let parent = self.logic.len();
        self.push(within, modifier);
        let mut inside = Enclosing {
            parent: Some(parent),
            ..Enclosing::default()
        };
        for condition in &self.logic[parent].guard {
            inside.require(condition.clone());
        }
        inside
    }

    /// Whether the group has a link in this direction that is offered in every state.
    pub(super) fn always_leads(&self, direction: Option<Direction>) -> bool {
        self.logic
            .iter()
            .any(|modifier| modifier.guard.is_empty() && leads(modifier, direction))
    }

    /// Adds a link that is hidden while a conditional link in the same direction is offered. Only
    /// the first `written_count` modifiers can hide it.
    pub(super) fn push_yielding(&mut self, written_count: usize, link: LinkDraft) {
        let guard = self.logic[..written_count]
            .iter()
            .filter(|modifier| !modifier.guard.is_empty() && leads(modifier, link.direction))
            .map(|rival| Condition::against(&rival.guard))
            .collect();
        let modifier = Modifier {
            guard,
            ..Modifier::offering(link)
        };
        self.push(&Enclosing::default(), modifier);
    }

    /// Takes the modifiers from `first` on off the page. They keep their indexes, which other
    /// modifiers may refer to.
    pub(super) fn withdraw(&mut self, first: usize) {
        self.copies
            .retain(|copy| copy.modifier.is_none_or(|id| id.index < first));
        for index in first..self.logic.len() {
            self.logic[index] = ModifierLogic {
                guard: Expr::FALSE.into_guard(),
                shows: Box::default(),
                link: None,
            };
            self.prose[index] = ModifierProse {
                text: Piece::default(),
                region: Region::Body,
                link: None,
            };
            self.origins[index].authorship = Authorship::Implied;
        }
    }

    /// Whether all modifiers from `first` on are off the page.
    pub(super) fn is_withdrawn(&self, first: usize) -> bool {
        self.logic
            .iter()
            .skip(first)
            .all(|modifier| modifier.guard == Expr::FALSE.into_guard())
    }

    pub(crate) fn finish(self) -> Group {
        let mut targets = Vec::new();
        let mut logic = Vec::with_capacity(self.logic.len());
        for ModifierLogic { guard, shows, link } in self.logic {
            let link = link.map(|link| with_indexed_target(link, &mut targets));
            logic.push(ModifierLogic { guard, shows, link });
        }
        Group {
            logic: Shared::new(logic.into()),
            prose: Shared::new(self.prose.into()),
            origins: self.origins.into(),
            targets,
        }
    }
}

/// Whether a modifier has a link in this direction.
fn leads(modifier: &ModifierLogic<Destination>, direction: Option<Direction>) -> bool {
    let link = modifier.link.as_ref();
    link.is_some_and(|link| link.direction == direction)
}

/// Moves a link's destination to the end of `targets`, and leaves the link with its index there.
fn with_indexed_target(
    link: LinkLogic<Destination>,
    targets: &mut Vec<Destination>,
) -> LinkLogic<usize> {
    let mut target = None;
    if let Some(destination) = link.target {
        target = Some(targets.len());
        targets.push(destination);
    }
    LinkLogic {
        target,
        effects: link.effects,
        direction: link.direction,
    }
}
