//! A vertex of a story, with all but its prose. Rewording a line leaves every draft as it is.

use std::sync::Arc;

use crate::front::ink::syntax::ast::TextId;
use crate::front::levels::core::{
    Action, Description, Destination, Enclosing, LinkDraft, LoweredVertex, Mention, Modifier, Use,
    VertexBuilder, VertexOrigins,
};
use crate::front::syntax::Origin;
use crate::model::program::{
    Content, Decision, ENDING_CLASS, Effect, Expr, LinkText, Message, Name, Piece, Region, Seam,
    VertexName,
};
use crate::support::fingerprint::Shared;

/// Gives the words of a stretch of prose.
pub(crate) type Prose<'a> = &'a dyn Fn(TextId) -> Arc<str>;

pub(crate) struct Draft {
    pub(crate) name: VertexName,
    pub(crate) origin: Origin,
    /// The number of the file that has the vertex's knot.
    pub(crate) file: u32,
    pub(super) is_transient: bool,
    pub(super) is_end: bool,
    /// Whether the vertex's knot has no page.
    pub(super) always_passes: bool,
    pub(super) decision: Option<Shared<Decision>>,
    pub(super) modifiers: Vec<ModifierDraft>,
}

pub(super) struct ModifierDraft {
    pub(super) guard: Expr,
    pub(super) origin: Origin,
    pub(super) label: Vec<Told>,
    /// The path of a choice's label.
    pub(super) name: Option<Name>,
    pub(super) tags: Vec<Vec<Told>>,
    pub(super) told: Vec<Told>,
    /// Each has the place at which it is written.
    pub(super) effects: Vec<(Effect, Origin)>,
    /// A choice with no target is shown, but is no link.
    pub(super) target: Option<VertexName>,
}

pub(super) struct Told {
    pub(super) words: Words,
    pub(super) condition: Option<Arc<Expr>>,
}

pub(super) enum Words {
    Prose(TextId),
    Ready(Content),
}

impl Told {
    pub(super) fn always(content: Content) -> Self {
        Self {
            words: Words::Ready(content),
            condition: None,
        }
    }

    /// The piece takes no spaces round it.
    fn to_piece(&self, prose: Prose<'_>) -> Piece {
        let content = match &self.words {
            Words::Prose(id) => Content::Html(prose(*id)),
            Words::Ready(content) => content.clone(),
        };
        Piece {
            content,
            condition: self.condition.clone(),
            ..Piece::glue()
        }
    }
}

fn message_of(told: &[Told], prose: Prose<'_>) -> Message {
    Message(told.iter().map(|it| it.to_piece(prose)).collect())
}

impl ModifierDraft {
    pub(super) fn new(guard: Expr, origin: Origin) -> Self {
        Self {
            guard,
            origin,
            label: Vec::new(),
            name: None,
            tags: Vec::new(),
            told: Vec::new(),
            effects: Vec::new(),
            target: None,
        }
    }

    fn finish(&self, is_choice: bool, prose: Prose<'_>) -> Modifier {
        let mut modifier = Modifier::at(self.origin);
        modifier.guard = self.guard.clone().into_guard();
        let Some(target) = &self.target else {
            let words = Content::Unavailable(message_of(&self.label, prose));
            modifier.description = Description::Own(Piece::new(words));
            return modifier;
        };
        modifier.link = Some(LinkDraft {
            text: if is_choice {
                self.link_text(prose)
            } else {
                LinkText::default()
            },
            direction: None,
            label: self.origin,
            action: self.action(target, prose),
        });
        modifier
    }

    fn link_text(&self, prose: Prose<'_>) -> LinkText {
        let words = message_of(&self.label, prose);
        let fixed: String = words.0.iter().filter_map(Piece::fixed).collect();
        let label = fixed.trim_matches([' ', '\t']).to_owned();
        let varies = words
            .0
            .iter()
            .any(|piece| piece.condition.is_some() || piece.fixed().is_none());
        LinkText {
            computed_label: (varies || label.is_empty()).then_some(words),
            label,
            name: self.name.clone(),
            tags: self.tags.iter().map(|tag| message_of(tag, prose)).collect(),
            ..LinkText::default()
        }
    }

    fn action(&self, target: &VertexName, prose: Prose<'_>) -> Action {
        let mut action = Action::nothing(self.origin);
        action.target = Some(Destination::go(target.clone()));
        for (effect, origin) in &self.effects {
            action.effects.push(effect.clone());
            action.mentions.extend(effect.subject().map(|name| Mention {
                name: name.clone(),
                usage: Use::Add,
                origin: *origin,
            }));
        }
        if !self.told.is_empty() {
            // The first seam makes the message run on from the last.
            let seam = std::iter::once(Piece::new(Content::Seam(Seam::Open)));
            let message = Message(
                seam.chain(self.told.iter().map(|it| it.to_piece(prose)))
                    .collect(),
            );
            let shown = message.exprs().into_iter().map(Arc::new);
            action.effects.extend(shown.map(Effect::Show));
            action.message = Some(message);
        }
        action
    }
}

impl Draft {
    pub(crate) fn finish(&self, prose: Prose<'_>) -> LoweredVertex {
        let origins = VertexOrigins::new(self.origin.span, self.origin);
        let mut builder = VertexBuilder::new(self.name.clone(), origins);
        builder.title = Some("".into());
        for modifier in &self.modifiers {
            builder.own.push(
                &Enclosing::default(),
                modifier.finish(!self.is_transient, prose),
            );
        }
        if self.is_end {
            let mut class = Modifier::at(self.origin);
            class.description = Description::Own(Piece::html(ENDING_CLASS));
            class.region = Region::Class;
            builder.own.push(&Enclosing::default(), class);
        }
        let mut vertex = builder.finish();
        vertex.logic.is_transient = self.is_transient;
        vertex.logic.decision.clone_from(&self.decision);
        vertex.origins.always_passes = self.always_passes;
        vertex
    }
}
