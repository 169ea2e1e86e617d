//! Lowered text and links, with the conditions that they stand under, before they are put on a page
//! or in a message.

use super::{ClauseTest, Description, Die, LinkDraft, Mention};
use crate::front::syntax::Origin;
use crate::model::program::{Condition, Content, Edges, Expr, LinkText, Piece, VertexName};

#[derive(Clone)]
pub(super) enum Words {
    Run(Box<TextRun>),
    /// Words that show only while the test holds.
    When(ClauseTest, Vec<Words>),
    /// One link that throws dice, with a link for each way in which it can then turn out.
    Chance(Vec<Die>, Vec<Words>),
}

/// A piece of running text, with the links that are in it.
#[derive(Clone)]
pub(crate) struct TextRun {
    pub(crate) piece: Piece,
    pub(crate) origin: Origin,
    /// The vertex whose description takes the place of the piece.
    pub(crate) copy_from: Option<VertexName>,
    /// The link that the piece itself is. If the piece is blank, the link stands apart from the
    /// text.
    pub(crate) link: Option<LinkDraft>,
    /// The links that generated text may have, each with the condition under which it does.
    pub(crate) generated_links: Vec<(Expr, LinkDraft)>,
    pub(crate) guard: Vec<Condition>,
    pub(crate) mentions: Vec<Mention>,
}

impl TextRun {
    pub(crate) fn new(piece: Piece, origin: Origin) -> Self {
        Self {
            piece,
            origin,
            copy_from: None,
            link: None,
            generated_links: Vec::new(),
            guard: Vec::new(),
            mentions: Vec::new(),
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

    /// The run as plain text, in which a link within the text leaves only its words.
    fn without_links(self) -> Vec<Words> {
        let pieces = match self.link {
            Some(link) if matches!(self.piece.content, Content::Link) => {
                label_pieces(link.text, self.piece.edges)
            }
            _ => vec![self.piece],
        };
        let plain_run = |piece| Self {
            copy_from: self.copy_from.clone(),
            guard: self.guard.clone(),
            ..Self::new(piece, self.origin)
        };
        pieces.into_iter().map(plain_run).map(Words::from).collect()
    }
}

/// The words of a link as pieces of text. `edges` are those of the piece that the link was.
fn label_pieces(text: LinkText, edges: Edges) -> Vec<Piece> {
    let Some(label) = text.computed_label else {
        return vec![Piece {
            edges,
            ..Piece::html(text.label)
        }];
    };
    let mut pieces = label.0.to_vec();
    if let Some(first) = pieces.first_mut() {
        first.edges.joins_previous = edges.joins_previous;
    }
    pieces
}

impl From<TextRun> for Words {
    fn from(run: TextRun) -> Self {
        Self::Run(Box::new(run))
    }
}

impl Words {
    /// A link that stands apart from the text.
    pub(super) fn offering(link: LinkDraft) -> Self {
        let blank = TextRun::new(Piece::default(), link.label);
        Self::from(TextRun {
            link: Some(link),
            ..blank
        })
    }

    /// Visits each run in `all`, whatever conditions it stands under.
    pub(super) fn for_each_run(all: &mut [Self], visit: &mut impl FnMut(&mut TextRun)) {
        for words in all {
            match words {
                Self::Run(run) => visit(run),
                Self::When(_, inner) | Self::Chance(_, inner) => Self::for_each_run(inner, visit),
            }
        }
    }

    fn first_run(all: &[Self]) -> Option<&TextRun> {
        match all.first()? {
            Self::Run(run) => Some(run),
            Self::When(_, inner) | Self::Chance(_, inner) => Self::first_run(inner),
        }
    }

    /// Whether any run in `all` is a link, or may generate one.
    pub(super) fn any_link(all: &[Self]) -> bool {
        all.iter().any(|words| match words {
            Self::Run(run) => run.link.is_some() || !run.generated_links.is_empty(),
            Self::When(_, inner) | Self::Chance(_, inner) => Self::any_link(inner),
        })
    }

    /// The condition under which any of `all` shows.
    pub(super) fn presence(all: &[Self]) -> Expr {
        Expr::any_of(all.iter().map(|words| {
            match words {
                Self::Run(run) => (!run.piece.is_blank()).into(),
                Self::When(test, inner) => {
                    Expr::in_order_tried(&test.conditions()) & Self::presence(inner)
                }
                Self::Chance(_, outcomes) => Self::first_run(outcomes)
                    .is_some_and(|run| !run.piece.is_blank())
                    .into(),
            }
        }))
    }

    /// The same words as they are told in passing, where no link can be followed.
    pub(super) fn without_links(self) -> Vec<Self> {
        match self {
            Self::Run(run) => run.without_links(),
            Self::When(test, inner) => {
                let inner = inner.into_iter().flat_map(Self::without_links).collect();
                vec![Self::When(test.without_mentions(), inner)]
            }
            Self::Chance(_, outcomes) => match Self::first_run(&outcomes) {
                Some(run) => run.clone().without_links(),
                None => Vec::new(),
            },
        }
    }
}
