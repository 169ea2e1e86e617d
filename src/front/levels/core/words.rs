//! Lowered text and links, with the conditions that they stand under, before they are put on a page or in a message.

use std::sync::Arc;

use super::{
    Authorship, Description, Enclosing, GroupBuilder, LinkDraft, Lowerer, Mention, Modifier, Test,
};
use crate::front::syntax::Origin;
use crate::model::program::{Condition, Content, Expr, Piece, Region, VertexName};

#[derive(Clone)]
pub(crate) enum Words {
    Run(Box<TextRun>),
    When(Test, Vec<Words>),
}

/// A piece of running text, with the links that are in it.
#[derive(Clone)]
pub(crate) struct TextRun {
    pub(crate) piece: Piece,
    pub(crate) origin: Origin,
    /// The description of this vertex takes the place of the piece.
    pub(crate) copy_from: Option<VertexName>,
    /// The link that the piece itself is. With a blank piece, it stands apart from the text.
    pub(crate) link: Option<LinkDraft>,
    /// The links that its words may have, each with the condition under which they do.
    pub(crate) generated_links: Vec<(Expr, LinkDraft)>,
    pub(crate) guard: Vec<Condition>,
    pub(crate) mentions: Vec<Mention>,
}

impl TextRun {
    pub(crate) fn new(piece: Piece, origin: Origin) -> Self {
        let (copy_from, link, generated_links, guard, mentions) = Default::default();
        Self {
            piece,
            origin,
            copy_from,
            link,
            generated_links,
            guard,
            mentions,
        }
    }

    pub(super) fn describing(description: &Description, origin: Origin) -> Self {
        match description {
            Description::Own(piece) => Self::new(piece.clone(), origin),
            Description::CopyFrom(name, origin) => Self {
                copy_from: Some(name.clone()),
                ..Self::new(Piece::default(), *origin)
            },
        }
    }
}

impl From<TextRun> for Words {
    fn from(run: TextRun) -> Self {
        Self::Run(Box::new(run))
    }
}

impl Words {
    pub(super) fn for_each_run(all: &mut [Self], visit: &mut impl FnMut(&mut TextRun)) {
        for words in all {
            match words {
                Self::Run(run) => visit(run),
                Self::When(_, inner) => Self::for_each_run(inner, visit),
            }
        }
    }

    /// The condition under which any of `all` shows.
    pub(super) fn presence(all: &[Self]) -> Expr {
        Expr::any_of(all.iter().map(|words| match words {
            Self::Run(run) => (!run.piece.is_blank()).into(),
            Self::When(test, inner) => {
                Expr::in_order_tried(&test.conditions()) & Self::presence(inner)
            }
        }))
    }

    /// The same words as they are told in passing, where no link can be followed.
    pub(super) fn without_links(self) -> Vec<Self> {
        match self {
            Self::When(test, inner) => {
                let inner = inner.into_iter().flat_map(Self::without_links).collect();
                vec![Self::When(
                    Test {
                        mentions: Vec::new(),
                        ..test
                    },
                    inner,
                )]
            }
            Self::Run(run) => {
                let TextRun {
                    piece,
                    origin,
                    copy_from,
                    link,
                    guard,
                    ..
                } = *run;
                let pieces = match link
                    .filter(|_| matches!(piece.content, Content::Link))
                    .map(|link| link.text)
                {
                    None => vec![piece],
                    Some(text) => {
                        let mut pieces = text.computed_label.map_or_else(
                            || {
                                vec![Piece {
                                    edges: piece.edges,
                                    ..Piece::html(text.label)
                                }]
                            },
                            |it| it.0.to_vec(),
                        );
                        pieces.first_mut().into_iter().for_each(|first| {
                            first.edges.joins_previous = piece.edges.joins_previous
                        });
                        pieces
                    }
                };
                let run = |piece| TextRun {
                    copy_from: copy_from.clone(),
                    guard: guard.clone(),
                    ..TextRun::new(piece, origin)
                };
                pieces.into_iter().map(|piece| run(piece).into()).collect()
            }
        }
    }
}

