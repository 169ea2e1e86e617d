//! What a state shows, before it has the form of a web page or of lines in a terminal.

use std::borrow::Cow;
use std::ops::Range;

use super::inline::Inline;
use super::layout::Values;
use super::text::{append_piece, label_text, plain_run, separator};
use super::vertex::{CompiledVertex, Link};
use crate::model::program::{
    Content, Figure, LinkText, ListItem, ModifierId, ModifierProse, Piece, Placement, Question,
    Region, VertexProse,
};

/// What one state shows. The heading and the classes are plain text, and all other words are HTML.
pub(crate) struct Page<'a> {
    pub(crate) heading: Cow<'a, str>,
    /// The names of the page's classes, with spaces between them.
    pub(crate) classes: String,
    pub(crate) status: Option<String>,
    pub(crate) figure: Option<&'a Figure>,
    /// The lines of all the page's lists, in the order of the lists.
    pub(crate) items: Vec<(ModifierId, &'a ListItem)>,
    /// All the page's links in the order written, wherever they stand.
    pub(crate) links: Vec<PageLink<'a>>,
    /// The choices that are shown but are no links, with their words.
    pub(crate) unavailable: Vec<(ModifierId, Cow<'a, str>)>,
    pub(crate) questions: Vec<&'a Question>,
    runs: Vec<TextRun<'a>>,
    /// The running text of all the runs, end to end.
    inlines: Vec<Inline<'a>>,
}

pub(crate) struct PageLink<'a> {
    pub(crate) link: Link<'a>,
    pub(crate) text: &'a LinkText,
    /// The link's words in this state. For a link in generated text, use [`Page::label`] instead.
    pub(crate) label: Cow<'a, str>,
    /// The list item that the link stands beside.
    pub(crate) beside: Option<ModifierId>,
    pub(crate) tags: Vec<String>,
}

/// The part of the running text that one piece gives.
struct TextRun<'a> {
    /// The modifier that has the piece, or `None` for the vertex's description.
    modifier: Option<ModifierId>,
    piece: &'a Piece,
    /// The run's range within [`Page::inlines`].
    inlines: Range<usize>,
}

impl CompiledVertex {
    /// The page of a state in which [no fault](Self::fault_on_page) happens.
    pub(crate) fn view<'a>(&'a self, prose: &'a VertexProse, row: &[u64]) -> Page<'a> {
        self.view_of(prose, self.layout().read(row))
    }

    pub(super) fn view_of<'a>(&'a self, prose: &'a VertexProse, values: Values<'_>) -> Page<'a> {
        let row = values.row;
        let mut page = Page {
            heading: prose.heading.as_str().into(),
            classes: String::new(),
            status: None,
            figure: self.shown_figure(prose, row),
            items: Vec::new(),
            links: self
                .links(row)
                .iter()
                .map(|&link| PageLink::new(link, prose, &values))
                .collect(),
            unavailable: Vec::new(),
            questions: Vec::new(),
            runs: Vec::with_capacity(4),
            inlines: Vec::with_capacity(8),
        };
        if !prose.description.is_blank() {
            page.add_text(None, &prose.description, &values);
        }

        let mut outside_body = Vec::new();
        for (group, modifiers) in prose.groups.iter().enumerate() {
            for (index, modifier) in modifiers.iter().enumerate() {
                let id = ModifierId { group, index };
                if modifier.text.is_blank() || !self.applies(id, row) {
                    continue;
                }
                if modifier.region == Region::Body {
                    page.add_to_body(id, &modifier.text, &values);
                } else {
                    outside_body.push(modifier);
                }
            }
        }

        page.place_links_beside_items();
        page.items.sort_by_key(|(_, item)| item.list);
        page.fill_outside_body(&outside_body, &values);
        page
    }

    fn shown_figure<'a>(&self, prose: &'a VertexProse, row: &[u64]) -> Option<&'a Figure> {
        let figure = prose.figure.as_deref()?;
        match figure.shown_with {
            Some(modifier) if !self.applies(modifier, row) => None,
            _ => Some(figure),
        }
    }
}

impl<'a> PageLink<'a> {
    fn new(link: Link<'a>, prose: &'a VertexProse, values: &Values<'_>) -> Self {
        let text = prose.link(link.modifier);
        let label = match &text.computed_label {
            Some(computed) => label_text(computed, values),
            None => Cow::from(&text.label),
        };
        let mut tags = Vec::new();
        for tag in &text.tags {
            let written = plain_run(&*tag.0, values).unwrap_or_default();
            let words: Vec<&str> = written.split_ascii_whitespace().collect();
            if !words.is_empty() {
                tags.push(words.join(" "));
            }
        }
        Self {
            link,
            tags,
            text,
            label,
            beside: None,
        }
    }
}

