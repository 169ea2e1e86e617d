//! What a level says: the words of its vertexes, modifiers and links. Headings and classes are
//! plain text, and all other words are HTML.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::{Edges, Expr, Formula, Grammar, ModifierId, Name, OpenVariable};
use crate::support::fingerprint::{Shared, fingerprint};

/// The class of a page on which a story ends.
pub(crate) const ENDING_CLASS: &str = "ending";

/// The words of a vertex. Its groups and their modifiers line up with those of the vertex's logic.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct VertexProse {
    pub(crate) heading: SmolStr,
    pub(crate) description: Piece,
    pub(crate) figure: Option<Box<Figure>>,
    pub(crate) groups: SmallVec<[GroupProse; 1]>,
}

pub(crate) type GroupProse = Shared<Box<[ModifierProse]>>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ModifierProse {
    pub(crate) text: Piece,
    pub(crate) region: Region,
    /// Present exactly when the modifier's logic has a link.
    pub(crate) link: Option<Arc<LinkText>>,
}

/// The part of a page that a piece of text goes into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Region {
    #[default]
    Body,
    /// If any heading pieces show, they replace the vertex's own heading.
    Heading,
    Status,
    Class,
}

/// The words of a link.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct LinkText {
    pub(crate) prefix: String,
    /// If the link's words vary, this is just one of the labels that it can have.
    pub(crate) label: String,
    pub(crate) computed_label: Option<Message>,
    pub(crate) suffix: String,
    pub(crate) placement: Placement,
    pub(crate) message: Option<Message>,
    /// Notes for the page's markup, which a player does not read.
    #[serde(default)]
    pub(crate) tags: Vec<Message>,
    /// The name that the author has given the link, by which it is known through any rewording.
    #[serde(default)]
    pub(crate) name: Option<Name>,
}

/// Where a link stands on its page.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Placement {
    /// Among the choices, or in the compass if the link has a direction.
    #[default]
    Apart,
    /// Where its modifier's piece of text stands.
    InText,
    /// In the text that an earlier modifier generates.
    Generated,
    /// Beside the nearest earlier list item that shows, with these shorter words.
    Beside(String),
}

/// A stretch of running text. A space stands between two pieces unless one of them joins the other.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Piece {
    pub(crate) content: Content,
    pub(crate) edges: Edges,
    /// The piece is left out unless this holds. A modifier's own piece has no condition, because
    /// the modifier's guard does that job.
    pub(crate) condition: Option<Arc<Expr>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Content {
    Html(Arc<str>),
    Number(Arc<Expr>),
    /// The text that a grammar gives for a seed.
    Generated(Shared<Grammar>, Arc<[Expr]>),
    /// The link of the modifier that has this piece.
    Link,
    /// A line of a list, which stands below the running text.
    Item(Arc<ListItem>),
    /// A message that has any seam is not a paragraph by itself. It continues the text that was
    /// told before it.
    Seam(Seam),
    /// Only a message with seams has marks.
    Mark(Mark),
    /// A value of any kind, with the formula's inputs.
    Value(Arc<Formula>, Arc<[Expr]>),
    /// The words of a choice that is shown, but is no link.
    Unavailable(Message),
    /// A whole tag. Only a message has these, and they are no part of its words.
    Tag(Arc<str>),
    /// What the player has typed into a variable. It is shown as text, and never as HTML.
    Typed(Shared<OpenVariable>),
    /// A field that stands below the running text.
    Question(Arc<Question>),
}

/// Asks the player to type the value of a variable.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Question {
    pub(crate) variable: Shared<OpenVariable>,
    pub(crate) prompt: Arc<str>,
}

impl Question {
    /// A longer answer is cut. `script/markup.js` has this number too.
    pub(crate) const MAX_ANSWER_CHARS: usize = 100;
}

/// Where a stretch of told text starts or ends that has rules of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Mark {
    /// These two enclose an **insert**, which loses the line breaks at both of its ends and the
    /// spaces at its end.
    InsertStart,
    InsertEnd,
    /// These two enclose the words of a tag, which a player does not read.
    TagStart,
    TagEnd,
    /// A space that shows only if more words follow in the paragraph.
    Space,
}

/// How the text told so far meets the text that is told next. Of several seams in a row, the
/// greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Seam {
    /// The next text continues the paragraph.
    Open,
    /// The next text starts a new paragraph.
    #[default]
    Paragraph,
    /// The next text continues the paragraph, even across a `Paragraph` seam.
    Glue,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ListItem {
    pub(crate) list: ListId,
    pub(crate) list_heading: Arc<str>,
    /// The name of what the line is about.
    pub(crate) subject: Name,
    pub(crate) html: String,
}

/// A page shows its lists in the order of their ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct ListId(pub(crate) u8);

/// Running text with no links, such as the player reads on the way to a link's target.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Message(pub(crate) Arc<[Piece]>);

/// A picture of blocks, with a pin on one of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Figure {
    pub(crate) picture: Shared<Picture>,
    /// The column, row and layer of the pin.
    pub(crate) pin: [u8; 3],
    /// Whether nearer blocks stand in front of the pin's block.
    pub(crate) is_pin_hidden: bool,
    pub(crate) caption: String,
    /// If this is given, the figure shows only while that modifier's guard holds.
    pub(crate) shown_with: Option<ModifierId>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Picture {
    /// The path from the site's root.
    pub(crate) path: String,
    /// The numbers of columns, rows and layers.
    pub(crate) size: [u8; 3],
    /// What a screen reader says for it, as plain text.
    pub(crate) label: String,
}