impl Lowerer<'_> {
    /// Makes modifiers of words. Each link that generated text can have gets one, which applies where the seed gives it.
    pub(super) fn add_words(
        &mut self,
        group: &mut GroupBuilder,
        within: &Enclosing,
        all: Vec<Words>,
        region: Region,
    ) -> Option<()> {
        for words in all {
            let run = match words {
                Words::Run(run) => *run,
                Words::When(test, inner) => {
                    self.spend(test.origin, 1 + within.copies)?;
                    let inside = test.nest(group, within);
                    self.add_words(group, &inside, inner, region)?;
                    continue;
                }
            };
            let TextRun {
                piece,
                origin,
                copy_from,
                link,
                generated_links,
                guard,
                mentions,
            } = run;
            if link.is_none() || !piece.is_blank() {
                let modifiers = 1 + generated_links.len() + usize::from(link.is_some());
                self.spend(origin, (1 + within.copies) * modifiers)?;
            }
            // Text shows whenever the clause round it holds, so only that clause can be a finding.
            let is_implied = link.is_none()
                && within
                    .parent
                    .is_some_and(|at| group.origins[at].authorship == Authorship::Implied);
            let authorship = if is_implied {
                Authorship::Implied
            } else {
                Authorship::Written
            };
            let description = copy_from.map_or(Description::Own(piece), |name| {
                Description::CopyFrom(name, origin)
            });
            let text = Modifier {
                guard,
                description,
                region,
                link,
                mentions,
                authorship,
                ..Modifier::at(origin)
            };
            if generated_links.is_empty() {
                self.add_modifier(group, within, text);
                continue;
            }
            let inside = group.nest(within, text);
            for (condition, link) in generated_links {
                group.push(
                    &inside,
                    Modifier {
                        guard: vec![Condition::of(condition)],
                        ..Modifier::offering(link)
                    },
                );
            }
        }
        Some(())
    }

    /// Adds a modifier. If an extension has more to tell of its link, each outcome gets a link of its own.
    pub(super) fn add_modifier(
        &mut self,
        group: &mut GroupBuilder,
        within: &Enclosing,
        mut modifier: Modifier,
    ) {
        let outcomes = |link: &LinkDraft| {
            self.extensions
                .iter()
                .find_map(|extension| extension.outcomes(link))
        };
        let Some((all, link)) = modifier
            .link
            .as_ref()
            .and_then(outcomes)
            .and_then(|all| Some((all, modifier.link.take()?)))
        else {
            return group.push(within, modifier);
        };
        let piece = match &mut modifier.description {
            Description::Own(piece) if matches!(piece.content, Content::Link) => {
                std::mem::take(piece)
            }
            _ => Piece::default(),
        };
        let inside = group.nest(within, modifier);
        for (test, action) in all {
            let (description, guard) = (Description::Own(piece.clone()), test.into_guard());
            let outcome = Modifier::offering(LinkDraft {
                action,
                ..link.clone()
            });
            group.push(
                &inside,
                Modifier {
                    guard,
                    description,
                    authorship: Authorship::Implied,
                    ..outcome
                },
            );
        }
    }

    /// Makes pieces of words that hold no link, each with its whole condition.
    pub(super) fn flatten(
        &mut self,
        all: Vec<Words>,
        outer: &Expr,
        (pieces, mentions): (&mut Vec<Piece>, &mut Vec<Mention>),
    ) -> Option<()> {
        for words in all {
            match words {
                Words::Run(run) => {
                    let condition = (*outer != Expr::TRUE).then(|| Arc::new(outer.clone()));
                    self.spend(
                        run.origin,
                        condition.as_deref().map_or(0, super::copy_weight),
                    )?;
                    self.notes
                        .unmarked_conditions
                        .extend(condition.is_some().then_some(run.origin));
                    pieces.push(Piece {
                        condition,
                        ..run.piece
                    });
                    mentions.extend(run.mentions);
                }
                Words::When(test, inner) => {
                    self.notes.unmarked_conditions.insert(test.origin);
                    let condition = outer.clone() & Expr::in_order_tried(&test.conditions());
                    mentions.extend(test.mentions);
                    self.flatten(inner, &condition, (pieces, mentions))?;
                }
            }
        }
        Some(())
    }
}