/// Building a page.
impl<'a> Page<'a> {
    fn add_to_body(&mut self, modifier: ModifierId, piece: &'a Piece, values: &Values<'_>) {
        match &piece.content {
            Content::Item(item) => self.items.push((modifier, item)),
            Content::Unavailable(words) => {
                self.unavailable.push((modifier, label_text(words, values)));
            }
            Content::Question(question) => self.questions.push(question),
            Content::Link => self.add_link_in_text(modifier, piece),
            _ => self.add_text(Some(modifier), piece, values),
        }
    }

    /// Adds a run that is just the link of `modifier`.
    fn add_link_in_text(&mut self, modifier: ModifierId, piece: &'a Piece) {
        let start = self.inlines.len();
        let position = self.link_position(modifier);
        let label = self.links[position].label.clone();
        self.inlines.extend([
            Inline::LinkStart(position),
            Inline::Html(label),
            Inline::LinkEnd,
        ]);
        self.runs.push(TextRun {
            modifier: Some(modifier),
            piece,
            inlines: start..self.inlines.len(),
        });
    }

    fn add_text(&mut self, modifier: Option<ModifierId>, piece: &'a Piece, values: &Values<'_>) {
        let start = self.inlines.len();
        append_piece(piece, values, &mut self.inlines);
        let inlines = start..self.inlines.len();
        if let Some(modifier) = modifier {
            self.renumber_generated_links(modifier, inlines.clone());
        }
        self.runs.push(TextRun {
            modifier,
            piece,
            inlines,
        });
    }

    /// Turns positions among a grammar's links into positions among the page's links.
    fn renumber_generated_links(&mut self, text_modifier: ModifierId, inlines: Range<usize>) {
        for index in inlines {
            if let Inline::LinkStart(in_grammar) = self.inlines[index] {
                // The modifiers of a grammar's links follow the modifier of its text.
                let link = text_modifier.sibling(text_modifier.index + 1 + in_grammar);
                self.inlines[index] = Inline::LinkStart(self.link_position(link));
            }
        }
    }

    /// The position of a modifier's link among the page's links.
    fn link_position(&self, modifier: ModifierId) -> usize {
        self.links
            .partition_point(|shown| shown.link.modifier < modifier)
    }

    /// Gives each link that stands beside an item the last item before it. The items must still be
    /// in the order written.
    fn place_links_beside_items(&mut self) {
        for shown in &mut self.links {
            if let Placement::Beside(_) = shown.text.placement {
                let mut items = self.items.iter().map(|&(item, _)| item);
                shown.beside = items.rfind(|&item| item < shown.link.modifier);
            }
        }
    }

    /// Sets the heading, the classes and the status line from the modifiers that apply to them.
    fn fill_outside_body(&mut self, modifiers: &[&ModifierProse], values: &Values<'_>) {
        if let Some(heading) = region_text(modifiers, Region::Heading, values) {
            self.heading = heading.replace('\n', " ").into();
        }
        if let Some(classes) = region_text(modifiers, Region::Class, values) {
            self.classes = classes.replace('\n', " ");
        }
        self.status = region_text(modifiers, Region::Status, values);
    }
}

/// The words that `modifiers` give to one region of a page, if they give any.
fn region_text(
    modifiers: &[&ModifierProse],
    region: Region,
    values: &Values<'_>,
) -> Option<String> {
    let pieces = modifiers
        .iter()
        .filter(|modifier| modifier.region == region)
        .map(|modifier| &modifier.text);
    plain_run(pieces, values)
}

/// Reading a page.
impl<'a> Page<'a> {
    /// The running text. A link in the text leaves only its words.
    pub(crate) fn text(&self) -> String {
        let mut text = String::new();
        self.visit_text(
            |_| true,
            |inline| {
                if let Some(html) = inline.html() {
                    text.push_str(html);
                }
            },
        );
        text
    }

    /// The sources of the running text, in order. `None` stands for the vertex's description.
    pub(crate) fn text_sources(&self) -> impl Iterator<Item = Option<ModifierId>> {
        self.runs.iter().map(|run| run.modifier)
    }

    /// Visits the running text that comes from the wanted [sources](Self::text_sources), with the
    /// spaces between its pieces.
    pub(crate) fn visit_text(
        &self,
        is_wanted: impl Fn(Option<ModifierId>) -> bool,
        mut visit: impl FnMut(&Inline<'a>),
    ) {
        let mut previous = None;
        for run in self.runs.iter().filter(|run| is_wanted(run.modifier)) {
            visit(&Inline::Html(separator(previous, run.piece).into()));
            for inline in &self.inlines[run.inlines.clone()] {
                visit(inline);
            }
            previous = Some(run.piece);
        }
    }

    /// The words of the link at a position, as the player reads them in this state.
    pub(crate) fn label(&self, position: usize) -> Cow<'a, str> {
        let start_in_text = self
            .inlines
            .iter()
            .position(|inline| matches!(*inline, Inline::LinkStart(link) if link == position));
        match start_in_text {
            Some(start) => self.inlines[start + 1..]
                .iter()
                .map_while(Inline::html)
                .collect(),
            None => self.links[position].label.clone(),
        }
    }
}