fingerprint!(VertexProse {
    heading,
    description,
    figure,
    groups
});
fingerprint!(ModifierProse { text, region, link });
fingerprint!(Region => |region| *region as u8);
fingerprint!(LinkText {
    prefix,
    label,
    computed_label,
    suffix,
    placement,
    message,
    tags,
    name
});
fingerprint!(Placement: Apart | InText | Generated | Beside(words));
fingerprint!(Piece {
    content,
    edges,
    condition
});
fingerprint!(Content: Html(html) | Number(value) | Generated(grammar, seed) | Link | Item(item)
    | Seam(seam) | Mark(mark) | Value(formula, inputs) | Unavailable(words) | Tag(text)
    | Typed(variable) | Question(question));
fingerprint!(Question { variable, prompt });
fingerprint!(Mark => |mark| *mark as u8);
fingerprint!(Seam => |seam| *seam as u8);
fingerprint!(ListItem {
    list,
    list_heading,
    subject,
    html
});
fingerprint!(ListId, Message => |wrapper| wrapper.0);
fingerprint!(Figure {
    picture,
    pin,
    is_pin_hidden,
    caption,
    shown_with
});
fingerprint!(Picture { path, size, label });

impl std::ops::Index<ModifierId> for VertexProse {
    type Output = ModifierProse;

    fn index(&self, id: ModifierId) -> &ModifierProse {
        &self.groups[id.group][id.index]
    }
}

impl VertexProse {
    /// Whether the vertex has any running text, or a link with a message.
    pub(crate) fn has_words(&self) -> bool {
        let mut modifiers = self.groups.iter().flat_map(|group| group.iter());
        !self.description.is_blank() || modifiers.any(ModifierProse::has_words)
    }

    /// Whether a link of the vertex tells a tag.
    pub(crate) fn tells_tags(&self) -> bool {
        let modifiers = self.groups.iter().flat_map(|group| group.iter());
        modifiers
            .filter_map(|modifier| modifier.link.as_ref()?.message.as_ref())
            .flat_map(|message| message.0.iter())
            .any(|piece| {
                matches!(
                    piece.content,
                    Content::Mark(Mark::TagStart) | Content::Tag(_)
                )
            })
    }

    /// The words of a modifier's link. The modifier must have a link.
    pub(crate) fn link(&self, id: ModifierId) -> &LinkText {
        self[id].link.as_ref().expect("logic and prose line up")
    }
}

impl ModifierProse {
    fn has_words(&self) -> bool {
        let has_message = |link: &LinkText| link.message.is_some();
        !self.text.is_blank() || self.link.as_deref().is_some_and(has_message)
    }
}

impl Default for Piece {
    fn default() -> Self {
        Self::new(Content::Html(Arc::default()))
    }
}

impl Piece {
    pub(crate) fn new(content: Content) -> Self {
        Self {
            content,
            edges: Edges::default(),
            condition: None,
        }
    }

    /// A piece with no words, which takes away the space between its neighbours.
    pub(crate) fn glue() -> Self {
        Self {
            edges: Edges {
                joins_previous: true,
                joins_next: true,
                ..Edges::default()
            },
            ..Self::default()
        }
    }

    /// Whether a page is the same without this piece.
    pub(crate) fn is_blank(&self) -> bool {
        self.fixed() == Some("") && !self.edges.joins_next
    }

    pub(crate) fn html(html: impl Into<Arc<str>>) -> Self {
        Self::new(Content::Html(html.into()))
    }

    /// The words, if they are the same in every state.
    pub(crate) fn fixed(&self) -> Option<&str> {
        match &self.content {
            Content::Html(html) => Some(html),
            _ => None,
        }
    }

    pub(crate) fn list_item(&self) -> Option<&ListItem> {
        match &self.content {
            Content::Item(item) => Some(item),
            _ => None,
        }
    }

    /// The expressions whose values the piece's words depend on, apart from its condition.
    pub(crate) fn exprs(&self) -> &[Expr] {
        match &self.content {
            Content::Number(expr) => std::slice::from_ref(expr),
            Content::Generated(_, exprs) | Content::Value(_, exprs) => exprs,
            _ => &[],
        }
    }
}

impl Message {
    pub(crate) fn of(piece: Piece) -> Self {
        Self(Arc::new([piece]))
    }

    /// The words, if they are the same in every state.
    pub(crate) fn fixed(&self) -> Option<&str> {
        match &*self.0 {
            [piece] if piece.condition.is_none() => piece.fixed(),
            _ => None,
        }
    }

    /// Expressions that together read the same variables, and meet the same faults, as telling the
    /// message does.
    pub(crate) fn exprs(&self) -> Vec<Expr> {
        let mut exprs = Vec::new();
        for piece in &*self.0 {
            let values = piece
                .exprs()
                .iter()
                .filter(|value| !matches!(value, Expr::Constant(_)))
                .cloned();
            let Some(condition) = piece.condition.as_deref() else {
                exprs.extend(values);
                continue;
            };
            exprs.push(condition.clone());
            exprs.extend(values.map(|value| condition.clone().choose(value, Expr::FALSE)));
            // These expressions become part of the logic, which must stay equal when an author adds
            // one more string under the same condition.
            exprs.dedup();
        }
        exprs
    }
}
