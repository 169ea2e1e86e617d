//! Makes a vertex of its arms.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::graph::NodeId;
use crate::front::levels::core::{
    Action, Destination, Enclosing, Jump, LinkDraft, LoweredVertex, Mention, Modifier, Use,
    VertexBuilder, VertexOrigins,
};
use crate::front::syntax::Origin;
use crate::model::program::{
    Content, Effect, Expr, LinkText, Message, Name, Operator, Piece, Seam, VertexName,
};

/// One link of a vertex, with all that the story does along it.
pub(super) struct Arm {
    pub(super) guard: Expr,
    pub(super) label: Vec<Piece>,
    pub(super) told: Vec<Piece>,
    pub(super) target: VertexName,
    /// The nodes that a player passes on this link.
    pub(super) nodes: Vec<NodeId>,
    pub(super) origin: Origin,
    /// Each has the place at which it is written.
    pub(super) effects: Vec<(Effect, Origin)>,
    pub(super) written: BTreeSet<Name>,
    pub(super) shown: BTreeSet<Name>,
}

impl Arm {
    pub(super) fn new(guard: Expr, from: NodeId, origin: Origin) -> Self {
        let (label, told, target, effects, written, shown) = Default::default();
        Self {
            guard,
            label,
            told,
            target,
            nodes: vec![from],
            origin,
            effects,
            written,
            shown,
        }
    }

    pub(super) fn tell(&mut self, pieces: Vec<Piece>) {
        let exprs = pieces
            .iter()
            .flat_map(|piece| piece.exprs().iter().chain(piece.condition.as_deref()));
        self.shown.extend(
            exprs
                .flat_map(Expr::reads)
                .map(|variable| variable.name().clone()),
        );
        self.told.extend(pieces);
    }

    /// A link's effects all read the state before it, and its text the state after it. Gives `None` where that would differ
    /// from doing things in order.
    pub(super) fn add(&mut self, effects: Vec<Effect>, origin: Origin) -> Option<()> {
        let depends = |effect: &Effect| {
            effect
                .expr()
                .into_iter()
                .flat_map(Expr::reads)
                .any(|it| self.written.contains(it.name()))
                || effect
                    .subject()
                    .is_some_and(|it| self.written.contains(it) || self.shown.contains(it))
        };
        if effects.iter().any(depends) {
            return None;
        }
        self.written
            .extend(effects.iter().filter_map(Effect::subject).cloned());
        self.effects
            .extend(effects.into_iter().map(|effect| (effect, origin)));
        Some(())
    }

    /// Makes each arm apply only if none before it does.
    pub(super) fn make_exclusive(arms: &mut [Self]) {
        let (mut earlier, mut cases) = (Vec::new(), Vec::<(Expr, i64)>::new());
        for arm in arms {
            let own = std::mem::replace(&mut arm.guard, Expr::TRUE);
            // The cases of a long sequence exclude each other as they are, and need not each repeat all before.
            if let Expr::Apply(Operator::Equal, sides) = &own
                && let [subject, Expr::Constant(value)] = &sides[..]
                && cases.len() == earlier.len()
                && cases
                    .last()
                    .is_none_or(|(last, lower)| last == subject && lower < value)
            {
                cases.push((subject.clone(), *value));
                arm.guard = own.clone();
            } else {
                arm.guard = Expr::all_of(earlier.iter().cloned().chain([own.clone()]));
            }
            earlier.push(!own);
        }
    }

    fn into_link(mut self) -> (Expr, LinkDraft) {
        // The first seam makes the message run on from the last.
        let message = (!self.told.is_empty()).then(|| {
            Message(
                [Piece::new(Content::Seam(Seam::Open))]
                    .into_iter()
                    .chain(self.told)
                    .collect(),
            )
        });
        let mention = |(effect, origin): &(Effect, Origin)| {
            Some(Mention {
                name: effect.subject()?.clone(),
                usage: Use::Add,
                origin: *origin,
            })
        };
        let mentions = self.effects.iter().filter_map(mention).collect();
        let shows = message
            .iter()
            .flat_map(Message::exprs)
            .map(|value| Effect::Show(Arc::new(value)));
        let effects = self
            .effects
            .drain(..)
            .map(|(effect, _)| effect)
            .chain(shows)
            .collect();
        let target = Some(Destination {
            vertex: self.target,
            jump: Jump::Go,
        });
        let label = String::from_iter(self.label.iter().filter_map(Piece::fixed))
            .trim_matches([' ', '\t'])
            .to_owned();
        let varies = self
            .label
            .iter()
            .any(|piece| piece.condition.is_some() || piece.fixed().is_none());
        let is_blank = label.is_empty() && !self.label.is_empty();
        let text = LinkText {
            label,
            computed_label: (varies || is_blank).then(|| Message(self.label.into())),
            ..LinkText::default()
        };
        let action = Action {
            target,
            effects,
            message,
            origin: self.origin,
            mentions,
        };
        (
            self.guard,
            LinkDraft {
                text,
                direction: None,
                label: self.origin,
                action,
            },
        )
    }
}

pub(super) fn vertex(
    name: VertexName,
    is_transient: bool,
    arms: Vec<Arm>,
    origin: Origin,
) -> LoweredVertex {
    let mut builder = VertexBuilder::new(name, VertexOrigins::new(origin.span, origin));
    builder.title = Some("".into());
    for (guard, link) in arms.into_iter().map(Arm::into_link) {
        builder.own.push(
            &Enclosing::default(),
            Modifier {
                guard: guard.into_guard(),
                ..Modifier::offering(link)
            },
        );
    }
    let mut vertex = builder.finish();
    vertex.logic.is_transient = is_transient;
    vertex
}
